#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "models/monitor/clock_ratio.h"
#include "models/monitor/pe_status.h"

namespace vp {

/// Counts what the PE commits, and passes it on to the observers in the SoC's time: at once, or in batches.
class PeTrace {
 public:
  static constexpr std::size_t kRoom = 512;

  explicit PeTrace(ClockRatio ratio) : ratio_(ratio) {}

  void add_observer(PeObserver& observer) {
    observers_.push_back(&observer);
    can_wait_ &= observer.can_wait();
    stack_limit_ = std::max(stack_limit_, observer.stack_limit());
  }
  bool observed() const { return !observers_.empty(); }
  bool can_wait() const { return can_wait_; }
  std::uint32_t stack_limit() const { return stack_limit_; }
  bool can_miss(const PeLoop& loop) {
    flush();
    return std::ranges::all_of(observers_, [&](const PeObserver* observer) { return observer->can_miss(loop); });
  }

  /// For instructions that retire and are not reported.
  void count(std::uint64_t instructions) { totals_.instructions += instructions; }

  void report(const PeCommit& commit, Cycle own_cycle) {
    flush();
    if (!commit.trap) {
      count(1);
    } else if (totals_.traps++ == 0) {
      totals_.first_trap = *commit.trap;
    }
    const Cycle now = ratio_.is_same() ? own_cycle : ratio_.soc_cycle_of(own_cycle);
    for (PeObserver* observer : observers_) observer->on_commit(commit, now);
  }

  /// Where to write up to kRoom commits that can wait, with the PE's own cycles. They count once they are kept.
  TimedPeCommit* room() {
    if (waiting_ + kRoom > batch_.size()) flush();
    return &batch_[waiting_];
  }
  void keep(const TimedPeCommit* end) {
    count(end - &batch_[waiting_]);
    waiting_ = end - batch_.data();
  }
  /// Passes on those that were kept. What is written after them is lost.
  void flush() {
    if (waiting_ != 0) pass_on({batch_.data(), std::exchange(waiting_, 0)});
  }

  /// Only its instructions and traps are set.
  const PeStatus& totals() const { return totals_; }

 private:
  void pass_on(std::span<TimedPeCommit> commits) const {
    if (!ratio_.is_same()) {
      for (TimedPeCommit& commit : commits) commit.cycle = ratio_.soc_cycle_of(commit.cycle);
    }
    for (PeObserver* observer : observers_) observer->on_commits(commits);
  }

  ClockRatio ratio_;
  std::vector<PeObserver*> observers_;
  bool can_wait_ = true;
  std::uint32_t stack_limit_ = 0;
  PeStatus totals_;
  std::size_t waiting_ = 0;
  std::array<TimedPeCommit, kRoom + kRoom / 4> batch_;
};

}  // namespace vp
