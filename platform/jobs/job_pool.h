#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/bus/cycle.h"
#include "platform/jobs/stop_signals.h"

namespace vp {

/// How a job, in its child process, reports to the parent while it works.
struct JobChannel {
  std::function<void(std::string_view)> console;
  std::function<void(Cycle)> progress;
};

/// Runs in a child process. What it returns reaches the parent; what it prints goes to standard error.
using Job = std::function<std::string(const JobChannel&)>;

struct JobOutcome {
  /// Empty if the job threw or its process died.
  std::optional<std::string> result{};
  /// Why there is no result.
  std::string fault{};
};

/// Called in the parent, with the job's index.
class JobObserver {
 public:
  virtual ~JobObserver() = default;
  virtual void started(std::size_t job) = 0;
  virtual void console(std::size_t job, std::string_view bytes) = 0;
  virtual void progress(std::size_t job, Cycle cycle) = 0;
  virtual void ended(std::size_t job, const JobOutcome& outcome) = 0;
};

/// Runs each job in a forked child, in the given order and at most `max_parallel` at once. A job that crashes fails
/// alone. Throws Interrupted on a stop signal. No child outlives the call, or the process.
void run_jobs(const std::vector<Job>& jobs, std::size_t max_parallel, JobObserver& observer,
              const StopSignals& signals);

/// The processor cores on which this process may run.
std::size_t available_cores();

}  // namespace vp
