#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platform/instruments/profile/profile_plan.h"
#include "platform/instruments/profile/profile_result.h"
#include "platform/instruments/profile/spool.h"

// From what the passes have left to calls.csv and functions.csv.

namespace vp {

/// Adds up the profiler's readings of all passes, call by call, and sets the simulator's tallies beside them.
/// Writes a row for each call into `calls_csv`. Calls of fewer cycles than `shortest_call` are flagged.
/// `known` has, by function, what is known to be amiss already.
FunctionResults merge_passes(const ProfilePlan& plan, const std::filesystem::path& spool,
                             const std::filesystem::path& calls_csv, std::int64_t shortest_call,
                             const std::vector<PartialCauses>& known = {});

void add_call(FunctionTotals& totals, const Call& call);

/// Writes functions.csv. The true figures stay empty unless a simulator knew them.
void write_functions(const ProfilePlan& plan, const FunctionResults& results, const std::filesystem::path& path,
                     bool with_truth = true);

// Finds what makes a profile partial, and says how to avoid it.

/// Marks the result of a function that has calls which do not pass its entry.
void note_unseen_copies(const ProfilePlan& plan, const FunctionShape& shape, FunctionResult& result);

/// For the functions whose inlined copies cannot be found.
std::vector<std::string> dwarf_notices(const ProfilePlan& plan);

/// Of one call that the PE has measured. It takes `reading_cycles` for a reading.
PartialCauses doubts_about(const Call& call, const std::optional<Call>& truth, std::int64_t reading_cycles);

std::vector<std::string> profile_warnings(const FunctionResults& functions);

}  // namespace vp
