#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "platform/report/page/sections.h"
#include "platform/report/summary.h"

namespace vp::page {
namespace {

/// One task in one run.
struct Responses {
  const Run* run;
  Field task;
  double bin_cycles = task["histogram"]["bin_cycles"].whole_number(1);
  std::vector<double> counts = task["histogram"]["counts"].numbers();

  double end() const { return bin_cycles * static_cast<double>(counts.size()); }
};

/// On one scale, so that the runs can be compared.
Html response_charts(const std::vector<Responses>& all) {
  double longest = 0;
  for (const Responses& one : all) longest = std::max({longest, one.end(), one.task["deadline"].whole_number(1)});
  Html figures;
  for (const Responses& one : all) {
    const bool misses = one.task["missed_deadlines"].number() != 0;
    Series jobs{"Jobs", Series::Style::kBars, misses ? Colour::kVermilion : Colour::kBlue, one.counts};
    std::ranges::replace(jobs.values, 0, NAN);
    figures += html::figure(Chart{.title = one.run->name,
                                  .x = {.quantity = "Response time", .unit = "cycles", .max = 1.05 * longest},
                                  .y = {.quantity = "Jobs, log scale", .min = 0.5, .logarithmic = true},
                                  .bins = Chart::Bins{one.bin_cycles, one.end()},
                                  .series = {std::move(jobs)},
                                  .marks = {{"Deadline", one.task["deadline"].whole_number(1)}}});
  }
  return html::grid(figures);
}

Html deadlines_card(const Run& run) {
  if (!run.result["tasks"] || run.is_twin) return {};
  const Figure missed = run.result["missed_deadlines"].number();
  if (!missed) return html::card(run.name, "Unknown", "a task completed no job", Tone::kDoubtful);
  return html::card(run.name, amount(missed), "missed deadlines", *missed == 0 ? Tone::kGood : Tone::kBad);
}

}  // namespace

Html tasks(const ResultsFolder& folder) {
  Html cards;
  std::map<std::string, std::vector<Responses>> by_task;
  for (const Run& run : folder.runs) {
    cards += deadlines_card(run);
    for (const Field& task : run.result["tasks"].members()) by_task[task.key()].push_back({&run, task});
  }
  if (by_task.empty()) return {};
  std::vector<html::Tab> tabs;
  tabs.reserve(by_task.size());
  for (const auto& [name, all] : by_task) tabs.push_back({name, response_charts(all)});
  return html::row(cards) + Table(tasks_table(folder.results)).render() +
         html::note("From each job's release to its completion, in cycles. The charts have the jobs that completed.") +
         html::tabs(std::move(tabs), by_task.begin()->first);
}

}  // namespace vp::page
