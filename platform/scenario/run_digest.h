#pragma once

#include <string>

#include "platform/sim/run.h"

namespace vp {

/// Names all that decides a run's result: the simulator, every key, and every program's bytes.
std::string digest_of(const RunConfig& config, const PreparedRun& prepared);

}  // namespace vp
