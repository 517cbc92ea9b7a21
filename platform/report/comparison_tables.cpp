#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/instruments/profile/partial.h"
#include "platform/report/cells.h"
#include "platform/report/summary.h"

namespace vp {
namespace {

std::vector<Field> differing_worst_first(const Field& figures) {
  std::vector<Field> differing = figures.members();
  std::erase_if(differing, [](const Field& figure) { return figure["rtl"].number() == figure["fast"].number(); });
  // A difference that has no percentage counts as the largest.
  std::ranges::stable_sort(differing, std::greater(), [](const Field& figure) {
    return std::abs(figure["error_percent"].number().value_or(INFINITY));
  });
  return differing;
}

/// The main figures, and then those others that differ most. results.json has all.
std::vector<std::string> shown_paths(const Field& figures, unsigned victim) {
  constexpr std::size_t kMostFurtherRows = 8;
  std::vector<std::string> paths = {"cycles", "measured_cycles", "slowdown"};
  for (const char* tally :
       {"instructions", "llc_reads", "llc_writes", "mem_reads", "mem_writes", "measured.mean_read_latency"}) {
    paths.push_back(core_path(victim, tally));
  }
  for (const Field& figure : figures.members()) {
    if (is_headline(figure.key(), victim) && std::ranges::count(paths, figure.key()) == 0)
      paths.push_back(figure.key());
  }
  std::erase_if(paths, [&figures](const std::string& path) {
    return !figures[path] || (figures[path]["rtl"].number() == 0 && figures[path]["fast"].number() == 0);
  });
  const std::size_t most = paths.size() + kMostFurtherRows;
  for (const Field& figure : differing_worst_first(figures)) {
    if (paths.size() < most && std::ranges::count(paths, figure.key()) == 0) paths.push_back(figure.key());
  }
  return paths;
}

// Only equal figures may read as 0.
std::string error_cell(const Field& figure) {
  const std::optional<double> error = figure["error_percent"].number();
  if (!error) return "differs";
  return *error == 0 ? "0" : fine_change(*error);
}

void add_figures(Table& table, const Field& rtl, const Field& comparison) {
  std::string label = rtl.key();
  if (const std::string status = comparison["fast"]["status"].text(); status != rtl["status"].text()) {
    table.add_row({std::exchange(label, ""), "status", rtl["status"].text(), status, "differs"});
  }
  if (const Field line = comparison["console_differs_from_line"]) {
    table.add_row({std::exchange(label, ""), "console.txt, from line " + line.spelling(), kNone, kNone, "differs"});
  }
  const auto cell = [](const Field& value) { return value ? number(*value.number()) : kNone; };
  for (const std::string& path : shown_paths(comparison["figures"], victim_of(rtl))) {
    const Field figure = comparison["figures"][path];
    table.add_row({std::exchange(label, ""), path + partial_note(is_partial(rtl, path)), cell(figure["rtl"]),
                   cell(figure["fast"]), error_cell(figure)});
  }
}

}  // namespace

std::vector<Table> comparison_tables(const Field& results) {
  Table figures({{"Run", kLeft}, {"Figure", kLeft}, {"rtl"}, {"fast"}, {"Error"}});
  Table runs({{"Run", kLeft},
              {"Figures", kRight, "compared"},
              {"Figures", kRight, "that differ"},
              {"Worst", kRight, "error"},
              {"Console"},
              {"rtl", kRight, "seconds"},
              {"fast", kRight, "seconds"},
              {"Speed-up"}});
  const auto seconds = [](const Field& run) { return fmt::format("{:.3f}", run["host_seconds"].number().value_or(0)); };
  for (const Field& comparison : results["comparison"].members()) {
    const Field rtl = results["runs"][comparison.key()];
    add_figures(figures, rtl, comparison);
    const std::vector<Field> differing = differing_worst_first(comparison["figures"]);
    const std::optional<double> speed_up = comparison["speed_up"].number();
    runs.add_row({rtl.key(), with_commas(comparison["figures"].members().size()), with_commas(differing.size()),
                  differing.empty() ? "0" : error_cell(differing.front()),
                  comparison["console_differs_from_line"] ? "differs" : "equal", seconds(rtl),
                  seconds(comparison["fast"]), speed_up ? fmt::format("{:.1f}x", *speed_up) : kNone});
  }
  return {figures, runs};
}

}  // namespace vp
