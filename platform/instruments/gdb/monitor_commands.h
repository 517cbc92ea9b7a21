#pragma once

#include <string>
#include <string_view>

#include "platform/soc/soc.h"

namespace vp::gdb {

/// What GDB's `monitor COMMAND` prints.
std::string run_monitor_command(Soc& soc, std::string_view command);

}  // namespace vp::gdb
