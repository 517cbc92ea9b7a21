#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "platform/instruments/profile/partial.h"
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

PartialCauses partial_causes(const Field& function) { return function["partial"].words(); }
Figure cycles_in(const Field& function) { return function["cycles"].number(); }
Figure latency_in(const Field& function) {
  return ratio(function["read_latency"].number(), function["llc_reads"].number());
}

/// In any run.
bool is_ever_partial(const ResultsFolder& folder, const std::string& name, const char* figure) {
  return std::ranges::any_of(
      folder.runs, [&](const Run& run) { return is_partial(partial_causes(run.result["functions"][name]), figure); });
}

Html by_function(const ResultsFolder& folder, Chart chart, Figure (*figure_of)(const Field&), const char* figure) {
  for (const Run& run : folder.runs) {
    if (run.result["functions"].members().empty()) continue;
    Series series{run.name, Series::Style::kBars, html::nth_colour(chart.series.size())};
    for (const std::string& name : chart.categories) {
      series.values.push_back(plotted(figure_of(run.result["functions"][name])));
    }
    chart.series.push_back(std::move(series));
  }
  for (std::string& name : chart.categories) name += partial_note(is_ever_partial(folder, name, figure));
  return html::figure(std::move(chart));
}

Html functions_table(const ResultsFolder& folder, const std::vector<std::string>& names) {
  const std::string baseline = folder.results["baseline"].text();
  std::vector<Table::Column> columns = {Table::text("Function"),
                                        Table::text("Run"),
                                        {"Calls"},
                                        {"Cycles"},
                                        {"Cycles", "over " + baseline},
                                        {"Loads"},
                                        {"L1D misses"},
                                        {"LLC reads"},
                                        {"Latency", "cycles per read"},
                                        {"DRAM reads"},
                                        {"Profiler's error", "cycles"}};
  // Every cause touches the latency.
  const bool marks = std::ranges::any_of(
      names, [&](const std::string& name) { return is_ever_partial(folder, name, "read_latency"); });
  if (marks) columns.push_back(Table::text("* partial"));
  Table table(columns);
  for (const std::string& name : names) {
    Html label = html::code(name);
    const Field before = folder.results["runs"][baseline]["functions"][name];
    for (const Run& run : folder.runs) {
      const Field function = run.result["functions"][name];
      if (!function) continue;
      const PartialCauses causes = partial_causes(function);
      PartialCauses of_both = partial_causes(before);
      of_both.insert(causes.begin(), causes.end());
      const auto marked = [](const std::string& text, const PartialCauses& by, const char* figure) {
        return text.empty() ? text : text + partial_mark(by, figure);
      };
      const auto cell = [&](const char* figure) { return marked(amount(function[figure]), causes, figure); };
      std::vector<Html> row = {
          std::exchange(label, {}),
          folder.runs.size() > 1 ? run.name : "",
          cell("calls"),
          cell("cycles"),
          run.name == baseline ? "" : marked(factor(ratio(cycles_in(function), cycles_in(before))), of_both, "cycles"),
          cell("loads"),
          cell("l1d_misses"),
          cell("llc_reads"),
          marked(tenths(latency_in(function)), causes, "read_latency"),
          cell("dram_reads"),
          marked(amount(function["error"]["cycles"]), causes, "error")};
      if (marks) row.emplace_back(fmt::to_string(fmt::join(causes, " ")));
      table.add_row(row);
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
         html::grid(by_function(folder, time, cycles_in, "cycles") +
                    by_function(folder, latency, latency_in, "read_latency")) +
         functions_table(folder, names);
}

}  // namespace vp::page
