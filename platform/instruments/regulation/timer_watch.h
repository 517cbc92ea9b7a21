#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "models/monitor/pe_status.h"
#include "platform/guest/image.h"
#include "platform/instruments/regulation/clock_flow.h"

namespace vp {

/// Times the runtime's loop from outside: from the PE leaving the function in which it waits until it is back there.
class LoopWatch final : public PeObserver {
 public:
  explicit LoopWatch(Image::Symbol idle) : idle_(idle) {}

  void on_commit(const PeCommit& commit, Cycle now) override {
    if (!is_idle(commit.pc)) {
      busy_ = true;
      return;
    }
    if (busy_ && last_idle_) longest_ = std::max(longest_, now - *last_idle_);
    busy_ = false;
    last_idle_ = now;
  }

  bool can_wait() const override { return true; }
  void on_commits(std::span<const TimedPeCommit> commits) override {
    for (const auto& [commit, cycle] : commits) on_commit(commit, cycle);
  }

  /// Only entering and leaving that function matter.
  bool can_miss(const PeLoop& loop) const override {
    return std::ranges::all_of(loop.pcs, [&](std::uint32_t pc) { return is_idle(pc) == is_idle(loop.pcs.front()); });
  }

  Cycle longest() const { return longest_; }

 private:
  bool is_idle(std::uint32_t pc) const { return pc - idle_.address < idle_.size; }

  Image::Symbol idle_;
  bool busy_ = false;
  /// None during start-up, which is no loop.
  std::optional<Cycle> last_idle_;
  Cycle longest_ = 0;
};

/// Finds from outside where any firmware waits, and whether it comes there in time. It waits in `cnt.wfp` and
/// `cnt.wfo`, and where it spins until a deadline. A spin that counts from just before it is a delay, and part of the
/// work, unless it lasts the period that the firmware declares, or the firmware has no other wait.
class TimerWatch final : public PeObserver {
 public:
  struct Figures {
    /// The longest time from one wait to the next, in the SoC's cycles; 0 if there is no wait.
    Cycle loop_cycles = 0;
    /// Deadlines that had passed when the firmware came to wait for them.
    std::uint64_t late_timers = 0;
    /// The longest step from one deadline to the next, in the PE's cycles.
    std::optional<std::uint32_t> period{};
  };

  /// With the runtime, `idle` is the function in which it waits. Its loop is then for a LoopWatch to time.
  TimerWatch(std::optional<Image::Symbol> idle, std::optional<std::uint32_t> declared_period)
      : idle_(idle), declared_period_(declared_period) {}

  void on_commit(const PeCommit& commit, Cycle now) override;
  bool can_miss(const PeLoop& loop) const override;
  bool can_wait() const override { return true; }
  void on_commits(std::span<const TimedPeCommit> commits) override;

  Figures figures() const;
  /// How far ahead the last deadline was when the firmware began to wait for it, in the PE's cycles.
  std::uint32_t latest_wait() const { return latest_wait_; }

 private:
  /// An instruction that waits, or checks the time.
  struct Site {
    std::uint32_t pc = 0;
    std::optional<Cycle> visited{};
    std::optional<TimeCheck> last{};
    /// It was visited since the last jump back.
    bool is_in_turn = false;
    bool is_delay = true;
    bool has_waited = false;
    bool was_early = false;
    Figures figures{};

    /// How surely this is where the loop waits; 0 if it is not.
    int rank() const;
  };

  void remember(const PeCommit& commit, Cycle now) {
    last_pc_ = commit.pc;
    last_commit_ = now;
  }
  Site& site_at(std::uint32_t pc);
  void on_check(Site& site, const TimeCheck& check, Cycle now);
  void visit(Site& site, Cycle arrival, Cycle departure);

  std::optional<Image::Symbol> idle_;
  std::optional<std::uint32_t> declared_period_;
  ClockFlow flow_;
  std::vector<Site> sites_;
  std::uint32_t last_pc_ = 0;
  std::uint32_t latest_wait_ = 0;
  Cycle last_commit_ = 0;
  /// When the PE last spun, other than in a delay.
  Cycle waited_ = 0;
};

}  // namespace vp
