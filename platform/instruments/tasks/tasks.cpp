// Times the jobs of real-time tasks against their deadlines.

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "common/csv.h"
#include "common/input_error.h"
#include "common/output_file.h"
#include "common/text.h"
#include "firmware/sdk/include/vp/task.h"
#include "platform/instruments/tasks/job_watch.h"
#include "platform/instruments/tasks/task_jobs.h"
#include "platform/instruments/tasks/task_keys.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

constexpr const char* kJobsFile = "task_jobs.csv";

class Tasks final : public Instrument {
 public:
  explicit Tasks(Simulation& run) : run_(run) {
    // More than one cycle can bring.
    marks_.reserve(4 * (run.soc.cores() + plan_.tasks.size()));
    for (const PlannedTask& task : plan_.tasks) jobs_.emplace_back(task.deadline);
    for (unsigned hart = 0; hart < run.soc.cores(); ++hart)
      run.soc.core(hart).tile.add_observer(watches_.emplace_back(run.soc.clock, plan_, hart, marks_));
    log_.write("task,core,release,completion,response,missed\n");
  }

  void start() override {
    for (unsigned hart = 0; hart < watches_.size(); ++hart) watches_[hart].start_with(run_.registers(hart));
  }

  void serve() override {
    // So that the order in which the cores tick does not matter.
    std::ranges::sort(marks_, {}, [](const JobMark& mark) { return std::tuple(mark.kind, mark.hart, mark.task); });
    for (const JobMark& mark : marks_) follow(mark);
    if (!marks_.empty()) begun_ = marks_.front().task;
    marks_.clear();
  }

  std::optional<Ending> verdict() const override { return fault_; }

  void measure(RunResult& result) override {
    log_.close();
    Json tasks = Json::object();
    Json all_missed = 0U;
    for (std::size_t index = 0; index < jobs_.size(); ++index) {
      const PlannedTask& task = plan_.tasks[index];
      const Json& figures = tasks[task.name] = jobs_[index].figures(result.cycles);
      if (const Json& missed = figures.at(kMissedDeadlines); missed.is_null()) {
        all_missed = nullptr;
      } else if (!all_missed.is_null()) {
        all_missed = all_missed.get<std::uint64_t>() + missed.get<std::uint64_t>();
      }
      const std::uint64_t overdue = jobs_[index].overdue(result.cycles);
      if (jobs_[index].completed() == 0) {
        result.warnings.push_back(why_no_job(task, figures.at("jobs") != 0));
      } else if (task.periodic && task.periodic->count == 0 && overdue != 0) {
        result.warnings.push_back(
            fmt::format("the task {} missed with {} that never completed; if the program stops that task after "
                        "some number of jobs, set tasks.{}.jobs",
                        in_quotes(task.name), counted(overdue, "job"), task.name));
      }
    }
    result.stats.set(kMissedDeadlines, all_missed);
    result.stats.set("tasks", std::move(tasks));
  }

  void serialize(Archive& /*archive*/) override {
    if (begun_) {
      throw InputError(fmt::format("the jobs of the task {} have begun, and their releases cannot be saved",
                                   in_quotes(plan_.tasks[*begun_].name)),
                       {.hint = "save before the first job is released"});
    }
  }

 private:
  void follow(const JobMark& mark) {
    TaskJobs& jobs = jobs_[mark.task];
    const std::optional<PeriodicJobs>& periodic = plan_.tasks[mark.task].periodic;
    switch (mark.kind) {
      case JobMark::Kind::kStart:
        return jobs.release_every(periodic->period, mark.cycle + periodic->offset, periodic->count);
      case JobMark::Kind::kRelease:
        return release(mark, mark.cycle);
      case JobMark::Kind::kReleaseAt:
        return release(mark, cycle_of(mark.mtime));
      case JobMark::Kind::kSkip:
        return jobs.skip();
      case JobMark::Kind::kComplete:
        return complete(mark);
    }
  }

  /// In which the CLINT's mtime takes this value. The program may have set it. None if that is before the reset.
  std::optional<Cycle> cycle_of(std::uint64_t mtime) {
    constexpr Address kMtime = VP_CLINT_BASE + VP_CLINT_MTIME;
    const std::uint64_t present = std::uint64_t{run_.soc.peek32(kMtime + 4)} << 32 | run_.soc.peek32(kMtime);
    const std::int64_t ahead = static_cast<std::int64_t>((mtime - present) << VP_JOB_KIND_BITS) >> VP_JOB_KIND_BITS;
    const std::int64_t tick = static_cast<std::int64_t>(run_.soc.clock.now() / Clint::kCyclesPerTick) + ahead;
    return tick < 0 ? std::nullopt : std::optional<Cycle>(tick * Clint::kCyclesPerTick);
  }

  void release(const JobMark& mark, std::optional<Cycle> at) {
    if (!at) {
      fail(mark, "released a job before the reset", "give vp_job_release_at a value of the CLINT's mtime");
    } else if (!jobs_[mark.task].release(*at)) {
      fail(mark, fmt::format("has more than {} jobs pending", with_commas(TaskJobs::kMostPending)),
           "call vp_job_complete for each release");
    }
  }

  void complete(const JobMark& mark) {
    TaskJobs& jobs = jobs_[mark.task];
    const PlannedTask& task = plan_.tasks[mark.task];
    const std::optional<Cycle> released = jobs.next_release();
    if (released && *released <= mark.cycle) {
      const bool is_late = jobs.complete(mark.cycle);
      log_.write(fmt::format("{},{},{},{},{},{:d}\n", csv_text(task.name), mark.hart, *released, mark.cycle,
                             mark.cycle - *released, is_late));
    } else if (task.periodic && (jobs.completed() == 0 || !released)) {
      return;  // What comes before the first job or after the last may pass the same symbol.
    } else if (!released) {
      fail(mark, "completed a job that was never released",
           "call vp_job_release or vp_job_release_at once before each vp_job_complete");
    } else {
      fail(mark, fmt::format("completed a job whose release is only at cycle {}", with_commas(*released)),
           task.periodic ? "check its period and its first release, and that a job reaches its end only once"
                         : "vp_job_release_at takes a value of the CLINT's mtime, and not a cycle");
    }
  }

  void fail(const JobMark& mark, const std::string& what, const char* fix) {
    if (fault_) return;
    const std::optional<std::string> place = run_.plan.images[run_.plan.programs[mark.hart]].locate(mark.pc);
    fault_ = {RunStatus::kFailed,
              fmt::format("at cycle {}, on hart {} at {}, the task {} {}; {}", with_commas(mark.cycle), mark.hart,
                          place.value_or(fmt::format("pc {:#x}", mark.pc)), in_quotes(plan_.tasks[mark.task].name),
                          what, fix)};
  }

  static std::string why_no_job(const PlannedTask& task, bool any_released) {
    const char* why = "";
    if (task.periodic) {
      why = any_released ? "; if its core did run one, the compiler may have inlined its end"
                         : "; its core never reached its start, or its offset is too long";
    }
    return fmt::format("the task {} {} no job{}", in_quotes(task.name), any_released ? "completed" : "released", why);
  }

  Simulation& run_;
  const TasksPlan& plan_ = run_.plan.part<TasksPlan>();
  OutputFile log_{run_.folder / kJobsFile};
  std::vector<JobMark> marks_;
  std::deque<JobWatch> watches_;
  std::vector<TaskJobs> jobs_;
  std::optional<Ending> fault_;
  /// A task that has had a mark.
  std::optional<std::size_t> begun_;
};

/// Their paths are from a task.
std::vector<FigureSpec> task_figures() {
  constexpr Worse kHigher = Worse::kHigher;
  return {
      {"deadline", "Cycles from a job's release until it is due", "Deadline", "cycles"},
      {"jobs", "Those that were released or skipped in the whole run", "Jobs"},
      {"unfinished_jobs", "Of those, the ones that were pending when the run ended"},
      {"skipped_jobs", "The calls of `vp_job_skip`"},
      {kMissedDeadlines,
       "Jobs that completed late, were skipped, or were unfinished past their deadline. Null if no job either "
       "completed or missed",
       "Missed", "", kHigher},
      {"least_response", "Cycles from release to completion, of the jobs that completed; null if none did", "Least",
       "response"},
      {"mean_response", "Their mean", "Mean", "response", kHigher},
      {"p99_response", "The time that 99% of them kept", "99%", "response", kHigher},
      {"worst_response", "The longest, or the wait of an unfinished job if that is longer", "Worst", "response",
       kHigher},
  };
}

void prepare_tasks(RunPlan& plan, PreparedRun& run) {
  const TasksPlan& planned = plan.part<TasksPlan>() = plan_tasks(plan, run.notices);
  if (!planned.tasks.empty()) run.figures.emplace_back(kMissedDeadlines);
  for (const PlannedTask& task : planned.tasks) {
    for (const FigureSpec& figure : task_figures())
      run.figures.push_back(fmt::format("{}{}.{}", kTaskPrefix, task.name, figure.path));
  }
}

}  // namespace

void register_tasks(Registry& registry) {
  registry.add_figures({{.path = kMissedDeadlines,
                         .about = "Only with real-time tasks: the sum of theirs, or null if one of those is",
                         .label = "Missed deadlines",
                         .worse = Worse::kHigher,
                         .shown = Shown::kAsHeadline},
                        non_numeric("tasks", "Only with real-time tasks: an object for each, by name")});
  for (FigureSpec figure : task_figures()) {
    figure.shown = figure.path == "worst_response" ? Shown::kAsHeadline : Shown::kWhenMoved;
    figure.path.insert(0, "tasks.*.");
    registry.figures.push_back(figure);
  }
  registry.add_figures(
      {non_numeric("tasks.*.histogram", "Of the response times: up to 64 `counts`, in bins of `bin_cycles` from 0"),
       {"tasks.*.histogram.*"}});
  registry.instruments.push_back({.files = {kJobsFile}, .prepare = prepare_tasks, .attach = [](Simulation& run) {
                                    return run.plan.part<TasksPlan>().tasks.empty() ? nullptr : attach<Tasks>(run);
                                  }});
}

}  // namespace vp
