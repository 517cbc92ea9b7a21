#pragma once

#include <cstdint>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/cycle.h"

// The C++ twin of rtl/tile. Each header here follows the upstream module that it names, cycle for cycle, and
// fast_tile.cpp calls them in the order in which their signals settle. They are headers so that a cycle is one
// function.

namespace vp::cva6 {

/// What the units tell each other about the cycle that is being simulated.
struct CycleState {
  /// Some state changed, so the next cycle may differ from this one. A core in which nothing does is asleep.
  void moved() { busy |= 1U << 1; }
  /// The same for each of the next `cycles`.
  void moving_for(unsigned cycles) { busy |= (2U << cycles) - 2; }
  void signal(unsigned evu_code) { events |= 1U << evu_code; }

  Cycle now = 0;
  /// Bit n: the cycle n from now must be simulated.
  std::uint32_t busy = 0;
  /// A bit for each EVU code.
  std::uint32_t events = 0;
};

/// In place of an unused EVU code: what CVA6's own counter takes for a D$ miss.
inline constexpr unsigned kNativeDcacheMiss = 24;

/// Only DRAM is cached, and only there may a load be speculative.
inline bool is_dram(Address address) { return address - VP_DRAM_BASE < VP_DRAM_SIZE; }

}  // namespace vp::cva6
