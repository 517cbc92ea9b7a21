#pragma once

#include <algorithm>
#include <vector>

#include "models/monitor/clock_ratio.h"
#include "models/monitor/pe_status.h"

namespace vp {

/// Counts what the PE commits, and passes it on to the observers in the SoC's time.
class PeTrace {
 public:
  explicit PeTrace(ClockRatio ratio) : ratio_(ratio) {}

  void add_observer(PeObserver& observer) { observers_.push_back(&observer); }
  bool observed() const { return !observers_.empty(); }
  bool can_miss(const PeLoop& loop) const {
    return std::ranges::all_of(observers_, [&](const PeObserver* observer) { return observer->can_miss(loop); });
  }

  /// For instructions that retire and are not reported.
  void count(std::uint64_t instructions) { totals_.instructions += instructions; }

  void report(const PeCommit& commit, Cycle own_cycle) {
    if (!commit.trap) {
      count(1);
    } else if (totals_.traps++ == 0) {
      totals_.first_trap = *commit.trap;
    }
    const Cycle now = ratio_.is_same() ? own_cycle : ratio_.soc_cycle_of(own_cycle);
    for (PeObserver* observer : observers_) observer->on_commit(commit, now);
  }

  /// Only its instructions and traps are set.
  const PeStatus& totals() const { return totals_; }

 private:
  ClockRatio ratio_;
  std::vector<PeObserver*> observers_;
  PeStatus totals_;
};

}  // namespace vp
