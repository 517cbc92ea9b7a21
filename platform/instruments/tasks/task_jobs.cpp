#include "platform/instruments/tasks/task_jobs.h"

#include <algorithm>

#include "platform/instruments/tasks/task_keys.h"

namespace vp {

bool TaskJobs::release(Cycle at) {
  if (pending_.size() == kMostPending) return false;
  pending_.push_back(at);
  return true;
}

void TaskJobs::release_every(Cycle period, Cycle first, std::uint64_t count) {
  period_ = period;
  periodic_left_ = count != 0 ? count : UINT64_MAX;
  pending_ = {first};
}

std::optional<Cycle> TaskJobs::next_release() const {
  return pending_.empty() ? std::nullopt : std::optional(pending_.front());
}

bool TaskJobs::complete(Cycle at) {
  const Cycle released = pending_.front();
  pending_.pop_front();
  if (period_ != 0 && --periodic_left_ != 0) pending_.push_back(released + period_);
  responses_.add(at - released);
  const bool is_late = at - released > deadline_;
  if (is_late) ++late_;
  return is_late;
}

std::uint64_t TaskJobs::pending_from_before(Cycle cycle) const {
  if (period_ == 0) return std::ranges::count_if(pending_, [cycle](Cycle released) { return released < cycle; });
  if (pending_.empty() || pending_.front() >= cycle) return 0;
  return std::min((cycle - 1 - pending_.front()) / period_ + 1, periodic_left_);
}

std::uint64_t TaskJobs::overdue(Cycle end) const { return pending_from_before(end - std::min(end, deadline_)); }

Json TaskJobs::figures(Cycle end) const {
  const std::uint64_t unfinished = pending_from_before(end);
  const std::uint64_t missed = late_ + skipped_ + overdue(end);
  const bool any_completed = completed() != 0;
  // A task that starves must not keep the worst time of its better days.
  const Cycle longest_wait = unfinished != 0 ? end - std::ranges::min(pending_) : 0;
  const ResponseTimes::Histogram histogram = responses_.histogram();
  return {{"deadline", deadline_},
          {"jobs", completed() + skipped_ + unfinished},
          {"unfinished_jobs", unfinished},
          {"skipped_jobs", skipped_},
          {kMissedDeadlines, any_completed || missed != 0 ? Json(missed) : Json()},
          {"least_response", any_completed ? Json(responses_.least()) : Json()},
          {"mean_response", any_completed ? Json(responses_.mean()) : Json()},
          {"p99_response", any_completed ? Json(responses_.percentile(99)) : Json()},
          {"worst_response",
           any_completed || overdue(end) != 0 ? Json(std::max(responses_.worst(), longest_wait)) : Json()},
          {"histogram", {{"bin_cycles", histogram.bin_cycles}, {"counts", histogram.counts}}}};
}

}  // namespace vp
