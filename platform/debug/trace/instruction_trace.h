#pragma once

#include <memory>

#include "platform/debug/instrument.h"

namespace vp {

/// Writes the files of --trace.
std::unique_ptr<Instrument> make_instruction_trace(const WatchedRun& run);

}  // namespace vp
