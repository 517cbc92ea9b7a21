#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

#include "common/json.h"
#include "platform/instruments/tasks/response_times.h"

namespace vp {

/// Pairs one task's releases with its completions, oldest first, and keeps the score.
class TaskJobs {
 public:
  static constexpr std::size_t kMostPending = 1 << 20;

  explicit TaskJobs(Cycle deadline) : deadline_(deadline) {}

  /// It may lie in the past or in the future. False if too many are pending.
  [[nodiscard]] bool release(Cycle at);
  /// In place of that: from `first` on, `count` times, or without end if that is 0.
  void release_every(Cycle period, Cycle first, std::uint64_t count);
  void skip() { ++skipped_; }

  /// Of the oldest job that is not complete.
  std::optional<Cycle> next_release() const;
  /// Of that job, which has been released by then. Returns whether it is late.
  bool complete(Cycle at);
  std::uint64_t completed() const { return responses_.count(); }

  /// How many are unfinished past their deadline, in a run of this many cycles.
  std::uint64_t overdue(Cycle end) const;
  /// As in results.json, for a run of this many cycles.
  Json figures(Cycle end) const;

 private:
  std::uint64_t pending_from_before(Cycle cycle) const;

  Cycle deadline_;
  /// With a period, only the oldest.
  std::deque<Cycle> pending_;
  Cycle period_ = 0;
  std::uint64_t periodic_left_ = 0;
  ResponseTimes responses_;
  std::uint64_t late_ = 0;
  std::uint64_t skipped_ = 0;
};

}  // namespace vp
