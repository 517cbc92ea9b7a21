#pragma once

#include <array>
#include <optional>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/wires.h"
#include "models/core/core_observer.h"
#include "platform/guest/image.h"

namespace vp {

class Archive;

/// Times the halts of one core from outside: it is halted while it sleeps in the handler of an external interrupt,
/// or at a `wfi` to which that handler has sent it, as the board's does. Under an operating system, whose
/// handlers nest and switch tasks, it is halted while it sleeps in `driver_code`. Bind the APMU's interrupt lines to
/// it.
class HaltWatch final : public CoreObserver, public Receiver<InterruptLines> {
 public:
  HaltWatch(unsigned core, std::optional<Image::Symbol> driver_code) : core_(core), driver_code_(driver_code) {
    want_commits(false);
    want_only_stores_to();
  }

  void deliver(const InterruptLines& lines, Cycle visible) override;
  void on_commit(const Commit& commit, Cycle now) override;
  void on_store(const Store& store, Cycle now) override;
  void on_trap(const Trap& trap, Cycle now) override;
  void on_trap_return(Cycle /*now*/) override;
  void on_wait(bool waiting, Cycle now) override;

  /// In the first `elapsed` cycles, which are all that have been simulated.
  Cycle halted_cycles(Cycle elapsed) const { return halted_cycles_ + (asleep_since_ ? elapsed - *asleep_since_ : 0); }
  std::optional<Cycle> halted_since() const { return asleep_since_; }
  /// It is awake in that handler.
  bool is_answering() const { return runs_handler() && !asleep_since_; }
  /// A core that was halted when it was saved is so from cycle 0.
  void serialize(Archive& archive);
  /// The core has gone on for many instructions while its line was high.
  bool ignores_command() const;
  /// The most instructions that it committed while its line stayed high.
  std::uint64_t most_unanswered_commits() const { return most_unanswered_commits_; }
  std::uint64_t halts() const { return halts_; }
  /// From the core's line rising until the core slept.
  Cycle worst_delay() const { return worst_delay_; }
  double mean_delay() const { return halts_ != 0 ? static_cast<double>(delays_) / static_cast<double>(halts_) : 0; }

 private:
  std::optional<Cycle> last_command(Cycle now) const;
  bool runs_handler() const;

  unsigned core_;
  std::optional<Image::Symbol> driver_code_;
  bool line_ = false;
  /// The line's last two rises. The later may lie in the future, if the APMU was ticked first.
  std::array<Cycle, 2> rises_{kNever, kNever};
  Cycle fall_ = 0;
  std::uint64_t unanswered_commits_ = 0;
  std::uint64_t most_unanswered_commits_ = 0;
  bool in_handler_ = false;
  /// Where the last trap came from, and the number of commits at the return from an external interrupt.
  Address interrupted_pc_ = 0;
  std::optional<std::uint64_t> returned_after_;
  std::optional<Cycle> commanded_at_;
  std::optional<Cycle> asleep_since_;
  Cycle halted_cycles_ = 0;
  std::uint64_t halts_ = 0;
  Cycle worst_delay_ = 0;
  Cycle delays_ = 0;
};

}  // namespace vp
