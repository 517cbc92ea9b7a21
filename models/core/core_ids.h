#pragma once

#include <cstdint>

// The AXI IDs of a core's managers, as on the board.

namespace vp {

inline constexpr std::uint16_t kFetchId = 0;
inline constexpr std::uint16_t kDataCacheId = 7;
/// Then the walker's, loads', stores' and atomics', in this order.
inline constexpr std::uint16_t kFirstUncachedId = 8;

}  // namespace vp
