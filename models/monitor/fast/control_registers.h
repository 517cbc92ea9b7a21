#pragma once

#include <cstdint>

#include "models/bus/cycle.h"
#include "models/monitor/fast/register_map.h"

namespace vp {

/// The APMU's registers below the counters' pages: the timer, its period, and the PE's controls.
class ControlRegisters {
 public:
  bool hold() const { return (status_ & VP_APMU_STATUS_HOLD) != 0; }
  std::uint32_t boot_address() const { return boot_address_; }

  Cycle cycles_before_reload() const {
    if (period_ == 0) return kNever;
    return timer_ >= period_ ? 0 : period_ - 1 - timer_;
  }
  /// These two are for cycles with no reload.
  std::uint64_t timer_after(Cycle cycles) const { return period_ != 0 ? timer_ + cycles : timer_; }
  void pass(Cycle cycles) { timer_ = timer_after(cycles); }
  void reload() { timer_ = 0; }
  std::uint64_t period() const { return period_; }
  void restore(std::uint64_t timer, std::uint64_t period) {
    timer_ = timer;
    period_ = period;
  }

  std::uint32_t read(std::uint32_t address) const {
    // clang-format off
    switch (apmu_map::register_of(address)) {
      case VP_APMU_TIMER: return timer_;
      case VP_APMU_TIMER + 4: return timer_ >> 32;
      case VP_APMU_PERIOD: return period_;
      case VP_APMU_PERIOD + 4: return period_ >> 32;
      case VP_APMU_STATUS: return status_;
      case VP_APMU_BOOT_ADDRESS: return boot_address_;
      default: return 0;
    }
    // clang-format on
  }

  void write(std::uint32_t address, std::uint32_t word) {
    const std::uint32_t name = apmu_map::register_of(address);
    if (name == VP_APMU_PERIOD) period_ = period_ >> 32 << 32 | word;
    if (name == VP_APMU_PERIOD + 4) period_ = std::uint64_t{word} << 32 | static_cast<std::uint32_t>(period_);
    if (name == VP_APMU_STATUS) status_ = word;
    if (name == VP_APMU_BOOT_ADDRESS) boot_address_ = word;
  }

 private:
  std::uint64_t timer_ = 0;
  std::uint64_t period_ = 0;
  std::uint32_t status_ = VP_APMU_STATUS_HOLD;
  std::uint32_t boot_address_ = VP_ISPM_BASE;
};

}  // namespace vp
