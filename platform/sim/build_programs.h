#pragma once

#include "platform/guest/compiler.h"
#include "platform/sim/run_plan.h"

// Compiles workloads, the sources that users bring, and the resident stub.

namespace vp {

inline constexpr Address kStubBase = Address{VP_DRAM_BASE} + VP_DRAM_SIZE - kProgramBytes;

/// The step in which programs take DRAM: kProgramBytes, or less if the cores would not each get that.
Address slot_bytes(const RunConfig& config);
/// How much DRAM the core's program takes, if it is built here: a multiple of that.
Address room_for(const RunConfig& config, const CoreConfig& core);
/// Tells a build for any processor how this SoC differs from the board.
void add_soc_flags(const RunConfig& config, CompileJob& job);

/// For a program under Linux, with its code at the virtual address `base`.
CompileJob process_job(const RunConfig& config, const std::string& name, Address base);
/// For a user's program on `hart` at `base`, but without what the user gives: sources, flags and inputs.
CompileJob program_job(const RunConfig& config, unsigned hart, Address base);

/// For a program that is linked already. Throws InputError.
void check_takes_no_sources(const CoreConfig& core);

/// For a program that repeats, once all its variables have their first values.
void keep_first_values(Image& image);

/// Builds the program of `hart` at `base`, and adds what it must compute to the plan.
Image build_workload(Compiler& compiler, RunPlan& plan, unsigned hart, Address base);

/// Builds the resident stub, which takes each hart to its entry in `plan.starts`.
Image build_stub(Compiler& compiler, const RunPlan& plan);

}  // namespace vp
