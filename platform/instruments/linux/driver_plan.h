#pragma once

#include "platform/guest/compiler.h"
#include "platform/sim/run_plan.h"

namespace vp::linux {

/// Adds to the job what the resident stub does on bare metal, as commands of firmware/linux/tools/apmu.c, and the files
/// of `linux.components`. Throws InputError.
void plan_driver(Compiler& compiler, RunPlan& plan);

}  // namespace vp::linux
