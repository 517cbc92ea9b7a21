#include "platform/cli/simulate_runs.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "common/digest.h"
#include "common/job_pool.h"
#include "platform/cli/console_relay.h"
#include "platform/cli/earlier_runs.h"
#include "platform/cli/progress.h"
#include "platform/report/results_json.h"
#include "platform/scenario/fidelity.h"
#include "platform/scenario/run_digest.h"

namespace vp {
namespace {

Progress::Time now() { return std::chrono::steady_clock::now(); }

// A long run that started last would keep one processor busy while the others wait.
std::vector<std::size_t> likely_longest_first(const std::vector<ResolvedRun>& runs) {
  const auto busy_cores = [&runs](std::size_t run) {
    const auto& cores = runs[run].config.cores;
    return std::count_if(cores.begin(), cores.end(),
                         [](const CoreConfig& core) { return core.program != kIdleProgram; });
  };
  std::vector<std::size_t> order(runs.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return busy_cores(a) > busy_cores(b); });
  return order;
}

void replay_console(const std::filesystem::path& file, const std::string& label, std::ostream& out) {
  ConsoleRelay relay(label);
  out << relay.pass(read_bytes(file));
  out << relay.finish() << std::flush;
}

// A message may name a source line, and so is out of date when only a comment has changed.
std::string with_sources(const std::string& digest, const RunResult& result, const PreparedRun& prepared) {
  return result.diagnosis.empty() && result.warnings.empty() ? digest : digest + prepared.source_digest;
}

class RunWatcher : public JobObserver {
 public:
  /// `names` is in the order of the jobs.
  RunWatcher(std::vector<std::string> names, bool labelled, bool quiet, const Context& context)
      : names_(std::move(names)), out_(context.out), err_(context.err) {
    for (const std::string& name : names_) consoles_.emplace_back(labelled ? name : "");
    if (!quiet) progress_.emplace(context.err, context.terminal_columns, names_.size(), now());
  }

  const RunOutcomes& outcomes() const { return outcomes_; }
  void advise_fast() {
    if (progress_) progress_->advise_fast(now());
  }

  void started(std::size_t job) override {
    if (progress_) progress_->started(names_[job], now());
  }

  void console(std::size_t job, std::string_view bytes) override { print(consoles_[job].pass(bytes)); }

  void progress(std::size_t job, Cycle cycle) override {
    reached_[job] = cycle;
    if (!warnings_.empty() && now() >= start_ + kQuietStart) print_problem("");
    if (progress_) progress_->advanced(names_[job], cycle, now());
  }

  void activity(std::size_t job, std::string_view text) override {
    if (progress_) progress_->set_activity(names_[job], text);
  }

  void warning(std::size_t job, std::string_view text) override {
    warnings_ += fmt::format("vp: warning: run '{}': {}\n", names_[job], text);
  }

  void interrupted(std::size_t job, std::string_view state) override {
    print(consoles_[job].finish());
    // The terminal has echoed ^C.
    print_problem(fmt::format("\nvp: run '{}': {}\n", names_[job], state));
  }

  void ended(std::size_t job, const JobOutcome& outcome) override {
    print(consoles_[job].finish());
    const std::string& name = names_[job];
    if (outcome.result) {
      const RunResult& result = outcomes_.results[name] = decode_result(*outcome.result);
      if (progress_) progress_->ended(name, to_string(result.status), result.cycles, now());
    } else {
      outcomes_.faults[name] = outcome.fault;
      if (progress_) progress_->ended(name, "broke off", reached_[job], now());
    }
  }

 private:
  /// Warnings are listed after the summary, so a command that is over at once need not print them twice.
  static constexpr std::chrono::milliseconds kQuietStart{500};

  /// After the warnings that are still to be shown.
  void print_problem(const std::string& text) {
    if (progress_) progress_->make_way(false);
    err_ << std::exchange(warnings_, {}) + text << std::flush;
  }

  void print(const std::string& text) {
    if (text.empty()) return;
    if (progress_) progress_->make_way(text.back() != '\n');
    out_ << text << std::flush;
  }

  std::vector<std::string> names_;
  std::ostream& out_;
  std::ostream& err_;
  Progress::Time start_ = now();
  std::string warnings_;
  std::vector<ConsoleRelay> consoles_;
  std::optional<Progress> progress_;
  std::map<std::size_t, Cycle> reached_;
  RunOutcomes outcomes_;
};

}  // namespace

RunOutcomes simulate_runs(const std::vector<ResolvedRun>& runs, const std::vector<PreparedRun>& prepared,
                          const OutputFolder& folder, const RunOptions& options, const Context& context,
                          const StopSignals& signals) {
  RunOutcomes reused;
  std::map<std::string, EarlierRun> memories;
  std::vector<std::string> names;
  std::vector<Job> jobs;
  const bool labelled = runs.size() > 1;
  for (const std::size_t run : likely_longest_first(runs)) {
    const std::string& name = runs[run].name;
    EarlierRun& memory = memories[name];
    memory.digest = digest_of(runs[run].config, prepared.at(run));
    memory.fidelity = fidelity_of(runs[run].config);
    const std::optional<EarlierRun> earlier = read_earlier_run(folder, name);
    if (earlier) {
      reused.earlier[name] = earlier->result;
      reused.earlier_fidelity[name] = earlier->fidelity;
    }
    const bool may_reuse = !options.no_cache && !runs[run].config.debug.has_debugger();
    if (may_reuse && earlier && earlier->digest == with_sources(memory.digest, earlier->result, prepared.at(run)) &&
        folder.stage_again(name)) {
      (reused.results[name] = earlier->result).reused = true;
      replay_console(folder.staging_folder(name) / "console.txt", labelled ? name : "", context.out);
      continue;
    }
    names.push_back(name);
    jobs.emplace_back([&, run](const JobChannel& channel) {
      return encode_result(context.simulator.simulate(prepared.at(run), folder.staging_folder(runs[run].name),
                                                      {.console = channel.console,
                                                       .progress = channel.progress,
                                                       .interrupted = channel.interrupted,
                                                       .activity = channel.activity,
                                                       .warning = channel.warning}));
    });
  }
  RunWatcher watcher(std::move(names), labelled, options.quiet, context);
  const auto only_wants_figures = [](const ResolvedRun& run) {
    return !run.config.debug.has_debugger() && !run.config.debug.wave;
  };
  const auto has_rtl = [](const ResolvedRun& run) { return !blocks_of(run.config, Fidelity::kRtl).empty(); };
  if (!options.both_fidelities && std::ranges::all_of(runs, only_wants_figures) && std::ranges::any_of(runs, has_rtl))
    watcher.advise_fast();
  run_jobs(jobs, options.jobs, watcher, signals);

  RunOutcomes outcomes = watcher.outcomes();
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const auto result = outcomes.results.find(runs[run].name);
    if (result == outcomes.results.end()) continue;
    EarlierRun& memory = memories.at(result->first);
    memory.result = result->second;
    memory.digest = with_sources(memory.digest, memory.result, prepared.at(run));
    remember_run(folder, result->first, memory);
  }
  outcomes.results.merge(reused.results);
  outcomes.earlier = std::move(reused.earlier);
  outcomes.earlier_fidelity = std::move(reused.earlier_fidelity);
  return outcomes;
}

}  // namespace vp
