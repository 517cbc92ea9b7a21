#pragma once

#include <string>

#include "platform/cli/command.h"

namespace vp {

/// Runs the command that the arguments name, and turns what it throws into a message and an exit code. Only
/// Interrupted passes through.
ExitCode dispatch(const Arguments& arguments, const Context& context);

/// For --help: a line for each command that has a name.
std::string describe_commands();

}  // namespace vp
