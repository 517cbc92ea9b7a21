#include "platform/experiment/declarations.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/suggest.h"
#include "common/text.h"
#include "platform/instruments/tasks/task_keys.h"

namespace vp {
namespace {

void check_task_figure(const Metric& metric, const Origin& origin, std::vector<std::string> paths) {
  if (std::ranges::count(paths, metric.path) != 0) return;
  std::erase_if(paths, [](const std::string& path) { return !path.starts_with(kTaskPrefix); });
  origin.fail(fmt::format("run '{}' has no result {}", metric.run, in_quotes(metric.path)),
              paths.empty() ? kHowToAddTask : did_you_mean(metric.path, paths));
}

void check_metric(const Metric& metric, const Origin& origin, const Experiment& experiment,
                  const std::vector<PreparedRun>& prepared) {
  const ResolvedRun* run = experiment.find_run(metric.run);
  if (run != nullptr && (metric.path.starts_with(kTaskPrefix) || metric.path == kMissedDeadlines))
    return check_task_figure(metric, origin, prepared.at(run - experiment.runs.data()).figures);
  if (!metric.path.starts_with("metrics.") || run == nullptr || run->firmware_replaced) return;
  std::vector<std::string> paths = prepared.at(run - experiment.runs.data()).figures;
  std::erase_if(paths, [](const std::string& path) { return !path.starts_with("metrics."); });
  if (std::ranges::count(paths, metric.path) != 0) return;
  origin.fail(fmt::format("the firmware and programs of run '{}' declare no {}", metric.run, in_quotes(metric.path)),
              paths.empty() ? "declare it with VP_METRIC" : did_you_mean(metric.path, paths));
}

}  // namespace

std::vector<std::string> check_parameters(const std::vector<Setting>& settings, const std::set<std::string>& names,
                                          bool runs_changed) {
  std::vector<std::string> declared;
  declared.reserve(names.size());
  for (const std::string& name : names) declared.push_back(std::string(kParameterPrefix) + name);
  std::vector<std::string> notices;
  for (const Setting& setting : settings) {
    const std::string& key = setting.key->name;
    if (std::ranges::count(declared, key) != 0) continue;
    if (setting.origin.file && runs_changed) {
      notices.push_back(fmt::format("nothing in these runs declares {}: skipped", key));
      continue;
    }
    setting.origin.fail(fmt::format("no firmware or program declares {}", in_quotes(key)),
                        declared.empty() ? "declare it with VP_PARAMETER" : did_you_mean(key, declared),
                        {declared.empty() ? "they declare no parameter" : "they declare " + name_list(declared)});
  }
  return notices;
}

std::vector<std::string> check_declarations(const Experiment& experiment, const std::vector<PreparedRun>& prepared) {
  for (const Expectation& expectation : experiment.scenario.expectations) {
    for (const Metric& metric : expectation.metrics()) check_metric(metric, expectation.origin, experiment, prepared);
  }

  std::set<std::string> declared;
  for (const PreparedRun& run : prepared) declared.insert(run.parameters.begin(), run.parameters.end());
  const bool scenario_changed = experiment.runs.size() < experiment.scenario.runs.size() ||
                                std::ranges::any_of(experiment.runs, &ResolvedRun::firmware_replaced);
  std::vector<std::string> notices;
  for (std::size_t index = 0; index < experiment.runs.size(); ++index) {
    const std::string& notice = prepared[index].replacement_notice;
    if (experiment.runs[index].firmware_replaced && !notice.empty()) notices.push_back(notice);
  }
  std::ranges::move(check_parameters(experiment.parameters, declared, scenario_changed), std::back_inserter(notices));
  return notices;
}

}  // namespace vp
