#pragma once

#include <string>

#include "common/process.h"

// Each runs `program`, a `vp`, on `fast`, and counts the simulation of all its runs alone: no guest's build, no
// elaboration and no report. They throw std::runtime_error if a run fails.

namespace vp::bench {

struct Performance {
  double cycles = 0;
  /// Simulated cycles, by processor time.
  double megahertz = 0;
  /// The peak of the largest process, which is the compiler if a guest was not yet in the cache.
  double megabytes = 0;
};

Performance performance_of(const std::string& program, const ToolCommand& arguments);
/// Under callgrind.
double host_instructions_per_cycle(const std::string& program, const ToolCommand& arguments);

}  // namespace vp::bench
