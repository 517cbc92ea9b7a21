#pragma once

#include <memory>

#include "platform/sim/instrument.h"

namespace vp {

/// Adds the warnings of docs/board.md to a run's result.
std::unique_ptr<Instrument> make_errata_instrument(const WatchedRun& run);

}  // namespace vp
