#include "models/devices/clint.h"

#include <algorithm>
#include <limits>

namespace vp {
namespace {

constexpr Cycle kCyclesPerTick = 2;
constexpr unsigned kHalves = 2;

std::uint32_t half_of(std::uint64_t value, unsigned half) { return value >> (32 * half); }

std::uint64_t with_half_written(std::uint64_t value, unsigned half, const WordAccess& access) {
  const std::uint32_t old = half_of(value, half);
  return value ^ std::uint64_t{old ^ access.merged(old)} << (32 * half);
}

}  // namespace

Clint::Clint(const sc_core::sc_module_name& name, Clock& clock)
    : Peripheral(name, clock, VP_CLINT_BASE, VP_CLINT_SIZE) {
  mtimecmp_.fill(std::numeric_limits<std::uint64_t>::max());
  timer_due_.fill(kNever);
  declare({
      {.offset = VP_CLINT_MSIP,
       .count = VP_NUM_CORES,
       .read = [this](unsigned hart) { return msip_ >> hart & 1; },
       .write =
           [this](unsigned hart, const WordAccess& access) {
             msip_ = (msip_ & ~(1U << hart)) | (access.merged(msip_ >> hart) & 1) << hart;
           }},
      {.offset = VP_CLINT_MTIMECMP,
       .count = VP_NUM_CORES * kHalves,
       .read = [this](unsigned word) { return half_of(mtimecmp_[word / kHalves], word % kHalves); },
       .write =
           [this](unsigned word, const WordAccess& access) {
             std::uint64_t& compare = mtimecmp_[word / kHalves];
             compare = with_half_written(compare, word % kHalves, access);
           }},
      {.offset = VP_CLINT_MTIME,
       .count = kHalves,
       .read = [this](unsigned half) { return half_of(mtime(), half); },
       .write = [this](unsigned half,
                       const WordAccess& access) { set_mtime(with_half_written(mtime(), half, access)); }},
  });
}

std::uint64_t Clint::mtime() const { return mtime_at_reset_ + clock().now() / kCyclesPerTick; }

void Clint::set_mtime(std::uint64_t value) { mtime_at_reset_ = value - clock().now() / kCyclesPerTick; }

Cycle Clint::when_mtime_is(std::uint64_t value) const {
  const std::uint64_t ticks_done = clock().now() / kCyclesPerTick;
  const std::uint64_t ticks_left = value - mtime();
  if (ticks_left >= kNever / kCyclesPerTick - ticks_done) return kNever;
  return (ticks_done + ticks_left) * kCyclesPerTick;
}

Cycle Clint::update(Cycle now) {
  InterruptLines expired = 0;
  Cycle next_change = kNever;
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    if (mtime() < mtimecmp_[hart]) {
      const Cycle expiry = when_mtime_is(mtimecmp_[hart]);
      timer_due_[hart] = expiry == kNever ? kNever : expiry + 1;
      next_change = std::min(next_change, expiry);
      continue;
    }
    expired |= 1U << hart;
    timer_due_[hart] = std::min(timer_due_[hart], now + 1);
    if (mtimecmp_[hart] != 0) next_change = std::min(next_change, when_mtime_is(0));  // The line falls at the wrap.
  }
  software.drive(msip_, now);
  timer.drive(expired, now);
  return next_change;
}

}  // namespace vp
