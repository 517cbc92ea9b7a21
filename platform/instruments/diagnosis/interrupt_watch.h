#pragma once

#include <optional>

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

  explicit InterruptWatch(unsigned hart) : hart_(hart) { want_commits(false); }

  void on_trap(const Trap& trap, Cycle now) override;
  void on_trap_return(Cycle now) override;
  void on_wait(bool waiting, Cycle now) override;
  void on_request(unsigned /*source*/, Cycle /*now*/) override {}
  void on_claim(unsigned source, unsigned context, Cycle now) override;

  bool has_taken_any() const { return has_taken_any_; }
  /// The one that still lasts in cycle `now`.
  std::optional<Storm> storm(Cycle now) const;

 private:
  bool has_just_returned(Cycle now) const;

  unsigned hart_;
  bool has_taken_any_ = false;
  bool in_handler_ = false;
  Cycle returned_ = 0;
  /// The latest interrupts that came back to back.
  Storm streak_;
};

}  // namespace vp
