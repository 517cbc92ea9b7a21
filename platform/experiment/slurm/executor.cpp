#include "platform/experiment/slurm/executor.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <deque>
#include <set>
#include <thread>

#include "common/digest.h"
#include "common/input_error.h"
#include "common/text.h"
#include "platform/experiment/slurm/client.h"
#include "platform/experiment/slurm/submitter.h"

namespace vp::slurm {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr auto kFolderInterval = 100ms;
/// The controller serves everybody, so it is asked less and less often.
constexpr auto kLongestQueueInterval = 10'000ms;
/// A network file system may show a file this long after another host wrote it.
constexpr auto kFileSystemLag = 90s;
/// A new job may show InvalidAccount until the backfill scheduler has seen it, by default within 30 s.
constexpr auto kAccountLag = 40s;

Time time_now() { return std::chrono::steady_clock::now(); }

/// One call of the executor.
class Batch {
 public:
  Batch(const std::vector<Task*>& tasks, Progress& progress, const RunStore& store, const Options& options,
        const Client& client, Quota& quota, fs::path folder)
      : tasks_(tasks),
        progress_(progress),
        store_(store),
        options_(options),
        client_(client),
        quota_(quota),
        folder_(std::move(folder)),
        submitter_(client, quota, options, folder_, progress),
        attempts_(tasks.size()) {
    fs::create_directories(folder_ / kOutcomesFolder);
    for (std::size_t task = 0; task < tasks.size(); ++task) waiting_.push_back(task);
  }
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch() {
    std::set<Client::Array> left = arrays();
    left.merge(submitter_.strays());
    if (left.empty() || !cancel(left)) return;
    std::string ids;
    for (const Client::Array& array : left) ids += ' ' + array.id;
    progress_.notice("cancelled the Slurm jobs" + ids);
  }

  void run(const StopSignals& signals) {
    while (!waiting_.empty() || !submitted_.empty()) {
      signals.check();
      if (submit_array()) continue;
      std::this_thread::sleep_for(kFolderInterval);
      // The queue is read first: a job that it shows as ended has written its outcome by then, or never will.
      const bool asks = !submitted_.empty() && time_now() >= next_query_;
      const std::optional<Client::Statuses> statuses = asks ? query() : std::nullopt;
      collect_outcomes();
      if (statuses) review(*statuses);
      progress_.running(std::ranges::count_if(submitted_, [](const auto& entry) { return entry.second.is_running; }));
    }
  }

 private:
  struct Submitted {
    std::size_t task = 0;
    Client::Array array{};
    std::size_t index = 0;
    Time since = time_now();
    bool is_running = false;
    bool was_absent = false;
    std::optional<Time> completed{};

    std::string id() const { return fmt::format("{}_{}", array.id, index); }
  };

  /// Why a job will give no outcome.
  struct Loss {
    std::string how{};
    bool is_still_queued = false;
    bool may_retry = true;
  };

  std::set<Client::Array> arrays() const {
    std::set<Client::Array> all;
    for (const auto& [number, job] : submitted_) all.insert(job.array);
    return all;
  }

  bool cancel(const std::set<Client::Array>& jobs) const {
    const std::vector<std::string> failed = client_.cancel(jobs);
    for (const std::string& command : failed) progress_.notice("Slurm did not cancel; run: " + command);
    return failed.empty();
  }

  bool submit_array() {
    const std::optional<Submitter::Accepted> accepted = submitter_.advance(
        waiting_.size(), {submitted_.size(), arrays().size()}, [this](std::size_t index, const fs::path& file) {
          write_task(file, *tasks_[waiting_[index]], store_, options_.timeout_seconds);
        });
    if (!accepted) return false;
    for (std::size_t index = 0; index < accepted->size; ++index) {
      submitted_[accepted->first + index] = {waiting_.front(), accepted->array, index};
      waiting_.pop_front();
    }
    queue_interval_ = kFolderInterval;
    next_query_ = time_now();
    silent_since_.reset();
    return true;
  }

  std::optional<Client::Statuses> query() {
    std::optional<Client::Statuses> statuses = client_.statuses(arrays());
    queue_interval_ = std::min(queue_interval_ * 3 / 2, kLongestQueueInterval);
    next_query_ = time_now() + queue_interval_;
    if (statuses) silent_since_.reset();
    if (!statuses && !silent_since_) {
      silent_since_ = time_now();
      progress_.notice("squeue fails; the jobs may still be running, so the sweep goes on");
    }
    if (!statuses && time_now() - *silent_since_ > kLongestOutage) fail_for_outage();
    return statuses;
  }

  void collect_outcomes() {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / kOutcomesFolder)) {
      const std::string name = entry.path().filename();
      std::size_t number = SIZE_MAX;
      std::from_chars(name.data(), name.data() + name.size(), number);
      if (!submitted_.contains(number)) continue;
      settle(number, read_outcome(entry.path()).value_or(JobOutcome{.fault = "its Slurm job left a damaged outcome"}));
      fs::remove(entry.path());
    }
  }

  void review(const Client::Statuses& statuses) {
    std::map<std::size_t, Loss> lost;
    std::set<Client::Array> held;
    for (auto& [number, job] : submitted_) {
      const auto found = statuses.find({job.array, job.index});
      const std::optional<Loss> loss = loss_of(job, found == statuses.end() ? Client::Status() : found->second);
      if (!loss) continue;
      lost[number] = *loss;
      if (loss->is_still_queued) held.insert({job.array.cluster, job.id()});
    }
    cancel(held);
    for (const auto& [number, loss] : lost) {
      constexpr std::size_t kLongestLog = 300;
      const std::string log(trim(printable(read_bytes(submitter_.task_file(number) += ".log"), kLongestLog)));
      const std::string fault =
          fmt::format("its Slurm job {} {}{}", submitted_.at(number).id(), loss.how, log.empty() ? "" : ": " + log);
      settle(number, {.fault = fault}, loss.may_retry);
    }
  }

  /// Takes note of the job's status, which is empty if Slurm does not know the job.
  std::optional<Loss> loss_of(Submitted& job, const Client::Status& status) {
    const auto& [state, reason] = status;
    job.is_running = state == "RUNNING";
    if (state == "COMPLETED" && !job.completed) job.completed = time_now();
    const bool is_gone = std::exchange(job.was_absent, state.empty()) && state.empty();
    if (job.completed ? time_now() - *job.completed > kFileSystemLag : is_gone) return Loss{"left no outcome"};

    const JobOutlook outlook = outlook_of(state, reason);
    if (outlook == JobOutlook::kUnderWay) return std::nullopt;
    if (outlook == JobOutlook::kDead) return Loss{"ended as " + state};
    if (outlook == JobOutlook::kNeverStarts) {
      if (reason == "InvalidAccount" && time_now() - job.since < kAccountLag) return std::nullopt;
      throw InputError(fmt::format("Slurm will never start the job {}: {}", job.id(), reason),
                       {.notes = {"'man squeue' explains the reason"},
                        .hint = "change what the jobs ask for with --slurm NAME=VALUE, and repeat the sweep"});
    }
    const bool is_as_asked = outlook == JobOutlook::kHeldByUser && std::ranges::count(options_.sbatch, "--hold") != 0;
    if (outlook == JobOutlook::kDelayed || is_as_asked) {
      if (delays_.insert(reason).second) progress_.notice("jobs are waiting, and Slurm's reason is: " + reason);
      return std::nullopt;
    }
    // A new job would get round a hold that a person has put on this one.
    return Loss{fmt::format("was held ({})", state == "PENDING" ? reason : state), true,
                outlook == JobOutlook::kHeldAfterFailure};
  }

  void settle(std::size_t number, const JobOutcome& outcome, bool may_retry = true) {
    const std::size_t task = submitted_.extract(number).mapped().task;
    quota_.note_job_ended();
    std::error_code ignored;
    fs::remove(submitter_.task_file(number), ignored);
    fs::remove(submitter_.task_file(number) += ".log", ignored);
    Task& run = *tasks_[task];
    run.settle(outcome);
    if (run.result) store_.put(run, *run.result);  // The node may not reach the store.
    // A crash may be the node's fault.
    if (run.result || run.timed_out || !may_retry || ++attempts_[task] > options_.retries) return progress_.ended(run);
    constexpr std::size_t kMostNotices = 5;
    if (++retried_ <= kMostNotices) progress_.notice("a run is submitted again, since " + outcome.fault);
    waiting_.push_back(task);
  }

  const std::vector<Task*>& tasks_;
  Progress& progress_;
  const RunStore& store_;
  const Options& options_;
  const Client& client_;
  Quota& quota_;
  fs::path folder_;
  Submitter submitter_;
  std::deque<std::size_t> waiting_;
  /// By the number of the task's file, which is new for each attempt.
  std::map<std::size_t, Submitted> submitted_;
  std::vector<std::size_t> attempts_;
  std::size_t retried_ = 0;
  /// The reasons for waiting that the user has been told.
  std::set<std::string> delays_;
  std::chrono::milliseconds queue_interval_ = kFolderInterval;
  Time next_query_;
  std::optional<Time> silent_since_;
};

}  // namespace

Executor executor(const RunStore& store, Options options, const StopSignals& signals) {
  // The quota outlasts a round of a search, as the records of its jobs do.
  return [&, options = std::move(options), quota = std::optional<Quota>(), round = 0](const std::vector<Task*>& tasks,
                                                                                      Progress& progress) mutable {
    const Client client(options.sbatch);
    if (!quota) quota.emplace(client.limits(), options);
    const fs::path folder = options.folder / fmt::format("slurm-{}", round++);
    Batch(tasks, progress, store, options, client, *quota, folder).run(signals);
  };
}

}  // namespace vp::slurm
