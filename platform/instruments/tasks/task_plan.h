#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "platform/sim/run_plan.h"

namespace vp {

/// How to tell the jobs of a program that marks none.
struct PeriodicJobs {
  unsigned core = 0;
  Cycle period = 0;
  /// The first is released `offset` cycles after this instruction first commits.
  Landmark start{};
  Cycle offset = 0;
  /// 0 for releases without end.
  std::uint64_t count = 0;
  Landmark end{};
  /// `end` is a function's entry, and the job ends when that returns.
  bool ends_on_return = false;
};

struct PlannedTask {
  std::string name;
  Cycle deadline = 0;
  /// Where the stores of vp/task.h arrive, unless it is periodic.
  std::vector<Address> mark_addresses{};
  std::optional<PeriodicJobs> periodic{};
};

struct TasksPlan {
  /// In the order of their names.
  std::vector<PlannedTask> tasks;
};

/// Those that the programs declare, and those that keys describe. Throws InputError.
TasksPlan plan_tasks(const RunPlan& plan, std::vector<std::string>& notices);

}  // namespace vp
