#include "platform/report/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/instruments/profile/profile_result.h"
#include "platform/report/cells.h"
#include "platform/report/results_json.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

/// Less than this is rounded away in the other tables.
constexpr double kLeastChange = 0.0005;

}  // namespace

bool is_headline(const std::string& path, unsigned victim) {
  const FigureSpec* figure = find_figure(registry().figures, path);
  return figure != nullptr && figure->is_shown(Shown::kAsHeadline) &&
         (figure->cores != Cores::kVictim || figure->is_of_chosen_core(path, victim));
}

Table figures_table(const Report& report) {
  Table table({{"Run", kLeft}, {"Figure", kLeft}, {"Value"}, {"Unit", kLeft}});
  for (const RunReport& run : report.runs) {
    std::string label = run.name;
    for (const auto& [figure, path, value] : shown_figures(registry().figures, numeric_results(run)))
      table.add_row({std::exchange(label, ""), figure->label_of(path), number(value), figure->unit});
  }
  return table;
}

Table changes_table(const Report& report) {
  Table table({{"Since last time", kLeft}, {"Figure", kLeft}, {"Was"}, {"Now"}, {"Change"}});
  for (const RunReport& run : report.runs) {
    if (!run.earlier || run.result.reused) continue;
    std::vector<std::vector<std::string>> rows;
    if (run.earlier->status != run.result.status) {
      rows.push_back(
          {"", "status", std::string(to_string(run.earlier->status)), std::string(to_string(run.result.status))});
    }
    const std::map<std::string, double> before = numeric_results({.result = *run.earlier});
    for (const auto& [path, now] : numeric_results(run)) {
      const auto was = before.find(path);
      if (was == before.end() || !is_headline(path, run.config.victim())) continue;
      if (std::abs(now - was->second) <= (path == "measured_cycles" ? 0 : kLeastChange * was->second)) continue;
      rows.insert(path == "measured_cycles" ? rows.begin() : rows.end(),
                  {"", path, number(was->second) + partial_note(is_partial(*run.earlier, path)),
                   number(now) + partial_note(is_partial(run.result, path)),
                   was->second != 0 ? change(100 * (now / was->second - 1)) : kNone});
    }
    if (rows.empty()) rows.push_back({"", "nothing moved"});
    if (const std::string now(fidelity_of(run.config)); !run.earlier_fidelity.empty() && run.earlier_fidelity != now) {
      rows.insert(rows.begin(), {"", "fidelity", run.earlier_fidelity, now});
    }
    rows.front().front() = run.name;
    for (std::vector<std::string>& row : rows) table.add_row(std::move(row));
  }
  return table;
}

Table metrics_table(const Report& report) {
  Table table({{"Run", kLeft}, {"Firmware's metric", kLeft}, {"Value", kLeft}});
  for (const RunReport& run : report.runs) {
    std::string label = run.name;
    for (const auto& [name, metric] : run.result.stats.get<std::map<std::string, Json>>("metrics")) {
      const std::vector<std::uint32_t> words(metric.begin(), metric.end());
      table.add_row({std::exchange(label, ""), name, fmt::to_string(fmt::join(words, " "))});
    }
  }
  return table;
}

}  // namespace vp
