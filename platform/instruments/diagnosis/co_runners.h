#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/instruments/diagnosis/run_state.h"
#include "platform/sim/run_result.h"

// The cores of a scenario that are there to disturb the measured one, and the ways in which they fail to.

namespace vp {

/// A sentence, if the measured core still waits in the stub for stressors to reach their steady state.
std::optional<std::string> unfinished_warm_up(const RunState& run);

/// A warning for each whose program did nothing for most of the measured region.
std::vector<std::string> parked_co_runners(const RunState& run, const RunResult& result);

}  // namespace vp
