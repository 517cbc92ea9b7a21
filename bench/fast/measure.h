#pragma once

#include <string>

#include "common/process.h"

// Each runs `program`, a `vp`, on `fast`, and counts the simulation of all its runs alone: no guest's build, no
// elaboration and no report. They throw std::runtime_error if a run fails.

namespace vp::bench {

/// In processor time.
double cycles_per_second(const std::string& program, const ToolCommand& arguments);
/// Under callgrind.
double host_instructions_per_cycle(const std::string& program, const ToolCommand& arguments);

}  // namespace vp::bench
