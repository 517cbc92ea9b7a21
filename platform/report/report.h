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

  /// By how much the value exceeds the reference, if there are both.
  std::optional<double> error_percent() const;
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

/// One number among a run's results, at each fidelity that gave it.
struct ComparedFigure {
  std::optional<double> rtl{};
  std::optional<double> fast{};

  /// By how much `fast` exceeds `rtl`. None if one is missing, or if only `rtl` is 0.
  std::optional<double> error_percent() const;
};

/// A run on the C++ models, against the run of the same name in the report.
struct Comparison {
  RunReport fast;
  /// By the paths of numeric_results().
  std::map<std::string, ComparedFigure> figures{};
  std::optional<double> speed_up{};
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

}  // namespace vp
