#pragma once

#include <array>
#include <systemc>

#include "models/bus/clock_config.h"

namespace vp::test {

/// No cycle may depend on which of these the host uses.
inline constexpr std::array<ClockConfig, 3> kSchedules = {{{}, {.batch = 1}, {.sleep = false, .shuffle_seed = 7}}};

/// A cycle has 50.
inline sc_core::sc_time ns(double count) { return {count, sc_core::SC_NS}; }

}  // namespace vp::test
