#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/job_pool.h"
#include "platform/sim/run.h"

namespace vp::sweep {

/// A run to simulate.
struct Task {
  RunConfig config{};
  /// Of all that decides its result, and of the ELF files, whose lines its messages may name.
  std::string digest{};
  std::string source_digest{};
};

/// The functions of run.h, or a test's own.
struct Engine {
  Preparer prepare;
  std::function<decltype(vp::simulate)> simulate;
};

struct TaskListener {
  /// With the task's index. A result is that of encode_result().
  std::function<void(std::size_t, const JobOutcome&)> ended;
  /// Several times a second, with the number of tasks that are being simulated.
  std::function<void(std::size_t)> running;
  std::function<void(const std::string&)> notice;
};

/// Gives each task one outcome, and keeps the results in the cache as they come. Throws Interrupted.
using Executor = std::function<void(const std::vector<const Task*>&, const TaskListener&)>;

}  // namespace vp::sweep
