#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace vp {

/// A program of the cross toolchain, and its arguments.
using ToolCommand = std::vector<std::string>;

/// Runs `command` with `more` arguments, and sends both of its output streams to `output`. Throws InputError if it
/// cannot be started.
bool tool_succeeds(ToolCommand command, const ToolCommand& more, const std::filesystem::path& output);

}  // namespace vp
