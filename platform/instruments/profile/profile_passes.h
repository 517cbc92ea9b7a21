#pragma once

#include <filesystem>
#include <optional>

#include "platform/sim/registry.h"

namespace vp {

/// One of the simulations that a profiled run takes. Pass 0 comes last, and is the one that is reported.
/// It is a part of the plan.
struct ProfilePass {
  unsigned index = 0;
  /// The run's own folder; empty in pass 0.
  std::filesystem::path run_folder{};
  /// In pass 0: how the first of the others that did not finish has ended.
  std::optional<Ending> unfinished{};
};

/// Simulates the scout, if the profile needs one, and then all passes but pass 0, each in a child process. Leaves the
/// plan as that of pass 0.
void simulate_other_passes(RunPlan& plan, const std::filesystem::path& folder, const RunListener& listener);

/// Looks after one pass: drains the profiler's log, and keeps the simulator's own tallies. Null without a profile.
std::unique_ptr<Instrument> watch_pass(Simulation& run);

/// Where the passes leave their readings.
inline std::filesystem::path spool_in(const std::filesystem::path& run_folder) { return run_folder / ".passes"; }

}  // namespace vp
