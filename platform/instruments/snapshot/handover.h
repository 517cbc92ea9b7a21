#pragma once

#include "models/bus/archive.h"
#include "platform/sim/simulation.h"

namespace vp::snapshot {

/// Opens the measured region if it was open. Returns whether measuring had begun before the cycle `asked`, in which the
/// run was to be saved.
bool pass_region(Archive& archive, Simulation& run, Cycle asked = 0);

/// For firmware that starts afresh among cores that ran under another: it finds each of them ready, and none halted.
void pass_halt_channels(Archive& archive, Simulation& run);

}  // namespace vp::snapshot
