#pragma once

#include <array>
#include <optional>
#include <utility>

#include "models/bus/clock.h"
#include "models/core/core_observer.h"
#include "models/isa/instruction.h"
#include "platform/sim/link_watch.h"
#include "platform/sim/run_plan.h"
#include "platform/sim/stack_watch.h"
#include "platform/sim/trap_watch.h"

namespace vp {

class Archive;
class Tile;

/// Whether a word in `tohost` is (code << 1) | 1. Its top 16 bits would otherwise name a device and a command.
inline bool is_exit_request(std::uint64_t word) { return (word & 1) != 0 && (word >> 48 == 0 || word >> 48 == 0xFFFF); }
/// Whether it is for the host. No memory lies below the SRAM, so a smaller even word is no call's address.
inline bool is_host_request(std::uint64_t word) { return !is_exit_request(word) && word >= VP_SRAM_BASE; }

/// Watches one hart for what ends a run or marks its measured region, and stops the clock then.
class HartWatch final : public CoreObserver {
 public:
  HartWatch(Clock& clock, const RunPlan& plan, unsigned hart)
      : clock_(clock), plan_(plan), roi_symbols_(plan.roi_symbols.at(hart)), stack_(plan, hart) {
    const bool is_measured = hart == plan.config.victim() && !plan.config.cores[hart].runs_in_background();
    if (plan.starts[hart] && is_measured && (plan.has_stub() || plan.images[plan.programs[hart]].is_process))
      entry_ = plan.images[plan.programs[hart]].entry;
    std::vector<Address> watched = plan.tohost_addresses;
    watched.insert(watched.end(), plan.measure_addresses.begin(), plan.measure_addresses.end());
    want_only_stores_to(watched);
    update_interest();
  }

  void on_commit(const Commit& commit, Cycle now) override;
  void on_store(const Store& store, Cycle now) override;
  void on_trap(const Trap& trap, Cycle now) override;
  void on_trap_return(Cycle /*now*/) override {
    traps_.on_trap_return();
    fpu_trap_.reset();
    update_interest();
  }
  void on_wait(bool waiting, Cycle now) override;

  const RecentInstructions& commits() const { return counted().commits; }
  const RecentInstructions& commits_before_interrupt() const { return before_interrupt_; }
  std::uint64_t instructions() const { return commits().count(); }
  Cycle last_commit() const { return commits().last().cycle; }
  Address last_pc() const { return commits().last().pc; }
  bool waiting() const { return waiting_; }
  /// Of those that have ended.
  Cycle longest_wait() const { return longest_wait_; }
  /// Its last commit, trap, wake-up or bus transfer, even after freeze().
  Cycle last_sign_of_life() const { return std::max({recent_commits().last().cycle, last_turn_, link_.last_phase()}); }
  /// Add it to the core's link.
  LinkWatch& link() { return link_; }
  const LinkWatch& link() const { return link_; }
  std::optional<std::uint64_t> exit_code() const { return exit_code_; }
  /// The last word in `tohost` that asked for nothing, if it was not 0.
  std::optional<std::uint64_t> ignored_tohost() const { return ignored_tohost_; }
  /// Whether the victim has just left the stub for its program.
  bool take_entry() { return std::exchange(entered_, false); }
  /// Whether the measured region has just begun or ended.
  std::optional<bool> take_region_mark() { return std::exchange(region_mark_, std::nullopt); }

  const StackWatch& stack() const { return stack_; }
  const TrapWatch& traps() const { return traps_; }
  bool parked() const { return traps_.parked(commits()); }
  /// Of a floating-point instruction, unless a handler has returned since, as one that turns the FPU on does.
  const std::optional<Trap>& fpu_trap() const { return fpu_trap_; }

  /// Ends the run with this cycle.
  void exit(std::uint64_t code);
  /// The run is over: what the hart does from now on does not count.
  void freeze() { frozen_ = counted(); }
  /// The oldest store to `address` that may still be on its way.
  std::optional<Store> recent_store(Address address) const;
  /// How far the hart has come. `tile` is restored first.
  void serialize(Archive& archive, const Tile& tile);

 private:
  const CoreHistory& counted() const { return frozen_ ? *frozen_ : history(); }
  void update_interest() {
    want_commits(entry_ || roi_symbols_.begin || roi_symbols_.end || roi_symbols_.exit || traps_.needs_commits());
  }
  void pass_landmarks(Address pc);
  void mark_region(bool begins);

  Clock& clock_;
  const RunPlan& plan_;
  const RoiSymbols& roi_symbols_;
  StackWatch stack_;
  /// As the commits wrote them.
  std::array<std::uint64_t, isa::kRegisters> registers_{};
  /// Until it is reached.
  std::optional<Address> entry_;
  bool entered_ = false;
  /// The return address and stack pointer of the call that is the measured region.
  std::optional<std::pair<Address, Address>> measured_call_;

  bool waiting_ = false;
  /// When it last trapped, fell asleep or woke.
  Cycle last_turn_ = 0;
  Cycle longest_wait_ = 0;
  std::optional<std::uint64_t> exit_code_;
  std::optional<std::uint64_t> ignored_tohost_;
  std::optional<bool> region_mark_;
  std::optional<CoreHistory> frozen_;

  TrapWatch traps_;
  std::optional<Trap> fpu_trap_;
  RecentInstructions before_interrupt_;
  LinkWatch link_;
};

}  // namespace vp
