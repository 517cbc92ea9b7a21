#pragma once

#include "platform/cli/command.h"

// The subcommands of `vp cone`. Each takes the arguments after its name, and may throw InputError.

namespace vp::cone {

ExitCode check_command(const Arguments& arguments, const Context& context);
ExitCode constraints_command(const Arguments& arguments, const Context& context);
ExitCode draw_command(const Arguments& arguments, const Context& context);
ExitCode explore_command(const Arguments& arguments, const Context& context);

}  // namespace vp::cone
