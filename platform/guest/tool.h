#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace vp {

/// A program of the cross toolchain, and its arguments.
using ToolCommand = std::vector<std::string>;

/// Runs `command` with `more` arguments, and sends both of its output streams to `output`. `variables`, as NAME=VALUE,
/// replace those of our environment. Throws InputError if it cannot be started.
bool tool_succeeds(ToolCommand command, const ToolCommand& more, const std::filesystem::path& output,
                   std::vector<std::string> variables = {});

}  // namespace vp
