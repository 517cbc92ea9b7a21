#pragma once

#include <bit>
#include <numeric>

#include "models/core/fast/csr_file.h"
#include "models/core/fast/cycle_state.h"

namespace vp::cva6 {

/// What lies behind mcycle, minstret and CVA6's own counters (perf_counters).
class EventCounts {
 public:
  /// In the cycle before cycle 0 the fetch queue was empty already.
  EventCounts() { events_[VP_EVU_FETCH_EMPTY] = 1; }

  void count_commit(Kind kind) { ++commits_[static_cast<unsigned>(kind)]; }

  void count_events(std::uint32_t events) {
    if ((events & (kPulses | 1U << VP_EVU_SCOREBOARD_FULL | 1U << VP_EVU_FETCH_EMPTY)) == 0) return;
    count_states(events, 1);
    for (events &= kPulses; events != 0; events &= events - 1) ++events_[std::countr_zero(events)];
  }
  /// For the events that last while a core sleeps.
  void count_states(std::uint32_t events, Cycle cycles) {
    events_[VP_EVU_SCOREBOARD_FULL] += (events >> VP_EVU_SCOREBOARD_FULL & 1) * cycles;
    events_[VP_EVU_FETCH_EMPTY] += (events >> VP_EVU_FETCH_EMPTY & 1) * cycles;
  }

  /// As they stand at the start of cycle `now`, if all before it has been counted.
  HardwareCounts at(Cycle now) const {
    const auto of = [this](Kind kind) { return commits_[static_cast<unsigned>(kind)]; };
    return {now + 1,
            0,
            std::accumulate(commits_.begin(), commits_.end(), std::uint64_t{0}),
            events_[VP_EVU_ICACHE_MISS],
            events_[kNativeDcacheMiss],
            events_[VP_EVU_ITLB_MISS],
            events_[VP_EVU_DTLB_MISS],
            of(Kind::kLoad),
            of(Kind::kStore),
            events_[VP_EVU_TRAP],
            events_[VP_EVU_TRAP_RETURN],
            of(Kind::kBranch) + of(Kind::kCall) + of(Kind::kReturn),
            of(Kind::kCall),
            of(Kind::kReturn),
            events_[VP_EVU_MISPREDICT],
            events_[VP_EVU_SCOREBOARD_FULL],
            events_[VP_EVU_FETCH_EMPTY]};
  }

 private:
  static constexpr std::uint32_t kPulses = 1U << VP_EVU_ICACHE_MISS | 1U << kNativeDcacheMiss | 1U << VP_EVU_ITLB_MISS |
                                           1U << VP_EVU_DTLB_MISS | 1U << VP_EVU_TRAP | 1U << VP_EVU_TRAP_RETURN |
                                           1U << VP_EVU_MISPREDICT;

  std::array<std::uint64_t, kKinds> commits_{};
  std::array<std::uint64_t, 32> events_{};
};

}  // namespace vp::cva6
