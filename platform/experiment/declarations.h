#pragma once

#include <set>
#include <string>
#include <vector>

#include "platform/scenario/experiment.h"
#include "platform/scenario/scenario.h"
#include "platform/sim/run.h"

namespace vp {

/// Throws InputError for a `params.*` setting whose name is not among those that the programs declare. If the command
/// line has dropped runs or replaced firmware, one from a file gets a notice instead.
std::vector<std::string> check_parameters(const std::vector<Setting>& settings, const std::set<std::string>& names,
                                          bool runs_changed);

/// Checks `params.*` keys and expectations on `metrics.*` against what the runs' programs declare, and returns notices.
/// What only replacement firmware lacks is skipped; anything else that is unknown throws InputError.
std::vector<std::string> check_declarations(const Experiment& experiment, const std::vector<PreparedRun>& prepared);

}  // namespace vp
