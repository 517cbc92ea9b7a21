#pragma once

#include "platform/instruments/profile/profile_plan.h"
#include "platform/instruments/profile/profile_result.h"
#include "platform/sim/run_plan.h"

// Profiling by Linux's uprobes, through tracefs, for comparison.

namespace vp {

class Soc;

/// Has the job probe each function's entry and return, and add the events up afterwards. Throws InputError.
void add_uprobes(RunPlan& plan, const ProfilePlan& profile);

/// What the guest has added up.
FunctionResults uprobe_results(Soc& soc, const RunConfig& config, const ProfilePlan& profile);

}  // namespace vp
