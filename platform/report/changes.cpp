#include "platform/report/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/report/cells.h"
#include "platform/report/results_json.h"
#include "platform/scenario/fidelity.h"

namespace vp {
namespace {

/// Less than this is rounded away in the other tables.
constexpr double kLeastChange = 0.0005;

bool is_main_figure(const std::string& path, unsigned victim) {
  return path == "measured_cycles" || path.ends_with(".bandwidth_percent") || path.starts_with("metrics.") ||
         path == fmt::format("cores[{}].measured.mean_read_latency", victim) ||
         (path.starts_with("functions.") && path.ends_with(".cycles") && std::ranges::count(path, '.') == 2);
}

}  // namespace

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
      if (was == before.end() || !is_main_figure(path, run.config.victim())) continue;
      if (std::abs(now - was->second) <= (path == "measured_cycles" ? 0 : kLeastChange * was->second)) continue;
      rows.insert(path == "measured_cycles" ? rows.begin() : rows.end(),
                  {"", path, number(was->second) + partial_note(is_partial(run.earlier->functions, path)),
                   number(now) + partial_note(is_partial(run.result.functions, path)),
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
    for (const auto& [name, metric] : run.result.metrics) {
      table.add_row({std::exchange(label, ""), name, fmt::to_string(fmt::join(metric.words, " "))});
    }
  }
  return table;
}

}  // namespace vp
