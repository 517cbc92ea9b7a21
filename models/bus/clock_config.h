#pragma once

#include <cstdint>

#include "models/bus/cycle.h"

namespace vp {

/// How the host schedules the simulation. None of these changes a run's cycles.
struct ClockConfig {
  /// The most cycles between returns to the SystemC kernel.
  Cycle batch = 4096;
  /// False ticks every block, and evaluates all RTL, in every cycle.
  bool sleep = true;
  /// Not 0: tick the blocks in a random order, drawn anew in each cycle.
  std::uint32_t shuffle_seed = 0;
};

}  // namespace vp
