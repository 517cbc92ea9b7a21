#include "platform/instruments/diagnosis/interrupt_watch.h"

#include <utility>

namespace vp {

void InterruptWatch::on_trap(const Trap& trap, Cycle now) {
  if (!trap.is_interrupt()) return;
  const auto line = static_cast<unsigned>(trap.cause);
  if (line != streak_.line || !has_just_returned(now)) streak_ = {.line = line};
  ++streak_.interrupts;
  has_taken_any_ = in_handler_ = true;
}

void InterruptWatch::on_trap_return(Cycle now) {
  if (std::exchange(in_handler_, false)) returned_ = now;
}

// A handler that sleeps is how a core is halted.
void InterruptWatch::on_wait(bool waiting, Cycle /*now*/) {
  if (waiting && in_handler_) streak_ = {};
}

void InterruptWatch::on_claim(unsigned source, unsigned context, Cycle /*now*/) {
  if (context / 2 != hart_) return;
  streak_.claims = std::exchange(streak_.source, source) == source ? streak_.claims + 1 : 1;
}

std::optional<InterruptWatch::Storm> InterruptWatch::storm(Cycle now) const {
  constexpr std::uint64_t kShortestStorm = 32;
  if (streak_.interrupts < kShortestStorm || !(in_handler_ || has_just_returned(now))) return std::nullopt;
  return streak_;
}

bool InterruptWatch::has_just_returned(Cycle now) const {
  // Enough for a completion to reach the PLIC, and for the new request to come back.
  constexpr Cycle kGap = 100;
  return now - returned_ <= kGap;
}

}  // namespace vp
