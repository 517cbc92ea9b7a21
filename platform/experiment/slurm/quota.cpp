#include "platform/experiment/slurm/quota.h"

#include <algorithm>

namespace vp::slurm {

Quota::Quota(const Client::Limits& limits, const Options& options)
    : most_records_(std::max<std::size_t>(limits.job_records / 2, 1)),
      largest_array_(std::min({limits.array_size, options.array_size.value_or(SIZE_MAX), most_records_})),
      // Slurm throttles each array by itself, so under --jobs there is only one.
      one_at_a_time_(options.jobs.has_value()),
      record_age_(limits.record_seconds) {}

std::size_t Quota::next_array_size(std::size_t waiting, Load load) {
  while (!records_.empty() && records_.front() <= std::chrono::steady_clock::now()) records_.pop_front();
  if (load.arrays != 0 && (one_at_a_time_ || load.arrays >= most_arrays_)) return 0;
  const std::size_t size = std::min({waiting, largest_array_, trial_size_});
  return load.jobs + records_.size() + size <= most_records_ ? size : 0;
}

void Quota::note_accepted(std::size_t size) {
  if (size == trial_size_) trial_size_ *= 2;
}

void Quota::note_refused(std::size_t size, Load load) {
  if (load.arrays != 0) most_arrays_ = load.arrays;
  if (load.arrays == 0 || size == trial_size_) trial_size_ = std::max<std::size_t>(size / 2, 1);
}

// With a MinJobAge of 0 the controller never forgets, and waiting would not help.
void Quota::note_job_ended() { records_.push_back(std::chrono::steady_clock::now() + record_age_); }

}  // namespace vp::slurm
