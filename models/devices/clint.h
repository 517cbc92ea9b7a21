#pragma once

#include <array>
#include <cstdint>

#include "firmware/sdk/include/vp/regs.h"
#include "models/devices/peripheral.h"

namespace vp {

/// The core-local interruptor, in SiFive's layout: a software interrupt and a timer comparator for each hart. `mtime`
/// advances in every even cycle. It is derived from the cycle, so the block sleeps until a line is due to change.
class Clint final : public Peripheral {
 public:
  static constexpr Cycle kCyclesPerTick = 2;

  Clint(const sc_core::sc_module_name& name, Clock& clock, Address base, unsigned harts = VP_BOARD_CORES);

  /// The cycle from which the hart sees its timer line high, which is one after `mtime` reaches `mtimecmp`. It is in
  /// the past while the line is high, and kNever if the line will not rise without another write.
  Cycle timer_due(unsigned hart) const { return timer_due_.at(hart); }
  void serialize(Archive& archive) override;

  /// Bit h is hart h.
  InterruptOutput software{"software"};
  InterruptOutput timer{"timer"};

 private:
  Cycle update(Cycle now) override;
  std::uint64_t mtime() const;
  void set_mtime_half(unsigned half, std::uint32_t value);
  /// The cycle in which `mtime` next becomes `value`, which it is not now; kNever if no Cycle is that large.
  Cycle when_mtime_is(std::uint64_t value) const;

  unsigned harts_;
  std::array<std::uint32_t, VP_MAX_CORES> msip_{};
  std::uint64_t mtime_at_reset_ = 0;
  /// The low half of each, then the high.
  std::array<std::uint32_t, 2 * VP_MAX_CORES> mtimecmp_{};
  std::array<Cycle, VP_MAX_CORES> timer_due_{};
};

}  // namespace vp
