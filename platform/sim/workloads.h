#pragma once

#include "platform/guest/compiler.h"
#include "platform/sim/run_plan.h"

// The built-in programs of firmware/host/, and C files that users bring.

namespace vp {

/// The DRAM that firmware/sdk/host.ld gives a program.
inline constexpr Address kProgramBytes = 64 << 20;

bool is_built_in(const std::string& program);
bool is_c_file(const std::string& program);

/// Builds the program of `hart` at `base`, and adds what it must compute to the plan.
Image build_workload(Compiler& compiler, RunPlan& plan, unsigned hart, Address base);

/// Builds the resident stub, which takes each hart to its entry in `plan.starts`.
Image build_stub(Compiler& compiler, const RunPlan& plan);

}  // namespace vp
