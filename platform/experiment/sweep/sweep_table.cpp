#include "platform/experiment/sweep/sweep_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/csv.h"
#include "common/text.h"
#include "platform/instruments/profile/profile_result.h"
#include "platform/report/report.h"
#include "platform/scenario/fidelity.h"
#include "platform/sim/registry.h"

namespace vp::sweep {
namespace {

std::string_view status_of(const Task& run) {
  if (run.result) return to_string(run.result->status);
  return run.timed_out ? "timeout" : "fault";
}

std::vector<std::string> problem_of(const Task& run) {
  if (run.finished()) return {};
  std::vector<std::string> lines = run.result ? run.result->diagnosis : std::vector<std::string>{};
  if (!run.result) std::ranges::for_each(split(run.fault, '\n'), [&](auto line) { lines.emplace_back(trim(line)); });
  if (lines.empty()) lines.emplace_back(status_of(run));
  return lines;
}

Row row_of(const SweepRunner& runner, const Trial& trial, const std::vector<std::string>& columns) {
  Row row{runner.name(trial), runner.points().place(trial.point), std::string(fidelity_of(trial.run->config)),
          std::string(status_of(*trial.run)), problem_of(*trial.run)};
  if (trial.share) row.point[kShareAxis] = fmt::to_string(*trial.share);
  if (row.problem.empty() && trial.baseline != nullptr && !trial.baseline->finished()) {
    row.problem = problem_of(*trial.baseline);
    row.problem.front().insert(0, "in its baseline: ");
  }
  if (trial.run->result) row.warnings = trial.run->result->warnings;
  row.figures = figures_of(trial, columns);
  for (const std::string& column : columns) {
    if (trial.run->result && is_partial(*trial.run->result, column)) row.partial.insert(column);
  }
  return row;
}

void add_fast_errors(std::vector<Row>& rows) {
  std::map<Place, Figure> rtl_cycles;
  for (Row& row : rows) {  // The RTL's row comes before its twin's.
    if (row.status != to_string(RunStatus::kFinished)) continue;
    Place place = row.point;
    const bool is_rtl = place.extract(std::string(kFidelityKey)).mapped() == to_string(Fidelity::kRtl);
    const Figure cycles = row.figures.at("measured_cycles");
    if (is_rtl) rtl_cycles[place] = cycles;
    if (!is_rtl) row.figures[kFastErrorColumn] = percent_over(cycles, rtl_cycles[place]);
  }
}

void add_budgets(const SweepRunner& runner, SweepTable& table) {
  const SweepPoints& points = runner.points();
  const Search& asked = *points.sweep().search;
  std::vector<SearchAnswer>& budgets =
      table.search.emplace(SearchResult{asked.max_slowdown, asked.max_missed_deadlines}).budgets;
  for (const BudgetSearch& search : runner.searches()) {
    const std::size_t point = budgets.size();
    budgets.push_back({.name = points.name(point),
                       .point = points.place(point),
                       .outcome = std::string(outcome_name(search.outcome())),
                       .share = search.answer() ? Figure(asked.share(*search.answer())) : std::nullopt,
                       .monotonic = search.is_monotonic()});
  }
  std::set<double> shares;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const Trial& trial = runner.trials()[row];
    SearchAnswer& budget = budgets[trial.point];
    shares.insert(*trial.share);
    table.rows[row].figures[kLargestShareColumn] = budget.share;
    if (trial.share == budget.share) {
      budget.slowdown = trial.slowdown();
      budget.missed_deadlines = trial.missed_deadlines();
    }
    if (budget.breaking_share || trial.judge(asked) != BudgetSearch::Finding::kBreaks) continue;
    budget.breaking_share = trial.share;
    budget.breaking_slowdown = trial.slowdown();
    budget.breaking_missed_deadlines = trial.missed_deadlines();
  }
  TableAxis& axis = table.axes.emplace_back(TableAxis{kShareAxis, {}});
  for (const double share : shares) axis.values.push_back(fmt::to_string(share));
}

CheckedBounds check_bounds(const Bounds& bounds, const std::vector<Row>& rows) {
  CheckedBounds checked{bounds.name, bounds.column, bounds.min, bounds.max};
  for (const Row& row : rows) {
    const Figure value = row.figures.at(bounds.column);
    const bool is_reference = bounds.column == kFastErrorColumn && row.point.at(std::string(kFidelityKey)) == "rtl";
    if (!row.problem.empty() || is_reference || !matches(row.point, bounds.where)) continue;
    ++checked.checked;
    const bool holds = value && *value >= bounds.min.value_or(*value) && *value <= bounds.max.value_or(*value);
    if (!holds) checked.failures[row.name] = value;
  }
  const Verdict verdict = checked.failures.empty() ? Verdict::kPassed : Verdict::kFailed;
  checked.outcome = to_string(checked.checked == 0 ? Verdict::kSkipped : verdict);
  return checked;
}

/// The longest axis, with the second longest as its series.
std::vector<Plot> default_plots(const Sweep& sweep, std::vector<TableAxis> axes) {
  if (sweep.search || axes.empty()) return {};
  std::ranges::stable_sort(axes, std::greater(), [](const TableAxis& axis) { return axis.values.size(); });
  return {{.x = axes[0].name,
           .series = axes.size() > 1 && axes[1].values.size() > 1 ? axes[1].name : "",
           .y = sweep.baseline ? "slowdown" : "measured_cycles"}};
}

std::string figure_cell(Figure figure) {
  if (!figure) return {};
  return *figure == std::trunc(*figure) ? fmt::format("{:.0f}", *figure) : fmt::format("{:.7g}", *figure);
}

}  // namespace

bool matches(const Place& place, const Selection& selection) {
  // An axis that the command line has removed selects nothing away.
  return std::ranges::all_of(selection, [&place](const auto& wanted) {
    const auto found = place.find(wanted.first);
    return found == place.end() || std::ranges::count(wanted.second, found->second) != 0;
  });
}

SweepTable make_table(const SweepRunner& runner, const std::string& command) {
  const Sweep& sweep = runner.points().sweep();
  SweepTable table{sweep.name, sweep.description, command};
  for (const Axis& axis : sweep.axes) table.axes.push_back({axis.name, axis.labels()});
  table.columns = column_names(runner);
  for (const FigureSpec& figure : registry().figures) {
    if (figure.is_shown(Shown::kEverywhere)) table.declared[figure.path] = {figure.label, figure.unit};
  }
  for (const Trial& trial : runner.trials()) table.rows.push_back(row_of(runner, trial, table.columns));

  table.fidelity = table.rows.front().fidelity;
  if (std::ranges::any_of(table.rows, [&table](const Row& row) { return row.fidelity != table.fidelity; })) {
    table.fidelity = runner.points().compares_fidelities() ? "both" : kMixedFidelity;
  }
  if (runner.points().compares_fidelities()) add_fast_errors(table.rows);
  if (sweep.search) add_budgets(runner, table);
  table.plots = sweep.plots.empty() ? default_plots(sweep, table.axes) : sweep.plots;
  for (const Bounds& bounds : sweep.expectations) table.expectations.push_back(check_bounds(bounds, table.rows));
  return table;
}

std::string table_csv(const SweepTable& table) {
  const bool adds_fidelity = std::ranges::count(table.axes, kFidelityKey, &TableAxis::name) == 0;
  std::string csv;
  for (const TableAxis& axis : table.axes) csv += csv_text(axis.name) + ',';
  csv += adds_fidelity ? "fidelity,status" : "status";
  for (const std::string& column : table.columns) csv += ',' + csv_text(column);
  const bool marks = std::ranges::any_of(table.rows, [](const Row& row) { return !row.partial.empty(); });
  csv += marks ? ",partial\n" : "\n";
  for (const Row& row : table.rows) {
    for (const TableAxis& axis : table.axes) {
      const std::string& label = row.point.at(axis.name);
      csv += (number_in(label) ? label : csv_text(label)) + ',';
    }
    csv += (adds_fidelity ? row.fidelity + ',' : "") + row.status;
    for (const std::string& column : table.columns) csv += ',' + figure_cell(row.figures.at(column));
    if (marks) csv += ',' + csv_text(fmt::to_string(fmt::join(row.partial, " ")));
    csv += '\n';
  }
  return csv;
}

}  // namespace vp::sweep
