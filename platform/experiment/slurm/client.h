#pragma once

#include <chrono>
#include <compare>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace vp::slurm {

/// How long a sweep waits for a controller that does not answer, or takes no jobs.
inline constexpr std::chrono::minutes kLongestOutage{15};
[[noreturn]] void fail_for_outage();

/// Slurm's own commands. Each word reaches them as it is, with no shell in between.
class Client {
 public:
  struct Limits {
    std::size_t array_size = 0;
    /// MaxJobCount, which is for the whole cluster, and MinJobAge.
    std::size_t job_records = 0;
    std::size_t record_seconds = 0;
  };
  /// A job array. As something to cancel, it may also be one of its jobs, with an id such as "12_3".
  struct Array {
    /// Empty for the local one. Each cluster numbers its own jobs.
    std::string cluster{};
    std::string id{};
    bool operator<(const Array& other) const { return std::tie(cluster, id) < std::tie(other.cluster, other.id); }
  };
  struct Submission {
    /// By sbatch's exit code. It may still have given no id.
    bool succeeded = false;
    std::optional<Array> array{};
    std::string error{};
  };
  struct Status {
    /// "PENDING", "NODE_FAIL" and so on.
    std::string state{};
    std::string reason{};
  };
  /// By the array and the index in it.
  using Statuses = std::map<std::pair<Array, std::size_t>, Status>;

  /// sbatch's options, or the environment, may name other clusters.
  explicit Client(const std::vector<std::string>& sbatch_options);

  /// The tightest of all clusters. Throws InputError if there is no Slurm, or it has no job arrays.
  Limits limits() const;
  Submission submit(const std::vector<std::string>& arguments) const;
  /// None if the controller does not answer. Jobs that it has forgotten are left out.
  std::optional<Statuses> statuses(const std::set<Array>& arrays) const;
  /// The user's arrays, in any state, whose script has one of these file names. None if there is no answer.
  std::optional<std::set<Array>> arrays_running(const std::set<std::string>& scripts) const;
  /// Returns the commands that failed, for the user to repeat.
  std::vector<std::string> cancel(const std::set<Array>& arrays) const;

 private:
  Limits limits_of(const std::string& cluster) const;

  /// With commas between them; empty for the local one.
  std::string clusters_;
};

/// "partition=short" as sbatch's "--partition=short"; none for an option that is as good as given. Throws InputError
/// for one that a sweep cannot work with.
std::optional<std::string> sbatch_option(const std::string& given);

// What Slurm's states, reasons and errors mean for a sweep.

enum class JobOutlook {
  kUnderWay,
  /// It may start later, but waits for more than its turn: a partition that is down, or a limit on a group.
  kDelayed,
  kDead,
  /// By Slurm, as after a failed prolog. Another node may do better.
  kHeldAfterFailure,
  kHeldByUser,
  kHeldByAdmin,
  /// It asks for what it cannot have.
  kNeverStarts,
};

/// From squeue's %T and %r.
JobOutlook outlook_of(std::string_view state, std::string_view reason);

enum class SubmitError {
  /// A limit on the number of jobs. Nothing was queued.
  kNoRoom,
  /// The controller's answer did not come, though the jobs may be queued.
  kNoContact,
  kOther,
};

/// From what sbatch printed.
SubmitError submit_error_of(std::string_view message);

}  // namespace vp::slurm
