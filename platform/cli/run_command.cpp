#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/report/verdict_text.h"
#include "common/format_error.h"
#include "common/text.h"
#include "platform/cli/both_fidelities.h"
#include "platform/cli/command.h"
#include "platform/cli/debug_options.h"
#include "platform/cli/declarations.h"
#include "platform/cli/reproduce.h"
#include "platform/cli/run_options.h"
#include "platform/cli/simulate_runs.h"
#include "platform/experiment/validate/validator.h"
#include "platform/guest/build_cache.h"
#include "platform/report/expectations.h"
#include "platform/report/page/report_page.h"
#include "platform/report/results_json.h"
#include "platform/report/summary.h"
#include "platform/scenario/catalog.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

void print_notices(const std::vector<std::string>& notices, std::ostream& err) {
  std::set<std::string> printed;
  for (const std::string& notice : notices) {
    if (printed.insert(notice).second) err << fmt::format("vp: notice: {}\n", notice);
  }
}

/// `runs` begins with the experiment's.
std::vector<PreparedRun> prepare(const Experiment& experiment, const std::vector<ResolvedRun>& runs, bool quiet,
                                 const Context& context) {
  std::vector<RunConfig> configs;
  configs.reserve(runs.size());
  for (const ResolvedRun& run : runs) configs.push_back(run.config);
  std::vector<PreparedRun> prepared = context.simulator.prepare(configs);

  std::vector<std::string> notices = experiment.notices;
  for (const PreparedRun& run : prepared) notices.insert(notices.end(), run.notices.begin(), run.notices.end());
  print_notices(notices, context.err);  // First, since they may explain an error of the next check.
  print_notices(check_declarations(experiment, prepared), context.err);
  std::set<std::string> reports = {""};
  for (const PreparedRun& run : prepared) {
    if (!quiet && reports.insert(run.build_report).second) context.err << run.build_report << '\n';
  }
  return prepared;
}

template <typename Range, typename Name>
std::vector<std::string> names_of(const Range& items, Name name) {
  std::vector<std::string> names;
  std::ranges::transform(items, std::back_inserter(names), name);
  return names;
}

// Whatever keeps the report from being made must not cost the results.
ReportPage staged_report(const OutputFolder& folder, const std::string& results) {
  try {
    return {report_page(folder.staging(), results).html};
  } catch (const InputError& error) {
    return page_without_report(format_error(error));
  } catch (const std::exception& error) {
    return page_without_report(error.what());
  }
}

/// `fast` is there for --fidelity both.
Report simulate_and_publish(const Experiment& experiment, const std::optional<Experiment>& fast,
                            const std::filesystem::path& out, const std::string& command, const RunOptions& options,
                            const Context& context) {
  Validator validator(experiment);
  const std::vector<ResolvedRun> runs = fast ? with_twins(experiment, *fast) : experiment.runs;
  BuildCache::set_answers(!options.no_cache);
  const std::vector<PreparedRun> prepared = prepare(experiment, runs, options.quiet, context);
  print_notices(validator.notices(), context.err);
  const StopSignals signals;
  OutputFolder folder(out, names_of(runs, &ResolvedRun::name));
  const RunOutcomes outcomes = simulate_runs(runs, prepared, folder, options, context, signals);
  Report report = make_report(experiment, outcomes);
  report.command = command;
  if (fast) add_comparisons(report, *fast, outcomes, folder);
  report.validations =
      validator.check(report, [&folder](const std::string& run) { return folder.staging_folder(run); });
  const std::string results = results_json(report);
  const ReportPage page = staged_report(folder, results);
  signals.check();
  folder.publish(names_of(outcomes.results, [](const auto& entry) { return entry.first; }), results, page.html);
  print_notices(page.notices, context.err);
  return report;
}

/// The twins of --fidelity both included.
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

ExitCode exit_code(const Report& report) {
  const auto any_run = [runs = simulated_runs(report)](RunStatus status) {
    return std::ranges::any_of(runs, [status](const RunReport& run) { return run.result.status == status; });
  };
  if (!report.faults.empty() || any_run(RunStatus::kHung) || any_run(RunStatus::kLimit)) return ExitCode::kNoAnswer;
  const bool unmet = std::any_of(report.expectations.begin(), report.expectations.end(),
                                 [](const ExpectationReport& checked) { return checked.verdict == Verdict::kFailed; });
  const bool refuted = std::ranges::any_of(report.validations, &ValidationReport::refuted);
  return unmet || refuted || any_run(RunStatus::kFailed) ? ExitCode::kAnswerIsNo : ExitCode::kOk;
}

}  // namespace

ExitCode run_command(const Arguments& arguments, const Context& context) {
  const std::optional<RunOptions> options = parse_run_options(arguments, context.out);
  if (!options) return ExitCode::kOk;

  const Scenario scenario = options->program ? program_scenario(*options->program, options->harts)
                                             : read_scenario(find_scenario(*options->scenario));
  Overrides overrides = options->overrides;
  overrides.has_rtl = context.simulator.has_rtl;
  Experiment experiment = resolve(scenario, overrides);
  apply_debug_options(*options, experiment);
  std::optional<Experiment> fast;
  if (options->both_fidelities) {
    overrides.fidelity = fidelity_option(Fidelity::kFast, "both");
    fast = resolve(scenario, overrides);
    apply_debug_options(*options, *fast);
  }
  check_expectations(experiment);
  const std::filesystem::path out = options->out.value_or("out/" + experiment.scenario.name);
  std::string command = reproducing_command(arguments);
  // A build with the RTL has another default.
  if (!overrides.has_rtl && !overrides.fidelity) command += " --fidelity fast";
  const Report report = simulate_and_publish(experiment, fast, out, command, *options, context);

  context.out << summary(report) << std::flush;
  print_notices(skip_notices(report), context.err);
  print_problems(report, context.err);
  if (!options->quiet)
    context.err << fmt::format("Results are in {}\nThe report is {}\n", out.string(), (out / kReportFile).string());
  return exit_code(report);
}

}  // namespace vp
