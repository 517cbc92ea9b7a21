#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/instruments/profile/profile_plan.h"
#include "platform/instruments/profile/spool.h"

// Finds what makes a profile partial, and says how to avoid it.

namespace vp {

/// Marks the result of a function that has calls which do not pass its entry.
void note_unseen_copies(const ProfilePlan& plan, const FunctionShape& shape, FunctionResult& result);

/// For the functions whose inlined copies cannot be found.
std::vector<std::string> dwarf_notices(const ProfilePlan& plan);

/// Of one call that the PE has measured. It takes `reading_cycles` for a reading.
PartialCauses doubts_about(const Call& call, const std::optional<Call>& truth, std::int64_t reading_cycles);

std::vector<std::string> profile_warnings(const FunctionResults& functions);

}  // namespace vp
