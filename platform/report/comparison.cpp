#include "platform/report/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "platform/instruments/profile/profile_result.h"
#include "platform/report/cells.h"
#include "platform/report/changes.h"
#include "platform/report/results_json.h"

namespace vp {
namespace {

/// Of the figures that differ but are no main ones. results.json has all.
constexpr std::size_t kMostFurtherRows = 8;

using NamedFigure = std::pair<std::string, ComparedFigure>;

Comparison compare_run(const RunReport& rtl, const RunReport& fast) {
  Comparison comparison{fast};
  for (const auto& [path, value] : numeric_results(rtl)) comparison.figures[path].rtl = value;
  for (const auto& [path, value] : numeric_results(fast)) comparison.figures[path].fast = value;
  comparison.figures.erase("host_seconds");
  if (fast.result.host_seconds > 0) comparison.speed_up = rtl.result.host_seconds / fast.result.host_seconds;
  return comparison;
}

/// A difference that has no percentage counts as the largest.
double size_of_error(const ComparedFigure& figure) {
  return std::abs(figure.error_percent().value_or(std::numeric_limits<double>::infinity()));
}

std::vector<NamedFigure> differing_worst_first(const Comparison& comparison) {
  std::vector<NamedFigure> figures(comparison.figures.begin(), comparison.figures.end());
  std::erase_if(figures, [](const NamedFigure& named) { return named.second.rtl == named.second.fast; });
  std::ranges::stable_sort(figures, std::greater(),
                           [](const NamedFigure& named) { return size_of_error(named.second); });
  return figures;
}

std::vector<std::string> main_paths(const Comparison& comparison) {
  std::vector<std::string> paths = {"cycles", "measured_cycles", "slowdown"};
  for (const char* tally :
       {"instructions", "llc_reads", "llc_writes", "mem_reads", "mem_writes", "measured.mean_read_latency"}) {
    paths.push_back(fmt::format("cores[{}].{}", comparison.fast.config.victim(), tally));
  }
  for (const auto& [path, figure] : comparison.figures) {
    if (is_headline(path, comparison.fast.config.victim()) && std::ranges::count(paths, path) == 0)
      paths.push_back(path);
  }
  std::erase_if(paths, [&comparison](const std::string& path) {
    const auto found = comparison.figures.find(path);
    return found == comparison.figures.end() || (found->second.rtl == 0 && found->second.fast == 0);
  });
  return paths;
}

// Only equal figures may read as 0.
std::string error_cell(const ComparedFigure& figure) {
  const std::optional<double> error = figure.error_percent();
  if (!error) return "differs";
  if (*error == 0) return "0";
  return std::abs(*error) < 0.01 ? fmt::format("{:+.1g}%", *error) : fmt::format("{:+.2f}%", *error);
}

void add_figures(Table& table, const RunReport& rtl, const Comparison& comparison) {
  std::string label = rtl.name;
  if (const RunStatus status = comparison.fast.result.status; status != rtl.result.status) {
    table.add_row({std::exchange(label, ""), "status", std::string(to_string(rtl.result.status)),
                   std::string(to_string(status)), "differs"});
  }
  if (const std::optional<std::size_t> line = comparison.console_differs_from_line) {
    table.add_row({std::exchange(label, ""), fmt::format("console.txt, from line {}", *line), kNone, kNone, "differs"});
  }
  std::vector<std::string> paths = main_paths(comparison);
  const std::size_t most = paths.size() + kMostFurtherRows;
  for (const auto& [path, figure] : differing_worst_first(comparison)) {
    if (paths.size() < most && std::ranges::count(paths, path) == 0) paths.push_back(path);
  }
  for (const std::string& path : paths) {
    const ComparedFigure& figure = comparison.figures.at(path);
    table.add_row({std::exchange(label, ""), path + partial_note(is_partial(rtl.result, path)),
                   figure.rtl ? number(*figure.rtl) : kNone, figure.fast ? number(*figure.fast) : kNone,
                   error_cell(figure)});
  }
}

}  // namespace

std::vector<Comparison> compare_fidelities(const Report& rtl, const Report& fast) {
  std::vector<Comparison> comparisons;
  for (const RunReport& run : rtl.runs) {
    if (const RunReport* twin = fast.find_run(run.name)) comparisons.push_back(compare_run(run, *twin));
  }
  return comparisons;
}

std::vector<Table> comparison_tables(const Report& report) {
  if (!report.comparisons) return {};
  Table figures({{"Run", kLeft}, {"Figure", kLeft}, {"rtl"}, {"fast"}, {"Error"}});
  Table runs({{"Run", kLeft},
              {"Figures", kRight, "compared"},
              {"Figures", kRight, "that differ"},
              {"Worst", kRight, "error"},
              {"Console"},
              {"rtl", kRight, "seconds"},
              {"fast", kRight, "seconds"},
              {"Speed-up"}});
  for (const Comparison& comparison : *report.comparisons) {
    const RunReport& rtl = *report.find_run(comparison.fast.name);
    add_figures(figures, rtl, comparison);
    const std::vector<NamedFigure> differing = differing_worst_first(comparison);
    runs.add_row({rtl.name, with_commas(comparison.figures.size()), with_commas(differing.size()),
                  differing.empty() ? "0" : error_cell(differing.front().second),
                  comparison.console_differs_from_line ? "differs" : "equal",
                  fmt::format("{:.3f}", rtl.result.host_seconds),
                  fmt::format("{:.3f}", comparison.fast.result.host_seconds),
                  comparison.speed_up ? fmt::format("{:.1f}x", *comparison.speed_up) : kNone});
  }
  return {figures, runs};
}

}  // namespace vp
