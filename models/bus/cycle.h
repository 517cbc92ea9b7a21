#pragma once

#include <cstdint>
#include <limits>

namespace vp {

/// A cycle of the SoC clock, counted from the end of reset, or a number of such cycles.
using Cycle = std::uint64_t;
using Address = std::uint64_t;

inline constexpr Cycle kNever = std::numeric_limits<Cycle>::max();

}  // namespace vp
