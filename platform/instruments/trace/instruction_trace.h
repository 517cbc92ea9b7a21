#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "platform/sim/instrument.h"

namespace vp {

/// Writes the files of --trace.
std::unique_ptr<Instrument> make_instruction_trace(const WatchedRun& run);

/// The warning for a run of `cycles` that ended before the window of `option` began.
std::string missed_window(std::string_view option, const CycleWindow& window, Cycle cycles);

}  // namespace vp
