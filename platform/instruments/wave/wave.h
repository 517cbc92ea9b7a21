#pragma once

#include <memory>

#include "platform/sim/instrument.h"

namespace vp {

/// Writes the file of --wave.
std::unique_ptr<Instrument> make_wave(const WatchedRun& run);

}  // namespace vp
