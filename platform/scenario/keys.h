#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "common/origin.h"
#include "platform/sim/run_config.h"
#include "platform/sim/value_spec.h"

namespace vp {

/// One thing that a scenario or --set can change. Its default is that of RunConfig.
struct Key {
  using Field = std::variant<bool*, std::uint32_t*, std::uint64_t*, double*, std::string*, Ways*, Texts*, Fidelity*>;

  std::string name;
  ValueSpec domain;
  std::function<Field(RunConfig&)> field;
  std::string description;

  /// `value` has passed the domain's check.
  void set(RunConfig& config, const Value& value) const;
};

/// What firmware declares has keys with this prefix. They are in no table: find_key() makes them as they are asked for.
inline constexpr std::string_view kParameterPrefix = "params.";

// Parts of the table that have files of their own.
std::vector<Key> regulator_keys();
std::vector<Key> vision_keys();
std::vector<Key> apmu_keys();
std::vector<Key> fidelity_keys();

/// The one table of keys.
const std::vector<Key>& all_keys();

/// Null if there is none of this name.
const Key* find_key(std::string_view name);

/// Throws InputError, with the nearest name among the keys and `other_names`, if there is none of this name.
const Key& require_key(std::string_view name, const Origin& origin, const std::vector<std::string>& other_names = {});

/// True for "core0", "llc" and the like.
bool is_key_group(std::string_view name);

/// Every key's name and value, in the table's order.
std::vector<std::pair<std::string, Value>> key_values(RunConfig config);

}  // namespace vp
