#include <fmt/core.h>

#include "common/command_line.h"
#include "common/text.h"
#include "common/whole_file.h"
#include "platform/cli/command.h"
#include "platform/experiment/compare/compare.h"
#include "platform/jobs/output_folder.h"

namespace vp {
namespace {

constexpr const char* kCompareFooter = R"(Examples:
  vp compare --refresh baselines/memreg out/memreg_25pct
  vp compare baselines/memreg out/memreg_25pct --tolerance 2 --tolerance 'metrics.halts=+10' --junit compare.xml

Exit codes: 0 no regression, 1 a regression, a missing run or a changed fidelity, 2 wrong input.)";

struct CompareOptions {
  std::string before;
  std::string after;
  std::vector<std::string> tolerances;
  std::optional<std::string> junit;
  compare::Scope scope;
  bool refresh = false;
};

compare::Snapshot read_reference(const std::string& given, const compare::Tolerances& tolerances) {
  compare::Snapshot snapshot = compare::read_snapshot(given);
  if (snapshot.runs.empty()) {
    throw InputError("there is no run in these results, so nothing could be compared",
                     {.where = given, .hint = "run the scenario again"});
  }
  tolerances.check_against(snapshot);
  return snapshot;
}

void refresh_baseline(const CompareOptions& options, const compare::Tolerances& tolerances, std::ostream& out) {
  compare::Snapshot snapshot = read_reference(options.after, tolerances);
  if (!snapshot.faults.empty()) {
    throw InputError(fmt::format("run {} has no result, so a baseline would not guard it",
                                 in_quotes(snapshot.faults.begin()->first)),
                     {.where = options.after, .hint = "run the scenario again"});
  }
  for (const compare::RunSnapshot& run : snapshot.runs) {
    if (run.status == "finished") continue;
    throw InputError(fmt::format("run {} did not finish, so its figures would guard nothing", in_quotes(run.name)),
                     {.where = options.after,
                      .notes = {"its status is " + in_quotes(run.status)},
                      .hint = "mend that and run it again, or leave it out"});
  }
  const std::filesystem::path folder = options.before;
  std::error_code error;
  if (std::filesystem::exists(folder / kResultsFile, error)) {
    throw InputError("this folder holds results, which would hide a baseline",
                     {.where = options.before, .hint = "name the baseline's folder first, and the results second"});
  }
  for (compare::RunSnapshot& run : snapshot.runs) {
    std::erase_if(run.figures, [&](const auto& figure) {
      return !options.scope.all_figures && !tolerances.is_main(run, figure.first);
    });
  }
  write_with_folders(folder / compare::kBaselineFile, baseline_text(snapshot));
  out << (folder / compare::kBaselineFile).string() << '\n';
}

}  // namespace

ExitCode compare_command(const Arguments& arguments, const Context& context) {
  CompareOptions options;
  CommandLine line("vp compare", "OLD NEW [OPTIONS]",
                   "Prints what moved between two results, and fails on a regression.", kCompareFooter);
  line.argument("OLD", options.before, "A folder of results, or a baseline");
  line.argument("NEW", options.after, "A folder of results");
  line.repeated("--tolerance", "[FIGURE=]PCT", options.tolerances,
                "For all figures (default 5), or for some; may repeat");
  line.option("--junit", "FILE", options.junit, "Write the verdicts as JUnit XML");
  line.flag("--all", options.scope.all_figures, "Show every figure that moved, not only the main ones");
  line.flag("--across-fidelities", options.scope.across_fidelities,
            "Compare what both have, whatever their fidelities");
  line.flag("--refresh", options.refresh, "Make NEW the baseline in the folder OLD");
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;

  const compare::Tolerances tolerances(options.tolerances);
  if (options.refresh) {
    refresh_baseline(options, tolerances, context.out);
    return ExitCode::kOk;
  }
  const compare::Snapshot before = read_reference(options.before, tolerances);
  const compare::Findings findings =
      find_changes(before, compare::read_snapshot(options.after), tolerances, options.scope);
  context.out << summary_text(findings, tolerances.default_percent(), options.scope.all_figures);
  if (options.junit) write_with_folders(*options.junit, junit_xml(findings, before.scenario));
  return findings.failed() ? ExitCode::kAnswerIsNo : ExitCode::kOk;
}

}  // namespace vp
