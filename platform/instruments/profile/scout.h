#pragma once

#include <filesystem>

#include "platform/instruments/profile/profile_plan.h"

// The code does not show where a call returns to if it leaves through a pointer, nor whether a function runs at its run
// address or at its load address. A scout, which is a pass without milestones, finds out.

namespace vp {

/// Its pass 1 is the scout. Each function is followed by itself at its load address.
ProfilePlan plan_scout(const ProfilePlan& plan, const Image& program);

/// From what that pass has left in `spool`.
ProfilePlan plan_after_scout(const ProfilePlan& scout, const std::filesystem::path& spool);

}  // namespace vp
