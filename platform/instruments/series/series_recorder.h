#pragma once

#include <memory>

#include "platform/sim/instrument.h"

namespace vp {

/// Records what the report plots over time, in a bounded number of points.
std::unique_ptr<Instrument> make_series_recorder(const WatchedRun& run);

}  // namespace vp
