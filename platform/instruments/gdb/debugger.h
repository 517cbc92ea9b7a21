#pragma once

#include <memory>

#include "platform/sim/instrument.h"

namespace vp {

/// Serves --gdb and --gdb-pe.
std::unique_ptr<Instrument> make_debugger(const WatchedRun& run);

}  // namespace vp
