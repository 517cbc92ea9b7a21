#include "platform/report/report.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace vp {
namespace {

// The cycles of a run that was cut short say nothing about its speed.
std::optional<double> measured_ratio(const RunReport* run, const RunReport* over) {
  const auto finished = [](const RunReport* one) {
    return one != nullptr && one->result.status == RunStatus::kFinished;
  };
  if (!finished(run) || !finished(over) || over->result.measured_cycles == 0) return std::nullopt;
  return static_cast<double>(run->result.measured_cycles) / static_cast<double>(over->result.measured_cycles);
}

BreakdownReport break_down(const Breakdown& breakdown, const Report& report) {
  const auto latency = [&report](const std::string& name) {
    const RunReport* run = report.find_run(name);
    return run != nullptr ? run->victim_latency() : std::nullopt;
  };
  BreakdownReport split{breakdown};
  const std::optional<LatencyParts<double>> base = latency(breakdown.over);
  LatencyParts<double> sum;
  unsigned known = 0;
  for (const std::string& run : breakdown.runs) {
    std::optional<LatencyParts<double>> delay;
    if (const auto parts = latency(run); parts && base) {
      delay = *parts - *base;
      sum = sum + *delay;
      ++known;
    }
    split.delays.emplace_back(run, delay);
  }
  if (known != 0) split.mean_delay = sum.per(known);
  return split;
}

}  // namespace

std::optional<LatencyParts<double>> RunReport::victim_latency() const {
  const CoreTally& tally = result.cores.at(config.victim()).measured;
  if (result.status != RunStatus::kFinished || tally.worst_read_latency == 0) return std::nullopt;
  return tally.read_latency_parts;
}

std::optional<double> percent_over(std::optional<double> value, std::optional<double> reference) {
  if (!value || !reference) return std::nullopt;
  if (value == reference) return 0;
  return reference != 0 ? std::optional(100 * (*value - *reference) / std::abs(*reference)) : std::nullopt;
}

const RunReport* Report::find_run(std::string_view name) const {
  const auto found = std::ranges::find(runs, name, &RunReport::name);
  return found == runs.end() ? nullptr : &*found;
}

Report make_report(Experiment experiment, const RunOutcomes& outcomes) {
  Report report{.experiment = std::move(experiment), .faults = outcomes.faults};
  const Scenario& scenario = report.experiment.scenario;
  for (const ResolvedRun& selected : report.experiment.runs) {
    const auto found = outcomes.results.find(selected.name);
    if (found == outcomes.results.end()) continue;
    RunReport& run = report.runs.emplace_back(RunReport{selected.name, selected.config, found->second});
    if (outcomes.earlier.contains(run.name)) run.earlier = outcomes.earlier.at(run.name);
    if (outcomes.earlier_fidelity.contains(run.name)) run.earlier_fidelity = outcomes.earlier_fidelity.at(run.name);
  }
  const RunReport* baseline = report.find_run(scenario.baseline);
  for (RunReport& run : report.runs) run.slowdown = measured_ratio(&run, baseline);

  for (const Variation& variation : scenario.variations) {
    const std::optional<double> ratio = measured_ratio(report.find_run(variation.run), report.find_run(variation.over));
    report.variations.push_back({variation, ratio ? std::optional(100 * (*ratio - 1)) : std::nullopt});
  }
  for (const Breakdown& breakdown : scenario.breakdowns) report.breakdowns.push_back(break_down(breakdown, report));
  for (const Expectation& expectation : scenario.expectations) {
    report.expectations.push_back(evaluate(expectation, report));
  }
  return report;
}

std::string_view to_string(Verdict verdict) {
  constexpr std::array kNames = {"passed", "failed", "skipped", "reported"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

}  // namespace vp
