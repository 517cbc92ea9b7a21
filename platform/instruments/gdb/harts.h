#pragma once

#include <memory>
#include <vector>

#include "platform/instruments/gdb/core_memory.h"
#include "platform/instruments/gdb/processor.h"
#include "platform/sim/run_plan.h"

namespace vp::gdb {

/// The four harts, by number. Call it before elaboration.
std::vector<std::unique_ptr<Processor>> make_harts(Soc& soc, CoreMemory& memory, const RunPlan& plan);

}  // namespace vp::gdb
