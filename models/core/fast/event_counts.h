#pragma once

#include <array>

#include "firmware/sdk/include/vp/regs.h"
#include "models/core/fast/csr_file.h"

namespace vp::cva6 {

/// In place of an unused EVU code: what CVA6's own counter takes for a D$ miss.
inline constexpr unsigned kNativeDcacheMiss = 24;

/// What lies behind mcycle, minstret and CVA6's own counters (perf_counters).
class EventCounts {
 public:
  /// The EVU's codes of the events that are counted, in the order of their counts. The first two last through a sleep.
  static constexpr std::array<unsigned, 9> kCodes = {VP_EVU_FETCH_EMPTY, VP_EVU_SCOREBOARD_FULL, VP_EVU_ICACHE_MISS,
                                                     kNativeDcacheMiss,  VP_EVU_ITLB_MISS,       VP_EVU_DTLB_MISS,
                                                     VP_EVU_TRAP,        VP_EVU_TRAP_RETURN,     VP_EVU_MISPREDICT};
  static constexpr std::uint32_t kCounted = [] {
    std::uint32_t events = 0;
    for (const unsigned code : kCodes) events |= 1U << code;
    return events;
  }();

  void count_commit(Kind kind) { ++commits_[static_cast<unsigned>(kind)]; }
  void count_event(std::size_t index) { ++events_[index]; }
  /// `events` are those of the cycle before the sleep.
  void fall_asleep(std::uint32_t events) { lasting_ = events; }
  void wake_up(Cycle slept) {
    for (const unsigned index : {0, 1}) events_[index] += (lasting_ >> kCodes[index] & 1) * slept;
  }

  /// As they stand at the start of cycle `now`, if all before it has been counted.
  HardwareCounts at(Cycle now, std::uint64_t instructions) const {
    const auto of = [this](Kind kind) { return commits_[static_cast<unsigned>(kind)]; };
    const auto& [fetch_empty, scoreboard_full, icache_misses, dcache_misses, itlb_misses, dtlb_misses, traps,
                 trap_returns, mispredicts] = events_;
    return {now + 1,          0,
            instructions,     icache_misses,
            dcache_misses,    itlb_misses,
            dtlb_misses,      of(Kind::kLoad),
            of(Kind::kStore), traps,
            trap_returns,     of(Kind::kBranch) + of(Kind::kCall) + of(Kind::kReturn),
            of(Kind::kCall),  of(Kind::kReturn),
            mispredicts,      scoreboard_full,
            fetch_empty};
  }

 private:
  std::array<std::uint64_t, kKinds> commits_{};
  /// In the cycle before cycle 0 the fetch queue was empty already.
  std::array<std::uint64_t, kCodes.size()> events_{1};
  std::uint64_t lasting_ = 0;
};

}  // namespace vp::cva6
