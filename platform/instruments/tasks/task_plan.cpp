#include "platform/instruments/tasks/task_plan.h"

#include <fmt/core.h>

#include <cstddef>
#include <cstring>
#include <map>
#include <utility>

#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"
#include "firmware/sdk/include/vp/task.h"
#include "platform/instruments/tasks/task_keys.h"

namespace vp {
namespace {

constexpr std::string_view kTaskSymbol = "vp_task_";

Cycle declared_deadline(const Image& image, Address task) {
  Cycle deadline = 0;
  for (const Image::Segment& segment : image.segments) {
    const Address offset = task + offsetof(VpTask, deadline) - segment.run_address();
    if (offset < segment.bytes.size() && sizeof deadline <= segment.bytes.size() - offset)
      std::memcpy(&deadline, &segment.bytes[offset], sizeof deadline);
  }
  return deadline;
}

class TaskPlanner {
 public:
  TaskPlanner(const RunPlan& plan, std::vector<std::string>& notices) : plan_(plan), notices_(notices) {}

  TasksPlan plan() {
    for (const Image& image : plan_.images) add_declared(image);
    for (const auto& [name, config] : plan_.config.part<TasksConfig>().tasks) add_configured(name, config);
    TasksPlan planned;
    for (auto& [name, task] : tasks_) {
      if (static_cast<std::int64_t>(task.deadline) <= 0) {
        throw InputError(fmt::format("the task {} has no deadline above 0", in_quotes(name)),
                         {.where = owners_.at(name),
                          .hint = fmt::format("give VP_TASK one in cycles, or set tasks.{}.deadline", name)});
      }
      planned.tasks.push_back(std::move(task));
    }
    return planned;
  }

 private:
  void add_declared(const Image& image) {
    for (const auto& [name, symbol] : image.named(kTaskSymbol)) {
      if (symbol.size != sizeof(VpTask) || image.code_labels.contains(symbol.address)) continue;
      if (const auto [owner, is_new] = owners_.try_emplace(name, image.name); !is_new) {
        throw InputError(fmt::format("the programs of two cores declare the task {}", in_quotes(name)),
                         {.where = image.name,
                          .notes = {"the other is " + owner->second},
                          .hint = "results go by a task's name, so give each VP_TASK its own"});
      }
      tasks_[name] = {name, declared_deadline(image, symbol.address),
                      image.physical_addresses(symbol.address + offsetof(VpTask, mark))};
    }
  }

  void add_configured(const std::string& name, const TaskConfig& config) {
    const bool names_jobs = !config.end.empty() || !config.function.empty();
    const bool times_releases = config.period != 0 || !config.start.empty() || config.offset != 0 || config.jobs != 0;
    const unsigned core = config.core == TaskConfig::kOnVictim ? plan_.config.victim() : config.core;
    if (owners_.contains(name)) {
      if (names_jobs || times_releases) {
        throw InputError(
            fmt::format("the program marks the jobs of the task {}, which keys describe too", name),
            {.where = owners_.at(name),
             .hint = fmt::format("set only tasks.{}.deadline, or give one of the two another name", name)});
      }
      if (config.deadline != 0) tasks_.at(name).deadline = config.deadline;
    } else if (!plan_.starts[core]) {
      notices_.push_back(fmt::format("the task {} is left out of each run in which core {} is idle", name, core));
    } else if (!names_jobs && !times_releases) {
      fail_undeclared(name);
    } else {
      tasks_[name] = {name, config.deadline != 0 ? config.deadline : config.period, {}, periodic(name, config, core)};
    }
  }

  [[noreturn]] void fail_undeclared(const std::string& name) const {
    std::vector<std::string> declared;
    for (const auto& [other, owner] : owners_) declared.push_back(other);
    const std::string guess = did_you_mean(name, declared);
    throw InputError(
        fmt::format("no program declares the task {}", in_quotes(name)),
        {.notes = {fmt::format("if its core is idle in some runs, name that with tasks.{}.core", name)},
         .hint = guess.empty() ? fmt::format("declare it with VP_TASK, or set tasks.{0}.period and tasks.{0}.end", name)
                               : guess});
  }

  PeriodicJobs periodic(const std::string& name, const TaskConfig& config, unsigned core) {
    const std::string group = fmt::format("{}{}.", kTaskPrefix, name);
    if (config.period == 0) {
      throw InputError(fmt::format("the task {} has no period", name),
                       {.hint = fmt::format("set {}period, in cycles", group)});
    }
    if (config.end.empty() == config.function.empty()) {
      throw InputError(
          fmt::format("the task {} needs exactly one of {}end and {}function", name, group, group),
          {.hint = "a job ends at the function or label that 'end' names, or when that of 'function' returns"});
    }
    const Image& program = plan_.images[plan_.programs[core]];
    const bool ends_on_return = config.end.empty();
    const PeriodicJobs jobs{
        .core = core,
        .period = config.period,
        .start = find_landmark(program, config.start, group + "start").value_or(Landmark{program.entry, program.entry}),
        .offset = config.offset,
        .count = config.jobs,
        .end = ends_on_return ? *find_landmark(program, config.function, group + "function")
                              : *find_landmark(program, config.end, group + "end"),
        .ends_on_return = ends_on_return};
    for (const auto& [other, task] : tasks_) {
      if (!task.periodic || task.periodic->core != core || task.periodic->end.linked != jobs.end.linked) continue;
      throw InputError(fmt::format("the jobs of the tasks {} and {} end at the same symbol", other, name),
                       {.where = program.name, .hint = "name for each a function or label that only it reaches"});
    }
    if (config.start.empty() && config.offset == 0) {
      notices_.push_back(fmt::format(
          "without {}start, releases count from the program's first instruction, so its start-up is in every response",
          group));
    }
    return jobs;
  }

  const RunPlan& plan_;
  std::vector<std::string>& notices_;
  std::map<std::string, PlannedTask> tasks_;
  /// The program that declares each, if one does.
  std::map<std::string, std::string> owners_;
};

}  // namespace

TasksPlan plan_tasks(const RunPlan& plan, std::vector<std::string>& notices) {
  return TaskPlanner(plan, notices).plan();
}

}  // namespace vp
