#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "platform/experiment/sweep/slurm_client.h"
#include "platform/experiment/sweep/slurm_quota.h"

namespace vp::sweep {

/// Gets job arrays into Slurm's queue through sbatch's passing errors, and none of them twice.
class SlurmSubmitter {
 public:
  /// Its jobs serve the task files with the numbers from `first` on.
  struct Accepted {
    SlurmClient::Array array{};
    std::size_t first = 0;
    std::size_t size = 0;
  };
  /// Puts the waiting task with this index into a file.
  using TaskWriter = std::function<void(std::size_t, const std::filesystem::path&)>;

  /// The references must outlive it.
  SlurmSubmitter(const SlurmClient& slurm, SlurmQuota& quota, const SlurmOptions& options, std::filesystem::path folder,
                 std::function<void(const std::string&)> notice);

  /// Takes a step towards submitting the first of the waiting tasks, which must stay the first until they are accepted.
  /// Throws InputError or std::system_error when it gives up.
  std::optional<Accepted> advance(std::size_t waiting, SlurmQuota::Load load, const TaskWriter& write);

  /// Arrays that are in the queue although sbatch reported an error, and that advance() has not returned.
  std::set<SlurmClient::Array> strays() const;

  std::filesystem::path task_file(std::size_t number) const { return folder_ / std::to_string(number); }

 private:
  struct Attempt {
    std::size_t first = 0;
    std::size_t size = 0;
    SlurmClient::Submission reply{};
  };

  /// No other submission has this name, so squeue can tell whether it arrived.
  std::string script_name(std::size_t first) const;
  SlurmClient::Submission submit(std::size_t first, std::size_t size) const;
  std::optional<Accepted> look_for_unconfirmed(SlurmQuota::Load load);
  Accepted accept(const Attempt& attempt, const SlurmClient::Array& array);
  void withdraw(const Attempt& attempt) const;
  void back_off(const std::string& error, SlurmQuota::Load load);
  void notice_once(const std::string& text);

  const SlurmClient& slurm_;
  SlurmQuota& quota_;
  const SlurmOptions& options_;
  std::filesystem::path folder_;
  std::function<void(const std::string&)> notice_;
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

}  // namespace vp::sweep
