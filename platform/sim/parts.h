#pragma once

#include <any>
#include <map>
#include <string_view>
#include <typeindex>
#include <utility>

namespace vp {

/// Holds what instruments and workloads keep for themselves: one value of each type, which starts as its default.
class Parts {
 public:
  template <typename Part>
  Part& part() {
    std::any& held = parts_[key_of(typeid(Part))];
    return held.has_value() ? std::any_cast<Part&>(held) : held.emplace<Part>();
  }
  template <typename Part>
  const Part& part() const {
    static const Part untouched{};
    const auto held = parts_.find(key_of(typeid(Part)));
    return held == parts_.end() ? untouched : std::any_cast<const Part&>(held->second);
  }

 private:
  using PartKey = std::pair<std::type_index, const std::type_info*>;

  /// Types compare by name, and two plug-ins may well each have a `Config`. Only ours are the same in every library.
  static PartKey key_of(const std::type_info& type) {
    const bool is_ours = std::string_view(type.name()).find("N2vp") != std::string_view::npos;
    return {type, is_ours ? nullptr : &type};
  }

  std::map<PartKey, std::any> parts_;
};

}  // namespace vp
