#pragma once

#include <algorithm>
#include <cstdint>

#include "models/bus/cycle.h"

namespace vp {

/// Converts between the SoC's cycles and those of a clock that runs at `percent` of its rate. Both start together, and
/// an own cycle belongs to the SoC cycle in which it ends.
class ClockRatio {
 public:
  static constexpr std::uint32_t kSame = 100;

  constexpr explicit ClockRatio(std::uint32_t percent) : percent_(percent) {}

  constexpr bool is_same() const { return percent_ == kSame; }

  /// How many own cycles are complete after this many of the SoC's.
  constexpr Cycle to_own(Cycle soc_cycles) const {
    if (is_same()) return soc_cycles;
    return soc_cycles / kSame * percent_ + soc_cycles % kSame * percent_ / kSame;
  }

  /// How many of the SoC's cycles it takes to complete this many own ones; kNever if that is beyond counting.
  constexpr Cycle to_soc(Cycle own_cycles) const {
    if (own_cycles >= kNever / kSame) return kNever;
    return own_cycles == 0 ? 0 : (own_cycles * kSame - 1) / percent_ + 1;
  }

  /// The SoC cycle to which an own cycle belongs.
  constexpr Cycle soc_cycle_of(Cycle own_cycle) const {
    return own_cycle >= kNever / kSame - 1 ? kNever : to_soc(own_cycle + 1) - 1;
  }

  /// The longest span of the SoC's cycles in which neither clock has more than `cycles`.
  constexpr Cycle within(Cycle cycles) const { return cycles * kSame / std::max(percent_, kSame); }

 private:
  std::uint32_t percent_;
};

}  // namespace vp
