#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/instruments/profile/function_shape.h"
#include "platform/instruments/profile/profile_config.h"

namespace vp {

/// Which addresses the milestones watch. An EVU has four, so more take several passes over the same run.
struct ProfilePlan {
  struct Function {
    FunctionShape shape;
    /// Each watches the entry, which ties them together, and some of the other points.
    std::vector<unsigned> passes{};
  };

  unsigned core = 0;
  std::string method;
  std::vector<Function> functions{};
  /// The addresses of each pass, by milestone.
  std::vector<std::vector<Address>> passes{};
  /// Of the table of probes on the core.
  Address probes = 0;
  /// Whether the addresses have to be found by a pass of their own; see profile_passes.cpp.
  bool needs_scout = false;

  /// Fills in the passes.
  void allot_milestones();
  /// Gives the profiler in `firmware` its orders.
  void set_milestones(Image& firmware, unsigned pass) const;
};

/// Of a run's plan.
inline const std::optional<ProfilePlan>& profile_plan_of(const Parts& plan) {
  return plan.part<std::optional<ProfilePlan>>();
}

/// Throws InputError.
ProfilePlan plan_profile(const Image& program, const ProfileConfig& config, unsigned core);

}  // namespace vp
