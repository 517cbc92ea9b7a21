#pragma once

#include "platform/cli/command.h"

// The subcommands of `vp cone` that study a model or a family. Each takes the arguments after its name, and may throw
// InputError.

namespace vp::cone {

ExitCode constraints_command(const Arguments& arguments, const Context& context);
ExitCode draw_command(const Arguments& arguments, const Context& context);
ExitCode explore_command(const Arguments& arguments, const Context& context);

}  // namespace vp::cone
