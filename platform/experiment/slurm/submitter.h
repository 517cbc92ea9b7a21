#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "platform/experiment/progress.h"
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

/// Gets job arrays into Slurm's queue through sbatch's passing errors, and none of them twice.
class Submitter {
 public:
  /// Its jobs serve the task files with the numbers from `first` on.
  struct Accepted {
    Client::Array array{};
    std::size_t first = 0;
    std::size_t size = 0;
  };
  /// Puts the waiting task with this index into a file.
  using TaskWriter = std::function<void(std::size_t, const std::filesystem::path&)>;

  /// The references must outlive it.
  Submitter(const Client& client, Quota& quota, const Options& options, std::filesystem::path folder,
            Progress& progress)
      : client_(client), quota_(quota), options_(options), folder_(std::move(folder)), progress_(progress) {}

  /// Takes a step towards submitting the first of the waiting tasks, which must stay the first until they are accepted.
  /// Throws InputError or std::system_error when it gives up.
  std::optional<Accepted> advance(std::size_t waiting, Quota::Load load, const TaskWriter& write);

  /// Arrays that are in the queue although sbatch reported an error, and that advance() has not returned.
  std::set<Client::Array> strays() const;

  std::filesystem::path task_file(std::size_t number) const { return folder_ / std::to_string(number); }

 private:
  struct Attempt {
    std::size_t first = 0;
    std::size_t size = 0;
    Client::Submission reply{};
  };

  /// No other submission has this name, so squeue can tell whether it arrived.
  std::string script_name(std::size_t first) const;
  Client::Submission submit(std::size_t first, std::size_t size) const;
  std::optional<Accepted> look_for_unconfirmed(Quota::Load load);
  Accepted accept(const Attempt& attempt, const Client::Array& array);
  void withdraw(const Attempt& attempt) const;
  void back_off(const std::string& error, Quota::Load load);
  void notice_once(const std::string& text);

  const Client& client_;
  Quota& quota_;
  const Options& options_;
  std::filesystem::path folder_;
  Progress& progress_;
  std::set<std::string> noticed_;
  std::size_t next_number_ = 0;
  /// It failed, and squeue has yet to say whether its jobs are queued.
  std::optional<Attempt> unconfirmed_;
  std::set<std::string> doubtful_scripts_;
  /// In a row; and those of them since nothing of ours has been queued.
  unsigned failures_ = 0;
  std::vector<std::chrono::steady_clock::time_point> idle_failures_;
  std::chrono::steady_clock::time_point next_step_;
};

}  // namespace vp::slurm
