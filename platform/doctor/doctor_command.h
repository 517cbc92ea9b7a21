#pragma once

#include "platform/cli/command.h"

namespace vp {

ExitCode doctor_command(const Arguments& arguments, const Context& context);

}  // namespace vp
