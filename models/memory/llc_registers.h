#pragma once

#include <array>
#include <cstdint>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/word_port.h"
#include "models/memory/config.h"

namespace vp {

/// The LLC's configuration page: its geometry and the way masks. The rest reads as 0.
class LlcRegisters {
 public:
  explicit LlcRegisters(const LlcConfig& config) : config_(config) {}

  /// Performs the access and returns the register's value.
  std::uint32_t access(const WordAccess& access);
  std::uint32_t forbidden_ways(unsigned source) const { return masks_[source / 2] >> (16 * (source % 2)) & 0xFFFF; }

 private:
  LlcConfig config_;
  std::array<std::uint32_t, VP_LLC_NUM_SOURCES / 2> masks_{};
};

}  // namespace vp
