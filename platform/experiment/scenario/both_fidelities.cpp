#include "platform/experiment/scenario/both_fidelities.h"

#include <algorithm>

#include "common/digest.h"
#include "common/input_error.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

std::optional<std::size_t> first_line_that_differs(const std::string& one, const std::string& other) {
  if (one == other) return std::nullopt;
  return 1 + std::count(one.begin(), std::ranges::mismatch(one, other).in1, '\n');
}

}  // namespace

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

void add_comparisons(Report& report, const Experiment& fast, const RunOutcomes& outcomes, const OutputFolder& folder) {
  RunOutcomes of_twins;
  for (const ResolvedRun& run : fast.runs) {
    const auto found = outcomes.results.find(twin_name(run.name));
    if (found != outcomes.results.end()) of_twins.results[run.name] = found->second;
  }
  report.comparisons = compare_fidelities(report, make_report(fast, of_twins));
  const auto console = [&folder](const std::string& run) {
    return read_bytes(folder.staging_folder(run) / "console.txt");
  };
  for (Comparison& comparison : *report.comparisons) {
    const std::string& run = comparison.fast.name;
    comparison.console_differs_from_line = first_line_that_differs(console(run), console(twin_name(run)));
  }
}

}  // namespace vp
