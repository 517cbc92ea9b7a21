#include "platform/experiment/scenario/scenario_runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/report/verdict_text.h"
#include "common/digest.h"
#include "common/input_error.h"
#include "common/text.h"
#include "platform/experiment/declarations.h"
#include "platform/experiment/executor.h"
#include "platform/experiment/run_store.h"
#include "platform/experiment/scenario/refusal.h"
#include "platform/experiment/scenario/scenario_progress.h"
#include "platform/experiment/validate/validator.h"
#include "platform/instruments/console/raw_terminal.h"
#include "platform/instruments/snapshot/snapshot_file.h"
#include "platform/jobs/output_folder.h"
#include "platform/report/page/report_page.h"
#include "platform/report/report.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

/// In the order in which to start them: a long run that started last would keep one processor busy while others wait.
std::vector<Task> tasks_of(const std::vector<ResolvedRun>& runs, const std::vector<PreparedRun>& prepared,
                           const OutputFolder& folder) {
  std::vector<Task> tasks;
  for (const ResolvedRun& run : runs) {
    const PreparedRun& built = prepared.at(tasks.size());
    tasks.push_back({run.config, digest_of(run.config, built), built.source_digest,
                     [&built](const RunConfig&) { return built; }, folder.staging_folder(run.name)});
  }
  std::ranges::stable_sort(tasks, std::greater(), [](const Task& task) {
    return std::ranges::count_if(task.config.cores, [](const auto& core) { return core.program != kIdleProgram; });
  });
  return tasks;
}

Simulator leaving_refusals(Simulator simulator) {
  simulator.simulate = [simulate = simulator.simulate](const PreparedRun& run, const std::filesystem::path& folder,
                                                       const RunListener& listener) {
    try {
      return simulate(run, folder, listener);
    } catch (const snapshot::Misfit& refusal) {
      leave_refusal(folder, refusal);
      throw;
    }
  };
  return simulator;
}

bool would_fast_do(const std::vector<Task>& tasks) {
  const auto is_watched = [](const Task& task) { return task.config.debug.has_debugger() || task.config.debug.wave; };
  const auto has_rtl = [](const Task& task) { return !blocks_of(task.config, Fidelity::kRtl).empty(); };
  return std::ranges::none_of(tasks, is_watched) && std::ranges::any_of(tasks, has_rtl);
}

/// Takes from `folder` the results and the files that are still current, and simulates the other tasks.
RunOutcomes reuse_or_simulate(std::vector<Task> tasks, const OutputFolder& folder, bool may_reuse, bool may_advise,
                              const Executor& executor, Terminal terminal) {
  RunOutcomes outcomes;
  std::vector<Task*> waiting;
  for (Task& task : tasks) {
    const std::string name = task.name();
    const std::optional<StoredRun> earlier = decode_entry(read_bytes(folder.published_folder(name) / kEntryFile), task);
    if (earlier) {
      outcomes.earlier[name] = earlier->result;
      outcomes.earlier_fidelity[name] = earlier->fidelity;
    }
    if (may_reuse && earlier && earlier->is_current && folder.stage_again(name)) {
      (outcomes.results[name] = earlier->result).reused = true;
      ConsoleRelay relay(tasks.size() > 1 ? name : "");
      terminal.out << relay.pass(read_bytes(task.folder / "console.txt")) << relay.finish() << std::flush;
    } else {
      waiting.push_back(&task);
    }
  }
  const bool has_console = std::ranges::any_of(tasks, [](const Task& task) { return task.config.debug.console; });
  terminal.quiet |= has_console;
  ScenarioProgress progress(terminal, waiting.size(), tasks.size() > 1);
  std::optional<RawTerminal> keyboard;
  if (has_console && keyboard.emplace().is_active()) progress.notice("your keys go to the guest; Ctrl-] leaves");
  if (may_advise && would_fast_do(tasks)) progress.advise_fast();
  executor(waiting, progress);
  for (const Task* task : waiting) {
    if (task->result) {
      folder.stage(std::filesystem::path(task->name()) / kEntryFile, encode_entry(*task, *task->result));
      outcomes.results[task->name()] = *task->result;
    } else if (const std::optional<InputError> refusal = find_refusal(task->folder)) {
      throw InputError(*refusal);
    } else {
      outcomes.faults[task->name()] = task->fault;
    }
  }
  return outcomes;
}

std::optional<std::size_t> first_line_that_differs(const std::string& one, const std::string& other) {
  if (one == other) return std::nullopt;
  return 1 + std::count(one.begin(), std::ranges::mismatch(one, other).in1, '\n');
}

/// For --fidelity both, which simulates all in one batch: the runs of `rtl`, and then those of `fast` under their
/// twins' names. Throws InputError if the two are the same.
std::vector<ResolvedRun> with_twins(const Experiment& rtl, const Experiment& fast) {
  std::vector<ResolvedRun> runs = rtl.runs;
  bool any_differs = false;
  for (ResolvedRun twin : fast.runs) {
    any_differs |= blocks_of(twin.config, Fidelity::kRtl) != blocks_of(rtl.find_run(twin.name)->config, Fidelity::kRtl);
    twin.name = twin.config.debug.run_name = twin_name(twin.name);
    runs.push_back(std::move(twin));
  }
  if (!any_differs) {
    throw InputError("--fidelity both has nothing to compare, because --set gives every block its form",
                     {.hint = "remove one of the two; --set core0.fidelity=rtl fixes only one block"});
  }
  return runs;
}

/// `outcomes` holds the twins too.
void add_comparisons(Report& report, const Experiment& fast, const RunOutcomes& outcomes, const OutputFolder& folder) {
  RunOutcomes of_twins;
  for (const ResolvedRun& run : fast.runs) {
    const auto found = outcomes.results.find(twin_name(run.name));
    if (found != outcomes.results.end()) of_twins.results[run.name] = found->second;
  }
  const auto console = [&folder](const std::string& run) {
    return read_bytes(folder.staging_folder(run) / "console.txt");
  };
  std::vector<Comparison>& comparisons = report.comparisons.emplace();
  for (const RunReport& twin : make_report(fast, of_twins).runs) {
    if (report.find_run(twin.name) == nullptr) continue;
    comparisons.push_back({twin, first_line_that_differs(console(twin.name), console(twin_name(twin.name)))});
  }
}

}  // namespace

std::vector<PreparedRun> prepare_experiment(const Experiment& experiment, const std::vector<ResolvedRun>& runs,
                                            const Simulator& simulator, const Terminal& terminal) {
  std::vector<RunConfig> configs;
  std::ranges::transform(runs, std::back_inserter(configs), &ResolvedRun::config);
  std::vector<PreparedRun> prepared = simulator.prepare(configs);

  std::vector<std::string> notices = experiment.notices;
  for (const PreparedRun& run : prepared) notices.insert(notices.end(), run.notices.begin(), run.notices.end());
  print_notices(notices, terminal.err);  // First, since they may explain an error of the next check.
  print_notices(check_declarations(experiment, prepared), terminal.err);
  std::set<std::string> reports = {""};
  for (const PreparedRun& run : prepared) {
    if (!terminal.quiet && reports.insert(run.build_report).second) terminal.err << run.build_report << '\n';
  }
  return prepared;
}

Report run_scenario(const ScenarioRequest& request, const Simulator& simulator, const RunStore& store,
                    const Terminal& terminal) {
  const Experiment& experiment = request.experiment;
  Validator validator(experiment);
  const std::vector<ResolvedRun> runs = request.fast ? with_twins(experiment, *request.fast) : experiment.runs;
  const std::vector<PreparedRun> prepared = prepare_experiment(experiment, runs, simulator, terminal);
  print_notices(validator.notices(), terminal.err);

  const StopSignals signals;
  std::vector<std::string> names;
  std::ranges::transform(runs, std::back_inserter(names), &ResolvedRun::name);
  OutputFolder folder(request.out, names);
  store.open();  // A scenario does as well without it.
  const Simulator refusing = leaving_refusals(simulator);
  const RunOutcomes outcomes =
      reuse_or_simulate(tasks_of(runs, prepared, folder), folder, store.answers(), !request.fast,
                        local_executor(refusing, store, {request.jobs}, signals), terminal);
  Report report = make_report(experiment, outcomes);
  report.command = request.command;
  if (request.fast) add_comparisons(report, *request.fast, outcomes, folder);
  report.validations = validator.check(report, folder.staging());
  const std::string results = results_json(report);
  const ReportPage page = guarded_page([&] { return report_page(folder.staging(), results).html; });
  folder.stage(kResultsFile, results);
  folder.stage(kReportFile, page.html);
  signals.check();
  std::erase_if(names, [&outcomes](const std::string& name) { return outcomes.faults.contains(name); });
  folder.publish(names);
  store.prune();
  print_notices(page.notices, terminal.err);
  return report;
}

std::vector<RunReport> simulated_runs(const Report& report) {
  std::vector<RunReport> runs = report.runs;
  if (!report.comparisons) return runs;
  for (const Comparison& comparison : *report.comparisons)
    runs.emplace_back(comparison.fast).name = twin_name(comparison.fast.name);
  return runs;
}

void print_problems(const Report& report, std::ostream& err) {
  for (const RunReport& run : simulated_runs(report)) {
    for (const std::string& warning : run.result.warnings)
      err << fmt::format("vp: warning: run '{}': {}\n", run.name, warning);
    if (run.result.status == RunStatus::kFinished) continue;
    const std::vector<std::string>& lines = run.result.diagnosis;
    err << fmt::format("vp: run '{}': {}\n", run.name, lines.empty() ? to_string(run.result.status) : lines.front());
    for (std::size_t i = 1; i < lines.size(); ++i) err << fmt::format("  {}\n", lines[i]);
  }
  for (const auto& [run, fault] : report.faults) err << fmt::format("vp: run '{}' gave no result: {}\n", run, fault);
  for (const ExpectationReport& checked : report.expectations) {
    if (checked.verdict != Verdict::kFailed) continue;
    err << fmt::format(
        "vp: expectation {} failed: {}\n", in_quotes(checked.expectation.name),
        checked.value ? fmt::format("{} is {}", formula(checked.expectation), *checked.value) : checked.reason);
  }
  for (const ValidationReport& validation : report.validations) {
    if (validation.verdict.outcome == cone::Outcome::kConsistent) continue;
    err << cone::verdict_text(fmt::format("vp: model '{}' in run '{}'", validation.model, validation.run),
                              validation.verdict);
  }
}

}  // namespace vp
