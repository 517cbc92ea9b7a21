#pragma once

#include <string>
#include <string_view>

#include "platform/sim/debug_config.h"

namespace vp {

/// The warning for a run of `cycles` that ended before the window of `option` began.
std::string missed_window(std::string_view option, const CycleWindow& window, Cycle cycles);

}  // namespace vp
