#pragma once

#include <algorithm>
#include <cstdint>

namespace vp {

inline constexpr unsigned kEventCounterBits = 31;
inline constexpr unsigned kPeClockBits = 32;

/// A count that may lack whole laps of a counter of `bits` bits, with as many as bring it nearest to an estimate.
inline std::int64_t unwrapped(std::int64_t count, std::int64_t estimate, unsigned bits) {
  const std::int64_t lap = std::int64_t{1} << bits;
  return count + std::max<std::int64_t>(estimate - count + lap / 2, 0) / lap * lap;
}

}  // namespace vp
