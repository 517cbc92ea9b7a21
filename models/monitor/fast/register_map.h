#pragma once

#include <algorithm>
#include <cstdint>

#include "firmware/sdk/include/vp/regs.h"

// Decodes the addresses of the APMU's registers, as rtl/apmu/vp_apmu_registers.sv does.

namespace vp::apmu_map {

inline constexpr std::uint32_t kValue = VP_APMU_COUNTER0 + VP_COUNTER_VALUE;
inline constexpr std::uint32_t kEventSel = VP_APMU_COUNTER0 + VP_COUNTER_EVENT_SEL;
inline constexpr std::uint32_t kEventInfo = VP_APMU_COUNTER0 + VP_COUNTER_EVENT_INFO;
inline constexpr std::uint32_t kBudget = VP_APMU_COUNTER0 + VP_COUNTER_BUDGET;

constexpr bool is_register(std::uint32_t address) { return address - VP_APMU_BASE < VP_APMU_SIZE; }

/// A page repeats every 16 bytes. All counters' registers are named after those of counter 0.
constexpr std::uint32_t register_of(std::uint32_t address) {
  return std::min<std::uint32_t>(address & ~(VP_COUNTER_STRIDE - 1), VP_APMU_COUNTER0) | (address & 0xC);
}

constexpr unsigned counter_of(std::uint32_t address) {
  return (address - VP_APMU_COUNTER0) / VP_COUNTER_STRIDE % VP_NUM_COUNTERS;
}

}  // namespace vp::apmu_map
