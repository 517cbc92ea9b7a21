#include "models/devices/clint.h"

#include <algorithm>

#include "models/bus/archive.h"

namespace vp {
namespace {

std::uint32_t half_of(std::uint64_t value, unsigned half) { return value >> (32 * half); }

}  // namespace

Clint::Clint(const sc_core::sc_module_name& name, Clock& clock, Address base, unsigned harts)
    : Peripheral(name, clock, base, VP_CLINT_SIZE), harts_(harts) {
  timer_due_.fill(kNever);
  declare({
      {.name = "msip", .offset = VP_CLINT_MSIP, .count = harts, .mask = 1, .storage = msip_.data()},
      {.name = "mtimecmp",
       .offset = VP_CLINT_MTIMECMP,
       .count = harts,
       .bytes = 8,
       .reset = ~0U,
       .storage = mtimecmp_.data()},
      {.name = "mtime",
       .offset = VP_CLINT_MTIME,
       .bytes = 8,
       .on_read = [this](unsigned half) { return half_of(mtime(), half); },
       .on_write = [this](unsigned half, std::uint32_t value) { set_mtime_half(half, value); }},
  });
}

void Clint::serialize(Archive& archive) {
  Peripheral::serialize(archive);
  const std::uint64_t time = archive.value(mtime_at_reset_ + clock().elapsed() / kCyclesPerTick);
  if (archive.restores()) mtime_at_reset_ = time;
}

std::uint64_t Clint::mtime() const { return mtime_at_reset_ + clock().now() / kCyclesPerTick; }

void Clint::set_mtime_half(unsigned half, std::uint32_t value) {
  mtime_at_reset_ += (std::uint64_t{value} - half_of(mtime(), half)) << (32 * half);
}

Cycle Clint::when_mtime_is(std::uint64_t value) const {
  const std::uint64_t ticks_done = clock().now() / kCyclesPerTick;
  const std::uint64_t ticks_left = value - mtime();
  if (ticks_left >= kNever / kCyclesPerTick - ticks_done) return kNever;
  return (ticks_done + ticks_left) * kCyclesPerTick;
}

Cycle Clint::update(Cycle now) {
  InterruptLines raised = 0;
  InterruptLines expired = 0;
  Cycle next_change = kNever;
  for (unsigned hart = 0; hart < harts_; ++hart) {
    raised |= msip_[hart] << hart;
    const std::uint64_t mtimecmp = std::uint64_t{mtimecmp_[2 * hart + 1]} << 32 | mtimecmp_[2 * hart];
    if (mtime() < mtimecmp) {
      const Cycle expiry = when_mtime_is(mtimecmp);
      timer_due_[hart] = expiry == kNever ? kNever : expiry + 1;
      next_change = std::min(next_change, expiry);
      continue;
    }
    expired |= 1U << hart;
    timer_due_[hart] = std::min(timer_due_[hart], now + 1);
    if (mtimecmp != 0) next_change = std::min(next_change, when_mtime_is(0));  // The line falls at the wrap.
  }
  software.drive(raised, now);
  timer.drive(expired, now);
  return next_change;
}

}  // namespace vp
