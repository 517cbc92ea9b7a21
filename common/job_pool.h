#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/stop_signals.h"

namespace vp {

/// How a job, in its child process, reports to the parent while it works.
struct JobChannel {
  std::function<void(std::string_view)> console;
  /// Cheap to call often: the parent gets the first value, the last, and some fifty a second between.
  std::function<void(std::uint64_t)> progress;
  std::function<void(std::string_view)> activity;
  std::function<void(std::string_view)> warning;
  /// Once this is true, the job has a moment in which to throw an exception that describes its state.
  std::function<bool()> interrupted;
};

/// Runs in a child process. What it returns reaches the parent; what it prints goes to standard error.
using Job = std::function<std::string(const JobChannel&)>;

struct JobOutcome {
  /// Empty if the job threw or its process died.
  std::optional<std::string> result{};
  /// Why there is no result.
  std::string fault{};
  bool timed_out = false;
};

/// Called in the parent, with the job's index.
class JobObserver {
 public:
  virtual ~JobObserver() = default;
  virtual void started(std::size_t /*job*/) {}
  virtual void console(std::size_t /*job*/, std::string_view /*bytes*/) {}
  virtual void progress(std::size_t /*job*/, std::uint64_t /*cycle*/) {}
  virtual void activity(std::size_t /*job*/, std::string_view /*text*/) {}
  virtual void warning(std::size_t /*job*/, std::string_view /*text*/) {}
  virtual void ended(std::size_t job, const JobOutcome& outcome) = 0;
  /// In place of ended(), for a job that answered a stop signal in time.
  virtual void interrupted(std::size_t /*job*/, std::string_view /*state*/) {}
};

/// Runs each job in a forked child, in the given order and at most `max_parallel` at once. A job that crashes fails
/// alone, as does one that outlasts `timeout_seconds`, unless that is 0. Throws Interrupted on a stop signal. No child
/// outlives the call, or the process.
void run_jobs(const std::vector<Job>& jobs, std::size_t max_parallel, JobObserver& observer, const StopSignals& signals,
              double timeout_seconds = 0);

/// The processor cores on which this process may run.
std::size_t available_cores();

}  // namespace vp
