#include "platform/cli/both_fidelities.h"

#include "common/input_error.h"
#include "platform/scenario/fidelity.h"

namespace vp {

std::vector<ResolvedRun> with_twins(const Experiment& rtl, const Experiment& fast) {
  std::vector<ResolvedRun> runs = rtl.runs;
  bool any_differs = false;
  for (ResolvedRun twin : fast.runs) {
    any_differs |= blocks_of(twin.config, Fidelity::kRtl) != blocks_of(rtl.find_run(twin.name)->config, Fidelity::kRtl);
    twin.name = twin_name(twin.name);
    runs.push_back(std::move(twin));
  }
  if (!any_differs) {
    throw InputError("--fidelity both has nothing to compare, because --set gives every block its form",
                     {.hint = "remove one of the two; --set core0.fidelity=rtl fixes only one block"});
  }
  return runs;
}

void add_comparisons(Report& report, const Experiment& fast, const RunOutcomes& outcomes) {
  RunOutcomes of_twins;
  for (const ResolvedRun& run : fast.runs) {
    const auto found = outcomes.results.find(twin_name(run.name));
    if (found != outcomes.results.end()) of_twins.results[run.name] = found->second;
  }
  report.comparisons = compare_fidelities(report, make_report(fast, of_twins));
}

}  // namespace vp
