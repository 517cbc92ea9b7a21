#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/data_dir.h"
#include "common/scan.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/instruments/profile/profile_result.h"
#include "platform/instruments/tasks/task_keys.h"
#include "platform/report/report.h"
#include "platform/report/results_json.h"
#include "platform/soc/topology.h"

namespace vp {
namespace {

bool is_regulation(const Metric& metric) {
  return contains(metric.path, ".regulation.") || contains(metric.path, ".periods.");
}

bool is_declared(const Metric& metric) { return metric.path.starts_with("metrics."); }

bool is_function(const Metric& metric) { return metric.path.starts_with("functions."); }

void check_function(const Metric& metric, const Origin& origin, const ResolvedRun& run) {
  const std::vector<std::string> paths = function_paths(run.config.part<ProfileConfig>());
  if (run.functions_replaced || std::ranges::count(paths, metric.path) != 0) return;
  origin.fail(fmt::format("run '{}' has no result {}", metric.run, in_quotes(metric.path)),
              paths.empty() ? "set profile.functions in that run" : did_you_mean(metric.path, paths),
              {manual_page("results.md") + " lists the fields of a function"});
}

void check_metric(const Metric& metric, const Origin& origin, const Experiment& experiment) {
  if (is_declared(metric) || metric.path.starts_with(kTaskPrefix)) return;  // Checked once the programs are built.
  const ResolvedRun* run = experiment.find_run(metric.run);
  if (is_function(metric)) {
    if (run != nullptr) check_function(metric, origin, *run);
    return;
  }
  const std::vector<std::string> paths = metric_paths(run != nullptr ? run->config : experiment.base);
  if (!is_one_of(metric.path, paths)) {
    origin.fail("a run has no numeric result " + in_quotes(metric.path), did_you_mean(metric.path, paths),
                {manual_page("results.md") + " lists the fields of a run in results.json"});
  }
  if (run != nullptr && is_regulation(metric) && !run->config.has_firmware() && !run->firmware_replaced) {
    origin.fail(fmt::format("run '{}' has no regulator, so it cannot give {}", metric.run, metric.path),
                "name a regulated run, or set pe.firmware in this one");
  }
}

/// A metric's value, or else the verdict that follows from its absence.
struct Reading {
  std::optional<double> value{};
  Verdict verdict = Verdict::kSkipped;
  std::string reason{};
};

// Empty if the run finished.
std::string why_unusable(const std::string& name, const Report& report) {
  if (report.experiment.find_run(name) == nullptr) return fmt::format("run '{}' was not selected", name);
  const RunReport* run = report.find_run(name);
  if (run == nullptr || run->result.status != RunStatus::kFinished) return fmt::format("run '{}' did not finish", name);
  return {};
}

Reading read(const Metric& metric, const Report& report) {
  std::string reason = why_unusable(metric.run, report);
  if (reason.empty() && metric.path == "slowdown") reason = why_unusable(report.experiment.scenario.baseline, report);
  if (!reason.empty()) return {.reason = reason};

  const std::map<std::string, double> numbers = numeric_results(*report.find_run(metric.run));
  if (const auto found = numbers.find(metric.path); found != numbers.end()) return {.value = found->second};
  if (is_regulation(metric) && report.experiment.find_run(metric.run)->firmware_replaced) {
    return {.reason =
                fmt::format("the replacement firmware of run '{}' does not give all regulation figures", metric.run)};
  }
  if (is_declared(metric) && report.experiment.find_run(metric.run)->firmware_replaced) {
    return {.reason = fmt::format("the replacement firmware of run '{}' declares no {}", metric.run, metric.path)};
  }
  if (is_function(metric) && report.experiment.find_run(metric.run)->functions_replaced) {
    return {.reason = fmt::format("run '{}' profiles other functions than the scenario's", metric.run)};
  }
  // Skipping would let a guard lapse unnoticed.
  return {.verdict = Verdict::kFailed, .reason = fmt::format("run '{}' did not give {}", metric.run, metric.path)};
}

ExpectationReport judge(const Expectation& expectation, const Report& report) {
  const Reading dividend = read(expectation.value, report);
  if (!dividend.value) return {expectation, dividend.verdict, std::nullopt, dividend.reason};
  const Reading less = expectation.subtrahend ? read(*expectation.subtrahend, report) : Reading{.value = 0};
  if (!less.value) return {expectation, less.verdict, std::nullopt, less.reason};
  const Reading divisor = expectation.divisor ? read(*expectation.divisor, report) : Reading{.value = 1};
  if (!divisor.value) return {expectation, divisor.verdict, std::nullopt, divisor.reason};
  if (*divisor.value == 0) return {expectation, Verdict::kFailed, std::nullopt, "the divisor is 0"};

  const double value = (*dividend.value - *less.value) / *divisor.value;
  const bool holds = value >= expectation.min.value_or(value) && value <= expectation.max.value_or(value);
  const auto is_whole = [&report](const Metric& metric) {
    return !is_partial(report.find_run(metric.run)->result, metric.path);
  };
  const bool whole = std::ranges::all_of(expectation.metrics(), is_whole);
  return {expectation, holds ? Verdict::kPassed : Verdict::kFailed, value, std::string(whole ? "" : kPartialValue)};
}

}  // namespace

void check_expectations(const Experiment& experiment) {
  for (const Expectation& expectation : experiment.scenario.expectations) {
    for (const Metric& metric : expectation.metrics()) check_metric(metric, expectation.origin, experiment);
  }
}

ExpectationReport evaluate(const Expectation& expectation, const Report& report) {
  ExpectationReport checked = judge(expectation, report);
  // Without bounds there is no guard that could lapse.
  if (!expectation.min && !expectation.max) checked.verdict = checked.value ? Verdict::kReported : Verdict::kSkipped;
  return checked;
}

std::vector<std::string> skip_notices(const Report& report) {
  std::map<std::string, std::size_t> counts;
  for (const ExpectationReport& checked : report.expectations) {
    if (checked.verdict == Verdict::kSkipped) ++counts[checked.reason];
  }
  std::vector<std::string> notices;
  notices.reserve(counts.size());
  for (const auto& [reason, count] : counts) {
    notices.push_back(fmt::format("skipped {} expectation{}: {}", count, count == 1 ? "" : "s", reason));
  }
  return notices;
}

std::vector<std::string> metric_paths(const RunConfig& config) {
  const Topology topology = topology_of(config);
  constexpr std::string_view kCores = "cores[*].";
  constexpr std::string_view kPorts = "event_ports.*.";
  std::set<std::string> paths;
  for (const FigureSpec& figure : registry().figures) {
    const std::string& path = figure.path;
    if (!figure.is_number) continue;
    if (path.starts_with(kCores)) {
      for (unsigned core = 0; core < config.soc.cores; ++core)
        paths.insert(core_path(core, path.substr(kCores.size())));
    } else if (path.starts_with(kPorts)) {
      for (const EventPort& port : topology.ports())
        paths.insert(fmt::format("event_ports.{}.{}", port.name, path.substr(kPorts.size())));
    } else if (path.find('*') == std::string::npos) {
      paths.insert(path);
    }
  }
  return {paths.begin(), paths.end()};
}

std::string formula(const Expectation& expectation) {
  const auto spell = [](const Metric& metric) { return metric.run + '.' + metric.path; };
  std::string text = spell(expectation.value);
  if (expectation.subtrahend) text = fmt::format("({} - {})", text, spell(*expectation.subtrahend));
  return expectation.divisor ? text + " / " + spell(*expectation.divisor) : text;
}

}  // namespace vp
