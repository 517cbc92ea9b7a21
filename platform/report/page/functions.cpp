#include <algorithm>
#include <map>

#include "platform/report/page/figures.h"
#include "platform/report/page/sections.h"

namespace vp::page {
namespace {

/// The most cycles first.
std::vector<std::string> profiled_names(const ResultsFolder& folder) {
  std::map<std::string, double> cycles;
  for (const Run& run : folder.runs) {
    for (const Field& function : run.result["functions"].members()) {
      cycles[function.key()] += function["cycles"].number().value_or(0);
    }
  }
  std::vector<std::string> names;
  names.reserve(cycles.size());
  for (const auto& [name, total] : cycles) names.push_back(name);
  std::ranges::stable_sort(names, std::greater(), [&cycles](const std::string& name) { return cycles.at(name); });
  return names;
}

Figure cycles_in(const Field& function) { return function["cycles"].number(); }
Figure latency_in(const Field& function) {
  return ratio(function["read_latency"].number(), function["llc_reads"].number());
}

Html by_function(const ResultsFolder& folder, Chart chart, Figure (*figure_of)(const Field&)) {
  for (const Run& run : folder.runs) {
    if (run.result["functions"].members().empty()) continue;
    Series series{run.name, Series::Style::kBars, html::nth_colour(chart.series.size())};
    for (const std::string& name : chart.categories) {
      series.values.push_back(plotted(figure_of(run.result["functions"][name])));
    }
    chart.series.push_back(std::move(series));
  }
  return html::figure(std::move(chart));
}

Html functions_table(const ResultsFolder& folder, const std::vector<std::string>& names) {
  const std::string baseline = folder.results["baseline"].text();
  Table table({Table::text("Function"),
               Table::text("Run"),
               {"Calls"},
               {"Cycles"},
               {"Cycles", "over " + baseline},
               {"Loads"},
               {"L1D misses"},
               {"LLC reads"},
               {"Latency", "cycles per read"},
               {"DRAM reads"},
               {"Profiler's error", "cycles"}});
  for (const std::string& name : names) {
    Html label = html::code(name);
    const Figure before = cycles_in(folder.results["runs"][baseline]["functions"][name]);
    for (const Run& run : folder.runs) {
      const Field function = run.result["functions"][name];
      if (!function) continue;
      table.add_row({std::exchange(label, {}), folder.runs.size() > 1 ? run.name : "", amount(function["calls"]),
                     amount(function["cycles"]), run.name == baseline ? "" : factor(ratio(cycles_in(function), before)),
                     amount(function["loads"]), amount(function["l1d_misses"]), amount(function["llc_reads"]),
                     tenths(latency_in(function)), amount(function["dram_reads"]),
                     amount(function["error"]["cycles"])});
    }
  }
  return table.render();
}

}  // namespace

Html functions(const ResultsFolder& folder) {
  const std::vector<std::string> names = profiled_names(folder);
  if (names.empty()) return {};
  const Chart time{.title = "Time in each function", .y = {"Time", "cycles"}, .categories = names};
  const Chart latency{.title = "Mean latency of its reads", .y = {"Read latency", "cycles"}, .categories = names};
  return html::note(
             "The profiler's totals over all calls, callees included. Its error is against the simulator's own "
             "count.") +
         html::grid(by_function(folder, time, cycles_in) + by_function(folder, latency, latency_in)) +
         functions_table(folder, names);
}

}  // namespace vp::page
