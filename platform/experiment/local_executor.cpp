#include <stdexcept>

#include "common/text.h"
#include "platform/experiment/executor.h"
#include "platform/experiment/progress.h"
#include "platform/experiment/run_store.h"

namespace vp {
namespace {

// The store keeps no console, and a guest that fails often says why.
RunResult with_last_words(RunResult result, std::string_view console) {
  constexpr std::size_t kWidest = 200;
  console = trim(console.substr(0, console.find_last_not_of("\r\n") + 1));
  if (result.status == RunStatus::kFinished || console.empty()) return result;
  result.diagnosis.push_back("its last output: " + printable(console.substr(console.rfind('\n') + 1), kWidest));
  return result;
}

RunResult simulate_task(const Task& task, const Simulator& simulator, const RunStore& store,
                        const std::filesystem::path& folder, const JobChannel& channel) {
  constexpr std::size_t kConsoleKept = 1024;
  // Another sweep may have got here first.
  if (std::optional<RunResult> known = store.find(task)) return *known;
  const PreparedRun prepared = task.prepare(task.config);
  if (digest_of(task.config, prepared) != task.digest) {
    throw std::runtime_error("vp or one of the programs is no longer what it was when the sweep began");
  }
  std::filesystem::create_directory(folder);
  std::string tail;
  const auto console = [&](std::string_view bytes) {
    channel.console(bytes);
    tail += bytes;
    if (tail.size() > kConsoleKept) tail.erase(0, tail.size() - kConsoleKept);
  };
  const RunResult result = simulator.simulate(prepared, folder,
                                              {.console = console,
                                               .progress = channel.progress,
                                               .interrupted = channel.interrupted,
                                               .activity = channel.activity,
                                               .warning = channel.warning});
  const RunResult stored = with_last_words(result, tail);
  store.put_outputs(task, stored, folder);
  store.put(task, stored);
  return task.folder.empty() ? stored : result;
}

class TaskObserver : public JobObserver {
 public:
  TaskObserver(const std::vector<Task*>& tasks, Progress& progress, const std::filesystem::path& scratch)
      : tasks_(tasks), progress_(progress), scratch_(scratch) {}

  std::filesystem::path folder(const Task& task) const {
    return task.folder.empty() ? scratch_ / task.digest : task.folder;
  }

  void started(std::size_t job) override {
    progress_.started(*tasks_[job]);
    progress_.running(++running_);
  }
  void progress(std::size_t job, Cycle cycle) override {
    progress_.advanced(*tasks_[job], cycle);
    progress_.running(running_);
  }
  void console(std::size_t job, std::string_view bytes) override { progress_.console(*tasks_[job], bytes); }
  void activity(std::size_t job, std::string_view text) override { progress_.activity(*tasks_[job], text); }
  void warning(std::size_t job, std::string_view text) override { progress_.warning(*tasks_[job], text); }
  void interrupted(std::size_t job, std::string_view state) override { progress_.interrupted(*tasks_[job], state); }
  void ended(std::size_t job, const JobOutcome& outcome) override {
    Task& task = *tasks_[job];
    std::error_code ignored;
    if (task.folder.empty()) std::filesystem::remove_all(folder(task), ignored);
    --running_;
    task.settle(outcome);
    progress_.ended(task);
  }

 private:
  const std::vector<Task*>& tasks_;
  Progress& progress_;
  const std::filesystem::path& scratch_;
  std::size_t running_ = 0;
};

}  // namespace

Executor local_executor(const Simulator& simulator, const RunStore& store, LocalOptions options,
                        const StopSignals& signals) {
  return [&, options = std::move(options)](const std::vector<Task*>& tasks, Progress& progress) {
    TaskObserver observer(tasks, progress, options.scratch);
    std::vector<Job> jobs;
    jobs.reserve(tasks.size());
    for (const Task* task : tasks) {
      jobs.emplace_back([&, task](const JobChannel& channel) {
        return encode_result(simulate_task(*task, simulator, store, observer.folder(*task), channel));
      });
    }
    run_jobs(jobs, options.jobs, observer, signals, options.timeout_seconds);
  };
}

}  // namespace vp
