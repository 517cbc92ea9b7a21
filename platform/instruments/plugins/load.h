#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/input_error.h"
#include "platform/sim/run_config.h"
#include "platform/sim/value_spec.h"

namespace vp {

inline constexpr ValueSpec kLibrary = {Type::kLibrary};

/// NAME, if the key ends in plugins.NAME.library.
std::optional<std::string> plugin_of_library_key(std::string_view key);

/// Runs a library's entry, which adds its keys and figures to the registry. Of several calls for a name, the first
/// holds. Throws InputError.
void load_plugin(const std::string& name, const std::string& library, const Origin& origin);

/// The absolute paths of all that are loaded, by name.
std::map<std::string, std::string> plugin_libraries();
/// The names of those that a run has, which are those whose library it names.
std::vector<std::string> plugins_of(const RunConfig& config);
/// The whole names of a plug-in's own keys, but for those that only decide its timing.
std::vector<std::string> state_keys_of(const std::string& plugin);
bool is_key_of_absent_plugin(std::string_view key, const RunConfig& config);
/// `part` is the name of an event port or a manager.
bool is_part_of_absent_plugin(const std::string& part, const RunConfig& config);

}  // namespace vp
