#pragma once

#include <memory>

#include "platform/sim/instrument.h"

namespace vp {

/// Writes the file of --timeline.
std::unique_ptr<Instrument> make_timeline(const WatchedRun& run);

}  // namespace vp
