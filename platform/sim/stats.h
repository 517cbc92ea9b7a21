#pragma once

#include <map>
#include <string>
#include <string_view>

#include "common/json.h"

namespace vp {

/// Of a path such as "cores[1].measured". Its names have no dots.
Json::json_pointer json_pointer_of(std::string_view path);
/// "cores[1].measured", for 1 and "measured".
std::string core_path(unsigned core, std::string_view name);
/// Each number in `json`, by its path.
std::map<std::string, double> numbers_in(const Json& json);

/// What instruments add to a run's object in results.json, by its path there.
struct Stats {
  void set(std::string_view path, Json value) { tree[json_pointer_of(path)] = std::move(value); }
  /// The default, if nobody has set it.
  template <typename T>
  T get(std::string_view path) const {
    const Json::json_pointer pointer = json_pointer_of(path);
    return tree.contains(pointer) ? tree.at(pointer).get<T>() : T{};
  }

  Json tree = Json::object();
};

}  // namespace vp
