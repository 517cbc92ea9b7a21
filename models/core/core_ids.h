#pragma once

#include <cstdint>

#include "firmware/sdk/include/vp/regs.h"

// The AXI IDs of a core's managers, as on the board.

namespace vp {

inline constexpr std::uint16_t kFetchId = 0;
inline constexpr std::uint16_t kDataCacheId = 7;
/// Then the walker's, loads', stores' and atomics', in this order.
inline constexpr std::uint16_t kFirstUncachedId = 8;

/// Where a frozen core's read goes. Its next instruction may be a load from a device, which must not act.
constexpr std::uint64_t harmless_address(std::uint16_t id, std::uint64_t address) {
  return id == kFirstUncachedId + 1 ? VP_SRAM_BASE + address % VP_SRAM_SIZE : address;
}

}  // namespace vp
