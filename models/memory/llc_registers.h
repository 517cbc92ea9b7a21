#pragma once

#include <array>
#include <cstdint>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/word_port.h"
#include "models/memory/config.h"
#include "models/memory/llc_flush_unit.h"

namespace vp {

/// The LLC's own page, and its windows in the SoC control page. Gaps read as 0.
class LlcRegisters {
 public:
  LlcRegisters(const LlcConfig& config, LlcFlushUnit& flush) : config_(config), flush_(flush) {}

  /// A write that starts a flush waits for the one under way.
  bool can_serve(const WordAccess& access) const;
  std::uint32_t read(Address address) const;
  void write(const WordAccess& access);

  std::uint32_t all_ways() const { return (1U << config_.ways) - 1; }
  std::uint32_t forbidden_ways(unsigned source) const { return masks_[source / 2] >> (16 * (source % 2)) & 0xFFFF; }
  bool in_cached_window(Address address) const { return address >= cached_start_ && address < cached_end_; }
  Address scratchpad_start() const { return scratchpad_start_; }

 private:
  LlcConfig config_;
  LlcFlushUnit& flush_;
  std::array<std::uint32_t, VP_LLC_NUM_SOURCES / 2> masks_{};
  std::uint32_t cached_start_ = VP_DRAM_BASE;
  std::uint32_t cached_end_ = VP_DRAM_BASE + VP_DRAM_SIZE;
  std::uint32_t scratchpad_start_ = VP_LLC_SCRATCHPAD_BASE;
};

}  // namespace vp
