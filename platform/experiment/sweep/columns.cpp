#include "platform/experiment/sweep/columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/data_dir.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/report/expectations.h"
#include "platform/report/results_json.h"

namespace vp::sweep {
namespace {

const CoreResult& victim_of(const Trial& trial) { return trial.run->result->cores.at(trial.run->config.victim()); }

Figure others_bandwidth(const Trial& trial) {
  double sum = 0;
  for (const CoreResult& core : trial.run->result->cores)
    sum += &core == &victim_of(trial) ? 0 : core.bandwidth_percent;
  return sum;
}

Figure baseline_cycles(const Trial& trial) {
  if (trial.baseline == nullptr || !trial.baseline->finished()) return std::nullopt;
  return trial.baseline->result->measured_cycles;
}

template <auto Field>
Figure worst_regulated(const Trial& trial) {
  Figure worst;
  for (const CoreResult& core : trial.run->result->cores) {
    if (core.regulation) worst = std::max(worst, Figure(*core.regulation.*Field));
  }
  return worst;
}

struct StandardColumn {
  std::string_view name;
  const char* quantity;
  const char* unit;
  /// The trial's run has a result.
  Figure (*read)(const Trial&);
};

constexpr std::array<StandardColumn, 13> kStandardColumns = {{
    {"slowdown", "Slowdown", "×", [](const Trial& trial) { return trial.slowdown(); }},
    {"measured_cycles", "Measured", "cycles",
     [](const Trial& trial) { return Figure(trial.run->result->measured_cycles); }},
    {"baseline_cycles", "Baseline", "cycles", baseline_cycles},
    {"cycles", "Whole run", "cycles", [](const Trial& trial) { return Figure(trial.run->result->cycles); }},
    {"mean_read_latency", "Mean read latency", "cycles",
     [](const Trial& trial) { return Figure(victim_of(trial).measured.mean_read_latency); }},
    {"worst_read_latency", "Worst read latency", "cycles",
     [](const Trial& trial) { return Figure(victim_of(trial).measured.worst_read_latency); }},
    {"bandwidth_percent", "Victim's bandwidth", "%",
     [](const Trial& trial) { return Figure(victim_of(trial).bandwidth_percent); }},
    {"others_bandwidth_percent", "Others' bandwidth", "%", others_bandwidth},
    {"budget_used", "Most spent", "budgets", worst_regulated<&Regulation::budget_used>},
    {"overshoot", "Overshoot", "budgets", worst_regulated<&Regulation::overshoot>},
    {"worst_halt_delay", "Worst halt delay", "cycles", worst_regulated<&Regulation::worst_halt_delay>},
    {"missed_periods", "Missed periods", "", worst_regulated<&Regulation::missed_periods>},
    {"late_timers", "Late timers", "", worst_regulated<&Regulation::late_timers>},
}};

const StandardColumn* standard_column(std::string_view name) {
  const auto* found = std::ranges::find(kStandardColumns, name, &StandardColumn::name);
  return found == kStandardColumns.end() ? nullptr : found;
}

std::vector<std::string> built_in_columns(const SweepPoints& grid) {
  std::vector<std::string> names;
  names.reserve(kStandardColumns.size());
  for (const StandardColumn& column : kStandardColumns) names.emplace_back(column.name);
  if (grid.compares_fidelities()) names.emplace_back(kFastErrorColumn);
  if (grid.sweep().search) names.emplace_back(kLargestShareColumn);
  return names;
}

}  // namespace

bool is_reserved_column(std::string_view name) {
  return standard_column(name) != nullptr || name == "status" || name == "fidelity" || name == kFastErrorColumn ||
         name == kLargestShareColumn;
}

std::vector<std::string> column_names(const SweepPoints& grid) {
  std::vector<std::string> names = built_in_columns(grid);
  for (const NamedColumn& column : grid.sweep().columns) {
    if (std::ranges::count(names, column.name) == 0) names.push_back(column.name);
  }
  return names;
}

void check_columns(const SweepPoints& grid, const std::set<std::string>& declared) {
  std::vector<std::string> known = built_in_columns(grid);
  std::ranges::move(metric_paths(), std::back_inserter(known));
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
    const bool may_be_left_out = grid.is_altered() && (name.starts_with("metrics.") || name.starts_with("functions."));
    if (may_be_left_out || std::ranges::count(known, name) != 0) continue;
    origin.fail("no run has a numeric result " + in_quotes(name), did_you_mean(name, known),
                {manual_page("scenarios.md") + " lists the columns"});
  }
}

std::vector<Figure> figures_of(const Trial& trial, const std::vector<std::string>& columns) {
  std::vector<Figure> figures(columns.size());
  if (!trial.run->result) return figures;
  std::map<std::string, double> numbers;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (const StandardColumn* column = standard_column(columns[index])) {
      figures[index] = column->read(trial);
    } else if (!is_reserved_column(columns[index])) {
      if (numbers.empty()) numbers = numeric_results({.result = *trial.run->result});
      if (const auto found = numbers.find(columns[index]); found != numbers.end()) figures[index] = found->second;
    }
  }
  return figures;
}

ColumnTitle title_of(const std::string& column) {
  if (const StandardColumn* standard = standard_column(column)) return {standard->quantity, standard->unit};
  if (column == kFastErrorColumn) return {"Error of fast", "%"};
  if (column == kLargestShareColumn) return {"Largest share", "%"};
  return {column};
}

}  // namespace vp::sweep
