#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "platform/sim/key.h"

namespace vp {

/// Of the keys `tasks.NAME.*`, and of the figures.
inline constexpr std::string_view kTaskPrefix = "tasks.";
/// The figure of all tasks together.
inline constexpr const char* kMissedDeadlines = "missed_deadlines";
inline constexpr const char* kHowToAddTask = "declare a task with VP_TASK, or set tasks.NAME.period and tasks.NAME.end";

/// What a scenario says of one task. A field that has its default is not set.
struct TaskConfig {
  static constexpr std::uint32_t kOnVictim = VP_MAX_CORES;

  Cycle period = 0;
  Cycle deadline = 0;
  std::string end{};
  std::string function{};
  std::string start{};
  Cycle offset = 0;
  std::uint64_t jobs = 0;
  std::uint32_t core = kOnVictim;
};

struct TasksConfig {
  std::map<std::string, TaskConfig> tasks;
};

/// The keys of the task that `name` begins with, as in "tasks.control"; none unless it does. They are in no table, but
/// made as they are asked for.
const std::vector<Key>& keys_of_task(std::string_view name);

/// Those that the configuration sets.
std::vector<const Key*> task_keys_in(RunConfig& config);

}  // namespace vp
