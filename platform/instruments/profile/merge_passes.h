#pragma once

#include <filesystem>

#include "platform/instruments/profile/profile_plan.h"
#include "platform/instruments/profile/spool.h"

namespace vp {

/// Adds up the profiler's readings of all passes, call by call, and sets the simulator's tallies beside them.
/// Writes a row for each call into `calls_csv`. Calls of fewer cycles than `shortest_call` are flagged.
FunctionResults merge_passes(const ProfilePlan& plan, const std::filesystem::path& spool,
                             const std::filesystem::path& calls_csv, std::int64_t shortest_call);

void add_call(FunctionTotals& totals, const Call& call);

}  // namespace vp
