#pragma once

#include <filesystem>

#include "platform/instruments/profile/profile_plan.h"
#include "platform/instruments/profile/profile_result.h"

namespace vp {

/// Writes functions.csv. The true figures stay empty unless a simulator knew them.
void write_functions(const ProfilePlan& plan, const FunctionResults& results, const std::filesystem::path& path,
                     bool with_truth = true);

}  // namespace vp
