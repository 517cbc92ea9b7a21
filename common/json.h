#pragma once

#include <nlohmann/json.hpp>
#include <optional>

/// None is null.
template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  template <typename Json>
  static void to_json(Json& json, const std::optional<T>& value) {
    json = value ? Json(*value) : Json();
  }
  template <typename Json>
  static void from_json(const Json& json, std::optional<T>& value) {
    if (!json.is_null()) json.get_to(value.emplace());
  }
};

namespace vp {

/// Keeps its members in the order of their making.
using Json = nlohmann::ordered_json;

}  // namespace vp

/// NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE, which in this version of the library cannot keep the order.
#define VP_JSON_FIELDS(Type, ...)                                                 \
  inline void to_json(vp::Json& nlohmann_json_j, const Type& nlohmann_json_t) {   \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))      \
  }                                                                               \
  inline void from_json(const vp::Json& nlohmann_json_j, Type& nlohmann_json_t) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__))    \
  }
