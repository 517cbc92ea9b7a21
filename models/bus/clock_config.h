#pragma once

#include <cstdint>

#include "models/bus/cycle.h"

namespace vp {

/// How the host schedules the simulation, which changes no cycle; and how long a cycle is.
struct ClockConfig {
  /// The most cycles between returns to the SystemC kernel.
  Cycle batch = 4096;
  /// False ticks every block, and evaluates all RTL, in every cycle.
  bool sleep = true;
  /// Not 0: tick the blocks in a random order, drawn anew in each cycle.
  std::uint32_t shuffle_seed = 0;
  /// The board's. Only the guests' clocks, DRAM with banks and models from outside see it.
  std::uint32_t megahertz = 20;
};

}  // namespace vp
