#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "platform/sim/run.h"

namespace vp {

/// One of the simulations that a profiled run takes. Pass 0 comes last, and is the one that is reported.
struct ProfilePass {
  unsigned index = 0;
  /// The run's own folder; empty in pass 0.
  std::filesystem::path run_folder{};
};

/// The plan itself, unless its profile needs a scout. That pass is then simulated, and the milestones are planned anew.
std::shared_ptr<const RunPlan> scout_profile(std::shared_ptr<const RunPlan> plan, const std::filesystem::path& folder,
                                             const RunListener& listener);

/// Simulates all passes but pass 0, one after the other, each in a child process. Returns the status and the diagnosis
/// of the first that did not finish.
std::optional<RunResult> simulate_other_passes(const RunPlan& plan, const std::filesystem::path& folder,
                                               const RunListener& listener);

/// Where the passes leave their readings.
inline std::filesystem::path spool_in(const std::filesystem::path& run_folder) { return run_folder / ".passes"; }

}  // namespace vp
