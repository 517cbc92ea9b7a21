#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>

#include "platform/experiment/slurm/client.h"
#include "platform/experiment/slurm/executor.h"

namespace vp::slurm {

/// How many jobs a sweep may submit: within the cluster's limits, the user's options, and what sbatch has refused.
class Quota {
 public:
  /// What the sweep has in the queue.
  struct Load {
    std::size_t jobs = 0;
    std::size_t arrays = 0;
  };

  Quota(const Client::Limits& limits, const Options& options);

  /// 0 if the next array has to wait.
  std::size_t next_array_size(std::size_t waiting, Load load);

  void note_accepted(std::size_t size);
  /// For a limit on the number of jobs.
  void note_refused(std::size_t size, Load load);
  void note_job_ended();

 private:
  std::size_t most_records_;
  std::size_t largest_array_;
  bool one_at_a_time_;
  std::chrono::seconds record_age_;
  /// When the controller will forget each job that has ended. Until then it counts towards MaxJobCount.
  std::deque<std::chrono::steady_clock::time_point> records_;
  /// A site does not show its limit on one user's jobs, so this is halved and doubled until arrays fit.
  std::size_t trial_size_ = SIZE_MAX;
  /// How many arrays were queued when sbatch last had no room for another.
  std::size_t most_arrays_ = SIZE_MAX;
};

}  // namespace vp::slurm
