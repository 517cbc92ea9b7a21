#pragma once

#include <optional>
#include <utility>

#include "models/core/core_observer.h"
#include "models/devices/plic.h"

namespace vp {

/// Notices when one hart does little but take the same interrupt. Add it to the hart and to the PLIC.
class InterruptWatch final : public CoreObserver, public PlicObserver {
 public:
  struct Storm {
    /// Its bit in mie.
    unsigned line = 0;
    std::uint64_t interrupts = 0;
    /// The PLIC source that was claimed last, and how often.
    unsigned source = 0;
    std::uint64_t claims = 0;
  };

  explicit InterruptWatch(unsigned hart) : hart_(hart) {
    want_commits(false);
    want_only_stores_to();
  }

  void on_trap(const Trap& trap, Cycle now) override {
    if (!trap.is_interrupt()) return;
    const auto line = static_cast<unsigned>(trap.cause);
    if (line != streak_.line || !has_just_returned(now)) streak_ = {.line = line};
    ++streak_.interrupts;
    has_taken_any_ = in_handler_ = true;
  }

  void on_trap_return(Cycle now) override {
    if (std::exchange(in_handler_, false)) returned_ = now;
  }

  // A handler that sleeps is how a core is halted.
  void on_wait(bool waiting, Cycle /*now*/) override {
    if (waiting && in_handler_) streak_ = {};
  }

  void on_request(unsigned /*source*/, Cycle /*now*/) override {}

  void on_claim(unsigned source, unsigned context, Cycle /*now*/) override {
    if (context / 2 != hart_) return;
    streak_.claims = std::exchange(streak_.source, source) == source ? streak_.claims + 1 : 1;
  }

  bool has_taken_any() const { return has_taken_any_; }

  /// The one that still lasts in cycle `now`.
  std::optional<Storm> storm(Cycle now) const {
    constexpr std::uint64_t kShortestStorm = 32;
    if (streak_.interrupts < kShortestStorm || !(in_handler_ || has_just_returned(now))) return std::nullopt;
    return streak_;
  }

 private:
  bool has_just_returned(Cycle now) const {
    // Enough for a completion to reach the PLIC, and for the new request to come back.
    constexpr Cycle kGap = 100;
    return now - returned_ <= kGap;
  }

  unsigned hart_;
  bool has_taken_any_ = false;
  bool in_handler_ = false;
  Cycle returned_ = 0;
  /// The latest interrupts that came back to back.
  Storm streak_;
};

}  // namespace vp
