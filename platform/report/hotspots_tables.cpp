#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "platform/report/cells.h"
#include "platform/report/summary.h"

namespace vp {
namespace {

std::string hotspot_name(const std::string& name) {
  constexpr std::size_t kWidth = 60;
  return printable(name, kWidth);
}

/// The run's, or under Linux those of the process.
double all_own_cycles(const Field& run) {
  double sum = 0;
  for (const Field& function : run["hotspots"].items()) sum += function["own_cycles"].whole_number(0);
  return sum;
}

Table hottest_table(const Field& results, std::size_t rows) {
  const std::vector<Field> runs = results["runs"].members();
  const bool are_whole_runs = std::ranges::all_of(
      runs, [](const Field& run) { return !run["hotspots"] || all_own_cycles(run) == run["cycles"].whole_number(0); });
  std::vector<Table::Column> columns = {{"Hotspot", kLeft},
                                        {"Calls"},
                                        {"Own", kRight, "cycles"},
                                        {"Share", kRight, are_whole_runs ? "of the run" : "of the process"},
                                        {"Total", kRight, "cycles"},
                                        {"Own L1D", kRight, "misses"},
                                        {"Own read", kRight, "latency"}};
  if (runs.size() > 1) columns.insert(columns.begin(), {"Run", kLeft});
  Table table(std::move(columns));
  for (const Field& run : runs) {
    std::string label = run.key();
    const std::vector<Field> functions = run["hotspots"].items();
    const double all = std::max(all_own_cycles(run), 1.0);
    for (std::size_t index = 0; index < std::min(rows, functions.size()); ++index) {
      const Field& function = functions[index];
      const auto cell = [&function](const char* figure) { return number(function[figure].whole_number(0)); };
      const double share = function["own_cycles"].whole_number(0) / all;
      std::vector<std::string> row = {hotspot_name(function["function"].text()),
                                      cell("calls"),
                                      cell("own_cycles"),
                                      percent(100 * share),
                                      cell("total_cycles"),
                                      cell("own_l1d_misses"),
                                      cell("own_read_latency")};
      if (runs.size() > 1) row.insert(row.begin(), std::exchange(label, ""));
      table.add_row(std::move(row));
    }
  }
  return table;
}

// Within the measured region, since outside of it the measured core also waits for the others to warm up.
Table added_cycles_table(const Field& results, std::size_t rows) {
  struct Gain {
    std::string name;
    double before;
    double added;
  };
  Table table({{"Run", kLeft},
               {"Function", kLeft, "in the measured region"},
               {"Own cycles", kRight, "in the baseline"},
               {"Added", kRight, "cycles"},
               {"Change"},
               {"Share", kRight, "of all added"}});
  const Field baseline = results["runs"][results["baseline"].text()];
  if (!baseline["hotspots"]) return table;
  std::map<std::string, double> before;
  for (const Field& function : baseline["hotspots"].items()) {
    before[function["function"].text()] = function["measured_cycles"].whole_number(0);
  }
  for (const Field& run : results["runs"].members()) {
    if (!run["slowdown"]) continue;  // One of the two was cut short.
    std::vector<Gain> gains;
    double all = 0;
    for (const Field& function : run["hotspots"].items()) {
      const std::string name = function["function"].text();
      const double added = function["measured_cycles"].whole_number(0) - before[name];
      if (added <= 0) continue;
      gains.push_back({name, before[name], added});
      all += added;
    }
    std::ranges::stable_sort(gains, std::greater(), &Gain::added);
    gains.resize(std::min(rows, gains.size()));
    std::string label = run.key();
    for (const auto& [name, was, added] : gains) {
      table.add_row({std::exchange(label, ""), hotspot_name(name), number(was), number(added),
                     was != 0 ? change(100 * added / was) : kNone, percent(100 * added / all)});
    }
  }
  return table;
}

}  // namespace

std::vector<Table> hotspots_tables(const Field& results, std::size_t rows) {
  return {hottest_table(results, rows), added_cycles_table(results, rows)};
}

}  // namespace vp
