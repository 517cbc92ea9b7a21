#pragma once

#include <string>
#include <vector>

#include "platform/scenario/experiment.h"
#include "platform/sim/run.h"

namespace vp {

/// Checks `params.*` keys and expectations on `metrics.*` against what the runs' programs declare, and returns notices.
/// What only replacement firmware lacks is skipped; anything else that is unknown throws InputError.
std::vector<std::string> check_declarations(const Experiment& experiment, const std::vector<PreparedRun>& prepared);

}  // namespace vp
