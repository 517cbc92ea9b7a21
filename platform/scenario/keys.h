#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/input_error.h"
#include "platform/sim/registry.h"

namespace vp {

/// What firmware declares has keys with this prefix. They are in no table: find_key() makes them as they are asked for.
inline constexpr std::string_view kParameterPrefix = "params.";

/// The one table of keys.
inline const std::list<Key>& all_keys() { return registry().keys; }

/// Null if there is none of this name.
const Key* find_key(std::string_view name);

/// Throws InputError, with the nearest name among the keys and `other_names`, if there is none of this name.
const Key& require_key(std::string_view name, const Origin& origin, const std::vector<std::string>& other_names = {});

/// True for "core0", "llc" and the like.
bool is_key_group(std::string_view name);

/// Every key's name and value, in the table's order.
std::vector<std::pair<std::string, Value>> key_values(RunConfig config);

}  // namespace vp
