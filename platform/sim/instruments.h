#pragma once

#include <memory>
#include <vector>

#include "platform/sim/instrument.h"

namespace vp {

/// Those that the run's configuration asks for.
std::vector<std::unique_ptr<Instrument>> make_instruments(const WatchedRun& run);

}  // namespace vp
