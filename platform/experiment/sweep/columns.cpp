#include <fmt/core.h>

#include <algorithm>

#include "common/data_dir.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/experiment/sweep/sweep_table.h"
#include "platform/instruments/regulation/regulation_result.h"
#include "platform/instruments/tasks/task_keys.h"
#include "platform/report/report.h"
#include "platform/report/results_json.h"

namespace vp::sweep {
namespace {

constexpr const char* kBaselineColumn = "baseline_cycles";
constexpr const char* kVictimColumn = "bandwidth_percent";
constexpr const char* kOthersColumn = "others_bandwidth_percent";

/// The value of such a column is the largest, or least, of the numbers that match `path`, on the cores that `cores`
/// chooses.
struct StandardColumn {
  std::string name;
  std::string path;
  Cores cores = Cores::kAll;
  bool takes_least = false;
};

/// With no path, a column is computed from several figures.
std::vector<StandardColumn> standard_columns() {
  std::vector<StandardColumn> columns = {{"slowdown", "slowdown"},
                                         {"measured_cycles", "measured_cycles"},
                                         {kBaselineColumn, ""},
                                         {"cycles", "cycles"},
                                         {"mean_read_latency", "cores[*].measured.mean_read_latency", Cores::kVictim},
                                         {"worst_read_latency", "cores[*].measured.worst_read_latency", Cores::kVictim},
                                         {kVictimColumn, "cores[*].bandwidth_percent", Cores::kVictim},
                                         {kOthersColumn, ""}};
  for (const std::string name : {"budget_used", "overshoot", "worst_halt_delay", "missed_periods", "late_timers"})
    columns.push_back({name, "cores[*].regulation." + name});
  for (const FigureSpec& figure : registry().figures) {
    if (figure.is_shown(Shown::kEverywhere))
      columns.push_back({figure.path, figure.path, figure.cores, figure.worse == Worse::kLower});
  }
  return columns;
}

std::optional<StandardColumn> standard_column(std::string_view name) {
  const std::vector<StandardColumn> columns = standard_columns();
  const auto found = std::ranges::find(columns, name, &StandardColumn::name);
  return found == columns.end() ? std::nullopt : std::optional(*found);
}

Figure read_column(const StandardColumn& column, const Trial& trial, const std::map<std::string, double>& numbers) {
  const unsigned victim = trial.run->config.victim();
  Figure figure;
  if (column.name == kBaselineColumn) {
    if (trial.baseline != nullptr && trial.baseline->finished()) figure = trial.baseline->result->measured_cycles;
  } else if (column.name == kOthersColumn) {
    for (unsigned core = 0; core < trial.run->result->managers(); ++core)
      figure = figure.value_or(0) + (core == victim ? 0 : bandwidth_of(*trial.run->result, core));
  } else {
    const FigureSpec chosen{.path = column.path, .cores = column.cores};
    for (const auto& [path, value] : numbers) {
      if (vp::matches(column.path, path) && chosen.is_of_chosen_core(path, victim))
        figure = column.takes_least ? std::min(figure.value_or(value), value) : std::max(figure.value_or(value), value);
    }
  }
  return figure;
}

std::vector<std::string> built_in_columns(const SweepPoints& grid) {
  std::vector<std::string> names;
  for (const StandardColumn& column : standard_columns()) names.push_back(column.name);
  if (grid.compares_fidelities()) names.emplace_back(kFastErrorColumn);
  if (grid.sweep().search) names.emplace_back(kLargestShareColumn);
  return names;
}

}  // namespace

bool is_task_column(const std::string& name) {
  return name == kMissedDeadlines || vp::matches("tasks.*.worst_response", name);
}

bool is_reserved_column(std::string_view name) {
  return standard_column(name) || name == "status" || name == "fidelity" || name == kFastErrorColumn ||
         name == kLargestShareColumn || is_task_column(std::string(name));
}

std::vector<std::string> column_names(const SweepRunner& runner) {
  std::vector<std::string> names = built_in_columns(runner.points());
  const auto add = [&names](const std::string& name) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  };
  for (const NamedColumn& column : runner.points().sweep().columns) add(column.name);
  for (const std::string& path : runner.declared_figures()) {
    if (is_task_column(path)) add(path);
  }
  return names;
}

void check_columns(const SweepPoints& grid, const std::set<std::string>& declared) {
  std::vector<std::string> known = built_in_columns(grid);
  std::ranges::move(metric_paths(grid.resolve(0).runs.front().config), std::back_inserter(known));
  known.insert(known.end(), declared.begin(), declared.end());
  for (const auto& [name, origin] : grid.sweep().columns) {
    if (name == "host_seconds") {
      origin.fail("host_seconds would make equal sweeps give different tables", "read it from results.json");
    }
    if (name == "slowdown" && !grid.sweep().baseline)
      origin.fail("a slowdown needs a baseline", "remove baseline = false");
    if (std::ranges::count(grid.sweep().axes, name, &Axis::name) != 0) {
      origin.fail(in_quotes(name) + " is an axis, not a result", "name a result, such as slowdown");
    }
    const bool may_be_left_out = grid.is_altered() && (name.starts_with("metrics.") || name.starts_with(kTaskPrefix) ||
                                                       name.starts_with("functions."));
    if (may_be_left_out || std::ranges::count(known, name) != 0) continue;
    origin.fail("no run has a numeric result " + in_quotes(name), did_you_mean(name, known),
                {manual_page("scenarios.md") + " lists the columns"});
  }
}

std::map<std::string, Figure> figures_of(const Trial& trial, const std::vector<std::string>& columns) {
  std::map<std::string, Figure> figures;
  for (const std::string& name : columns) figures[name] = std::nullopt;
  if (!trial.run->result) return figures;
  const auto numbers = numeric_results({.result = *trial.run->result, .slowdown = trial.slowdown()});
  for (auto& [name, figure] : figures) {
    if (numbers.contains(name)) figure = numbers.at(name);
  }
  for (const StandardColumn& column : standard_columns()) figures[column.name] = read_column(column, trial, numbers);
  return figures;
}

ColumnTitle title_of(const std::string& column) {
  if (column == kBaselineColumn) return {"Baseline", "cycles"};
  if (column == kVictimColumn) return {"Victim's bandwidth", "%"};
  if (column == kOthersColumn) return {"Others' bandwidth", "%"};
  if (column == kFastErrorColumn) return {"Error of fast", "%"};
  if (column == kLargestShareColumn) return {"Largest share", "%"};
  if (column == kMissedDeadlines) return {registry().figure(column).label};
  if (is_task_column(column)) return {fmt::format("Worst of {}", split(column, '.').at(1)), "cycles"};
  const std::optional<StandardColumn> standard = standard_column(column);
  if (!standard) return {column};
  const FigureSpec& figure = registry().figure(standard->path);
  return {figure.label, figure.unit};
}

}  // namespace vp::sweep
