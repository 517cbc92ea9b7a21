#pragma once

#include "platform/guest/compiler.h"
#include "platform/profile/profile_plan.h"
#include "platform/profile/profile_result.h"

// Profiling by software on the core, for comparison: firmware/host/probes.c.

namespace vp {

class Soc;

/// Links the probes into the program.
void add_probes(CompileJob& job, const ProfileConfig& config);

/// Fills in their table, and for traps puts a breakpoint at each entry. Throws InputError.
void place_probes(Image& program, ProfilePlan& plan);

/// What they have added up.
FunctionResults read_probes(Soc& soc, const ProfilePlan& plan);

}  // namespace vp
