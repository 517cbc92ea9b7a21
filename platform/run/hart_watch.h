#pragma once

#include <array>
#include <optional>
#include <utility>

#include "models/bus/clock.h"
#include "models/core/core_observer.h"
#include "platform/run/run_plan.h"

namespace vp {

/// Watches one hart for what ends a run or marks its measured region, and stops the clock then.
class HartWatch final : public CoreObserver {
 public:
  HartWatch(Clock& clock, const RunPlan& plan) : clock_(clock), plan_(plan) {}

  void on_commit(const Commit& commit, Cycle now) override;
  void on_store(const Store& store, Cycle now) override;
  void on_trap(const Trap& trap, Cycle now) override;
  void on_wait(bool waiting, Cycle /*now*/) override { waiting_ = waiting; }

  std::uint64_t instructions() const { return instructions_; }
  Cycle last_commit() const { return last_commit_; }
  Address last_pc() const { return last_pc_; }
  bool waiting() const { return waiting_; }
  std::optional<std::uint64_t> exit_code() const { return exit_code_; }
  /// Whether the measured region has just begun or ended.
  std::optional<bool> take_region_mark() { return std::exchange(region_mark_, std::nullopt); }

  struct TrapLoop {
    /// The exception that repeats, and the one that led to it if that was another.
    Trap repeated;
    std::optional<Trap> origin;
  };
  const std::optional<TrapLoop>& trap_loop() const { return trap_loop_; }

  struct RecentStore {
    Store store;
    Cycle cycle = 0;
  };
  /// The oldest store to `address` that may still be on its way.
  std::optional<RecentStore> recent_store(Address address) const;

 private:
  Clock& clock_;
  const RunPlan& plan_;

  std::uint64_t instructions_ = 0;
  Cycle last_commit_ = 0;
  Address last_pc_ = 0;
  bool waiting_ = false;
  std::optional<std::uint64_t> exit_code_;
  std::optional<bool> region_mark_;

  /// The store buffer's depth, and those on the bus.
  std::array<RecentStore, 6> stores_{};
  std::uint64_t store_count_ = 0;

  std::optional<Trap> last_trap_;
  std::optional<Trap> origin_;
  std::uint64_t instructions_at_trap_ = 0;
  unsigned repeats_ = 0;
  std::optional<TrapLoop> trap_loop_;
};

}  // namespace vp
