#include "platform/experiment/sweep/local_executor.h"

#include <stdexcept>

#include "common/text.h"
#include "platform/report/results_json.h"
#include "platform/scenario/run_digest.h"

namespace vp::sweep {
namespace {

// A sweep keeps no console, and a guest that fails often says why.
void add_last_words(std::string_view console, RunResult& result) {
  constexpr std::size_t kWidest = 200;
  console = trim(console.substr(0, console.find_last_not_of("\r\n") + 1));
  if (result.status == RunStatus::kFinished || console.empty()) return;
  result.diagnosis.push_back("its last output: " + printable(console.substr(console.rfind('\n') + 1), kWidest));
}

std::string simulate_task(const Task& task, const Engine& engine, const RunCache& cache,
                          const std::filesystem::path& folder, const JobChannel& channel) {
  constexpr std::size_t kConsoleKept = 1024;
  // Another sweep may have got here first.
  if (std::optional<std::string> known = cache.find(task)) return *known;
  const PreparedRun prepared = engine.prepare(task.config);
  if (digest_of(task.config, prepared) != task.digest) {
    throw std::runtime_error("vp or one of the programs is no longer what it was when the sweep began");
  }
  std::filesystem::create_directory(folder);
  std::string console;
  const auto keep_tail = [&console](std::string_view bytes) {
    console += bytes;
    if (console.size() > kConsoleKept) console.erase(0, console.size() - kConsoleKept);
  };
  RunResult result = engine.simulate(
      prepared, folder, {.console = keep_tail, .progress = channel.progress, .interrupted = channel.interrupted});
  add_last_words(console, result);
  std::string encoded = encode_result(result);
  cache.store(task, encoded);
  return encoded;
}

class TaskWatcher : public JobObserver {
 public:
  TaskWatcher(const TaskListener& listener, const std::filesystem::path& scratch)
      : listener_(listener), scratch_(scratch) {}

  std::filesystem::path folder(std::size_t job) const { return scratch_ / ("run-" + std::to_string(job)); }

  void started(std::size_t /*job*/) override { listener_.running(++running_); }
  void progress(std::size_t /*job*/, Cycle /*cycle*/) override { listener_.running(running_); }
  void ended(std::size_t job, const JobOutcome& outcome) override {
    std::error_code ignored;
    std::filesystem::remove_all(folder(job), ignored);
    --running_;
    listener_.ended(job, outcome);
  }
  void console(std::size_t /*job*/, std::string_view /*bytes*/) override {}
  void activity(std::size_t /*job*/, std::string_view /*text*/) override {}
  void warning(std::size_t /*job*/, std::string_view /*text*/) override {}
  void interrupted(std::size_t /*job*/, std::string_view /*state*/) override {}

 private:
  const TaskListener& listener_;
  const std::filesystem::path& scratch_;
  std::size_t running_ = 0;
};

}  // namespace

Executor local_executor(const Engine& engine, const RunCache& cache, LocalOptions options, const StopSignals& signals) {
  return [&, options = std::move(options)](const std::vector<const Task*>& tasks, const TaskListener& listener) {
    TaskWatcher watcher(listener, options.scratch);
    std::vector<Job> jobs;
    jobs.reserve(tasks.size());
    for (std::size_t index = 0; index < tasks.size(); ++index) {
      jobs.emplace_back([&, index](const JobChannel& channel) {
        return simulate_task(*tasks[index], engine, cache, watcher.folder(index), channel);
      });
    }
    run_jobs(jobs, options.jobs, watcher, signals, options.timeout_seconds);
  };
}

}  // namespace vp::sweep
