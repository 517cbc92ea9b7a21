#pragma once

#include "platform/guest/compiler.h"
#include "platform/sim/run_plan.h"

namespace vp {

/// Builds or reads each core's program, finds it a place in memory, and says where its hart starts. The plan's firmware
/// is known already. Throws InputError.
void place_programs(Compiler& compiler, RunPlan& plan);

}  // namespace vp
