#include "platform/sweep/slurm_executor.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <set>
#include <thread>

#include "common/digest.h"
#include "common/text.h"
#include "common/whole_file.h"
#include "platform/sweep/slurm_client.h"
#include "platform/sweep/slurm_task.h"
#include "platform/sweep/sweep.h"

namespace vp::sweep {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Time = std::chrono::steady_clock::time_point;

constexpr auto kFolderInterval = 100ms;
/// The controller serves everybody, so it is asked less and less often.
constexpr auto kLongestQueueInterval = 10'000ms;
constexpr auto kLongestSilence = 15min;
/// A network file system may show a file this long after another host wrote it.
constexpr auto kFileSystemLag = 90s;

constexpr std::array<std::string_view, 8> kDeadStates = {"BOOT_FAIL", "CANCELLED", "DEADLINE", "FAILED",
                                                         "NODE_FAIL", "PREEMPTED", "TIMEOUT",  "OUT_OF_MEMORY"};

// No text of the user's is in the script: paths come as its arguments.
constexpr const char* kJobScript = R"sh(#!/bin/sh
task="$2/$(($3 + SLURM_ARRAY_TASK_ID))"
exec "$1" sweep --task "$task" >"$task.log" 2>&1
)sh";

Time time_now() { return std::chrono::steady_clock::now(); }

/// One call of the executor.
class Campaign {
 public:
  Campaign(const std::vector<const Task*>& tasks, const TaskListener& listener, const RunCache& cache,
           const SlurmOptions& options, fs::path folder)
      : tasks_(tasks),
        listener_(listener),
        cache_(cache),
        options_(options),
        folder_(std::move(folder)),
        slurm_(folder_),
        attempts_(tasks.size()) {
    fs::create_directories(folder_ / kOutcomesFolder);
    write_whole_file(folder_ / "job.sh", kJobScript);
    limits_ = slurm_.limits();
    for (std::size_t task = 0; task < tasks.size(); ++task) waiting_.push_back(task);
  }
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;
  ~Campaign() {
    const std::vector<std::string> left = arrays();
    if (left.empty()) return;
    const std::string ids = fmt::to_string(fmt::join(left, " "));
    listener_.notice(slurm_.cancel(left) ? "cancelled the Slurm jobs " + ids
                                         : "Slurm did not cancel; run: scancel " + ids);
  }

  void run(const StopSignals& signals) {
    while (!waiting_.empty() || !submitted_.empty()) {
      signals.check();
      if (submit_array()) continue;
      std::this_thread::sleep_for(kFolderInterval);
      // The queue is read first: a job that it shows as ended has written its outcome by then, or never will.
      const std::optional<SlurmClient::States> states = time_now() >= next_query_ ? query() : std::nullopt;
      collect_outcomes();
      if (states) find_lost(*states);
      listener_.running(std::ranges::count_if(submitted_, [](const auto& entry) { return entry.second.is_running; }));
    }
  }

 private:
  struct Submitted {
    std::size_t task = 0;
    std::string array{};
    std::size_t index = 0;
    bool is_running = false;
    bool was_absent = false;
    std::optional<Time> completed{};
  };

  std::vector<std::string> arrays() const {
    std::set<std::string> ids;
    for (const auto& [number, job] : submitted_) ids.insert(job.array);
    return {ids.begin(), ids.end()};
  }

  fs::path task_file(std::size_t number) const { return folder_ / std::to_string(number); }

  /// 0 if the next array has to wait.
  std::size_t next_array_size() const {
    const std::size_t our_part = std::max<std::size_t>(limits_.queued_jobs / 2, 1);
    const std::size_t size =
        std::min({waiting_.size(), limits_.array_size, options_.array_size.value_or(our_part), our_part});
    if (size == 0 || submitted_.empty()) return size;
    // Slurm throttles each array by itself, so under --jobs there is only one.
    const bool has_room = !options_.jobs && submitted_.size() + size <= our_part;
    return has_room && (!refused_at_ || arrays().size() < *refused_at_) ? size : 0;
  }

  bool submit_array() {
    const std::size_t size = next_array_size();
    if (size == 0) return false;
    const std::size_t first = next_number_;
    next_number_ += size;
    for (std::size_t index = 0; index < size; ++index) {
      write_task(task_file(first + index), *tasks_[waiting_[index]], cache_, options_.timeout_seconds);
    }
    std::vector<std::string> arguments = {"--parsable", "--job-name=" + options_.job_name, "--output=/dev/null"};
    arguments.push_back(
        fmt::format("--array=0-{}{}", size - 1, options_.jobs ? fmt::format("%{}", *options_.jobs) : ""));
    arguments.insert(arguments.end(), options_.sbatch.begin(), options_.sbatch.end());
    arguments.insert(arguments.end(), {folder_ / "job.sh", options_.program, folder_, std::to_string(first)});
    const SlurmClient::Reply reply = slurm_.submit(arguments);
    if (!reply.succeeded) {
      note_refusal(reply.err);
      return false;
    }
    for (std::size_t index = 0; index < size; ++index) {
      submitted_[first + index] = {waiting_.front(), reply.out, index};
      waiting_.pop_front();
    }
    queue_interval_ = kFolderInterval;
    next_query_ = time_now();
    return true;
  }

  // While others of ours are queued, the likely cause is a limit on one user's jobs.
  void note_refusal(const std::string& reason) {
    if (submitted_.empty()) {
      throw InputError(
          "Slurm refuses the jobs",
          {.notes = {reason},
           .hint = "--slurm NAME=VALUE passes an option to sbatch, and --array-size N submits fewer at once"});
    }
    if (!refused_at_) listener_.notice("Slurm takes no more jobs for now, so the rest will wait: " + reason);
    refused_at_ = arrays().size();
  }

  std::optional<SlurmClient::States> query() {
    std::optional<SlurmClient::States> states = slurm_.states(arrays());
    queue_interval_ = std::min(queue_interval_ * 3 / 2, kLongestQueueInterval);
    next_query_ = time_now() + queue_interval_;
    if (states) silent_since_.reset();
    if (!states && !silent_since_) {
      silent_since_ = time_now();
      listener_.notice("squeue fails; the jobs may still be running, so the sweep goes on");
    }
    if (!states && time_now() - *silent_since_ > kLongestSilence) {
      throw std::system_error(ETIMEDOUT, std::generic_category(),
                              "Slurm has stopped answering; repeat the sweep later");
    }
    return states;
  }

  void collect_outcomes() {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / kOutcomesFolder)) {
      const std::optional<double> number = number_in(entry.path().filename().string());
      if (!number || !submitted_.contains(static_cast<std::size_t>(*number))) continue;
      settle(static_cast<std::size_t>(*number),
             read_outcome(entry.path()).value_or(JobOutcome{.fault = "its Slurm job left a damaged outcome"}));
      fs::remove(entry.path());
    }
  }

  void find_lost(const SlurmClient::States& states) {
    std::map<std::size_t, std::string> lost;
    for (auto& [number, job] : submitted_) {
      const auto found = states.find({job.array, job.index});
      const std::string state = found == states.end() ? "" : found->second;
      job.is_running = state == "RUNNING";
      if (state == "COMPLETED" && !job.completed) job.completed = time_now();
      const bool is_gone = std::exchange(job.was_absent, state.empty()) && state.empty();
      if (job.completed ? time_now() - *job.completed > kFileSystemLag : is_gone) lost[number] = "left no outcome";
      if (std::ranges::count(kDeadStates, state) != 0) lost[number] = "ended as " + state;
    }
    for (const auto& [number, how] : lost) {
      constexpr std::size_t kLongestLog = 300;
      const Submitted& job = submitted_.at(number);
      const std::string log(trim(printable(read_bytes(task_file(number) += ".log"), kLongestLog)));
      settle(number, {.fault = fmt::format("its Slurm job {}_{} {}{}", job.array, job.index, how,
                                           log.empty() ? "" : ": " + log)});
    }
  }

  void settle(std::size_t number, const JobOutcome& outcome) {
    const std::size_t task = submitted_.extract(number).mapped().task;
    std::error_code ignored;
    fs::remove(task_file(number), ignored);
    fs::remove(task_file(number) += ".log", ignored);
    if (outcome.result) cache_.store(*tasks_[task], *outcome.result);  // The node may not reach the cache.
    // A crash may be the node's fault.
    if (outcome.result || outcome.timed_out || ++attempts_[task] > options_.retries)
      return listener_.ended(task, outcome);
    constexpr std::size_t kMostNotices = 5;
    if (++retried_ <= kMostNotices) listener_.notice("a run is submitted again, since " + outcome.fault);
    waiting_.push_back(task);
  }

  const std::vector<const Task*>& tasks_;
  const TaskListener& listener_;
  const RunCache& cache_;
  const SlurmOptions& options_;
  fs::path folder_;
  SlurmClient slurm_;
  SlurmClient::Limits limits_;
  std::deque<std::size_t> waiting_;
  /// By the number of the task's file, which is new for each attempt.
  std::map<std::size_t, Submitted> submitted_;
  std::size_t next_number_ = 0;
  std::vector<std::size_t> attempts_;
  std::size_t retried_ = 0;
  /// How many arrays were queued when sbatch last refused another.
  std::optional<std::size_t> refused_at_;
  std::chrono::milliseconds queue_interval_ = kFolderInterval;
  Time next_query_;
  std::optional<Time> silent_since_;
};

}  // namespace

Executor slurm_executor(const RunCache& cache, SlurmOptions options, const StopSignals& signals) {
  return [&, options = std::move(options), round = 0](const std::vector<const Task*>& tasks,
                                                      const TaskListener& listener) mutable {
    Campaign(tasks, listener, cache, options, options.folder / fmt::format("slurm-{}", round++)).run(signals);
  };
}

}  // namespace vp::sweep
