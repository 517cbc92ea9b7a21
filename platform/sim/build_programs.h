#pragma once

#include "platform/guest/compiler.h"
#include "platform/sim/run_plan.h"

// Compiles workloads, the C files that users bring, and the resident stub.

namespace vp {

/// Builds the program of `hart` at `base`, and adds what it must compute to the plan.
Image build_workload(Compiler& compiler, RunPlan& plan, unsigned hart, Address base);

/// Builds the resident stub, which takes each hart to its entry in `plan.starts`.
Image build_stub(Compiler& compiler, const RunPlan& plan);

}  // namespace vp
