#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/monitor/apmu.h"
#include "platform/instruments/gdb/processor.h"
#include "platform/sim/core_memory.h"
#include "platform/sim/run_plan.h"
#include "platform/soc/soc.h"

// The SoC as GDB sees it.

namespace vp::gdb {

/// The harts, by number. Call it before elaboration.
std::vector<std::unique_ptr<Processor>> make_harts(Soc& soc, CoreMemory& memory, const RunPlan& plan);

/// The APMU's PE. Call it before the first cycle.
std::unique_ptr<Processor> make_pe_processor(Apmu& apmu);

/// What GDB's `monitor COMMAND` prints.
std::string run_monitor_command(Soc& soc, std::string_view command);

}  // namespace vp::gdb
