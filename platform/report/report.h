#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/check/verdict.h"
#include "platform/scenario/experiment.h"
#include "platform/sim/run_result.h"

namespace vp {

/// By how many percent `value` exceeds `reference`. None if one is missing, or if only `reference` is 0.
std::optional<double> percent_over(std::optional<double> value, std::optional<double> reference);

/// What the runs gave, by name. Each selected run is in one of the two.
struct RunOutcomes {
  std::map<std::string, RunResult> results{};
  /// Why the simulator gave no result.
  std::map<std::string, std::string> faults{};
  /// What the output folder held before, for the runs that it had.
  std::map<std::string, RunResult> earlier{};
  /// The fidelity of each of those.
  std::map<std::string, std::string> earlier_fidelity{};
};

struct RunReport {
  std::string name{};
  RunConfig config{};
  RunResult result{};
  /// Only if this run and the baseline both finished.
  std::optional<double> slowdown{};
  std::optional<RunResult> earlier{};
  std::string earlier_fidelity{};

  /// In the measured region. Only if the run finished, and the victim read from DRAM addresses.
  std::optional<LatencyParts<double>> victim_latency() const;
};

/// kReported is for a reference without a tolerance.
enum class Verdict { kPassed, kFailed, kSkipped, kReported };

inline constexpr std::string_view kPartialValue = "the value is partial";

struct ExpectationReport {
  Expectation expectation;
  Verdict verdict = Verdict::kSkipped;
  std::optional<double> value{};
  /// Why there is no value, or kPartialValue.
  std::string reason{};

  std::optional<double> error_percent() const { return percent_over(value, expectation.reference); }
};

struct VariationReport {
  Variation variation;
  /// Only if both runs finished.
  std::optional<double> percent{};
};

struct BreakdownReport {
  Breakdown breakdown;
  /// For each of its runs: the cycles that a read of the victim gains, if both latencies are known.
  std::vector<std::pair<std::string, std::optional<LatencyParts<double>>>> delays{};
  /// Of those that are known.
  std::optional<LatencyParts<double>> mean_delay{};
};

/// What one run's counters say about one model.
struct ValidationReport {
  std::string model;
  std::string run;
  cone::Verdict verdict{};

  bool refuted() const { return verdict.outcome == cone::Outcome::kRefuted; }
};

/// A run on the C++ models, against the run of the same name in the report.
struct Comparison {
  RunReport fast;
  /// Counted from 1. None if both printed the same.
  std::optional<std::size_t> console_differs_from_line{};
};

/// All that results.json and the summary say.
struct Report {
  Experiment experiment;
  /// The runs that have a result, in the scenario's order.
  std::vector<RunReport> runs{};
  std::map<std::string, std::string> faults{};
  std::vector<ExpectationReport> expectations{};
  std::vector<VariationReport> variations{};
  std::vector<BreakdownReport> breakdowns{};
  std::vector<ValidationReport> validations{};
  /// Only for --fidelity both. All the rest is then the RTL's.
  std::optional<std::vector<Comparison>> comparisons{};
  /// The command line that gives these results, for a shell.
  std::string command{};

  /// "rtl", "fast", "mixed" or "both".
  std::string_view fidelity() const { return comparisons ? "both" : experiment.fidelity(); }
  /// Null if the run has no result.
  const RunReport* find_run(std::string_view name) const;
};

Report make_report(Experiment experiment, const RunOutcomes& outcomes);

std::string_view to_string(Verdict verdict);

/// The name of a twin of --fidelity both, and of its folder. No run of a scenario has a dot in its name.
inline std::string twin_name(const std::string& run) { return run + ".fast"; }

/// Throws InputError if an expectation names something that its run can never give. For use before anything runs.
void check_expectations(const Experiment& experiment);

ExpectationReport evaluate(const Expectation& expectation, const Report& report);

/// One for each reason for which expectations were skipped.
std::vector<std::string> skip_notices(const Report& report);

/// The path of every number that a run can give.
std::vector<std::string> metric_paths(const RunConfig& config);

/// "RUN.PATH" or "RUN.PATH / RUN.PATH".
std::string formula(const Expectation& expectation);

}  // namespace vp
