#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "common/text.h"
#include "platform/experiment/sweep/sweep_output.h"
#include "platform/instruments/profile/partial.h"
#include "platform/report/cells.h"

namespace vp::sweep {
namespace {

std::string figure_text(Figure figure, std::string_view unit = {}) {
  if (!figure) return kNone;
  if (unit == "×" || unit == "budgets") return fmt::format("{:.3f}", *figure);
  if (unit == "%") return fmt::format("{:.2f}", *figure);
  if (unit == "cycles" && *figure != std::trunc(*figure)) return fmt::format("{:.1f}", *figure);
  return signed_number(*figure);
}

std::string rows_left_out(std::size_t count, std::size_t most) {
  return count <= most ? "" : fmt::format("And {} more, in sweep.csv and results.json.", with_commas(count - most));
}

std::string breach_of(const SearchAnswer& budget, const SearchResult& search) {
  std::vector<std::string> figures;
  if (search.max_slowdown) figures.push_back(figure_text(budget.breaking_slowdown, "×"));
  if (search.max_missed_deadlines)
    figures.push_back(
        counted(static_cast<std::size_t>(budget.breaking_missed_deadlines.value_or(0)), "missed deadline"));
  return fmt::format("{}% gives {}", figure_text(budget.breaking_share), fmt::join(figures, " and "));
}

std::string remark_on(const SearchAnswer& budget, const SearchResult& search) {
  if (budget.outcome == outcome_name(BudgetSearch::Outcome::kUnknown))
    return search.max_missed_deadlines ? "no answer: a run did not finish, or a task completed no job"
                                       : "no answer: a run did not finish";
  const std::string aside = budget.monotonic ? "" : "; but a larger one holds";
  if (budget.outcome == outcome_name(BudgetSearch::Outcome::kAll)) return "no share that was tried breaks it";
  return (budget.share ? "" : "none is low enough: ") + breach_of(budget, search) + aside;
}

constexpr std::size_t kSummaryWidth = 120;
constexpr std::size_t kMostPrinted = 5;

std::string as_text(const DisplayTable& shown) {
  const std::string lines = shown.table.render(kSummaryWidth);
  return lines.empty() ? "" : '\n' + lines + (shown.more.empty() ? "" : shown.more + '\n');
}

std::string safe_line(const std::string& text) { return printable(text, text.size()) + '\n'; }

std::string first_of(const SweepTable& table, std::vector<std::string> Row::*lines, const char* kind) {
  std::string text;
  std::size_t count = 0;
  for (const Row& row : table.rows) {
    if ((row.*lines).empty() || ++count > kMostPrinted) continue;
    text += safe_line(fmt::format("vp: {}run '{}': {}", kind, row.name, (row.*lines).front()));
    for (std::size_t line = 1; line < (row.*lines).size(); ++line) text += safe_line("  " + (row.*lines)[line]);
  }
  if (count > kMostPrinted) text += fmt::format("vp: {}and {} more, in results.json\n", kind, count - kMostPrinted);
  return text;
}

}  // namespace

DisplayTable points_table(const SweepTable& table, const std::vector<std::string>& columns, std::size_t most_rows) {
  const auto any_row = [&table](const auto& test) { return std::ranges::any_of(table.rows, test); };
  const bool shows_status = any_row([](const Row& row) { return row.status != "finished"; });
  std::vector<Table::Column> headings;
  for (const TableAxis& axis : table.axes) headings.push_back({axis.name, kLeft});
  if (shows_status) headings.push_back({"Status", kLeft});
  std::vector<std::pair<std::string, std::string>> with_figures;
  for (const std::string& column : columns) {
    if (!any_row([&column](const Row& row) { return row.figures.at(column).has_value(); })) continue;
    const ColumnTitle title = table.title(column);
    headings.push_back({title.quantity, kRight, title.unit == "×" ? "" : title.unit});
    with_figures.emplace_back(column, title.unit);
  }
  Table shown(headings);
  for (const Row& row : std::span(table.rows).first(std::min(table.rows.size(), most_rows))) {
    std::vector<std::string> cells;
    for (const TableAxis& axis : table.axes) cells.push_back(row.point.at(axis.name));
    if (shows_status) cells.push_back(row.status);
    for (const auto& [column, unit] : with_figures)
      cells.push_back(figure_text(row.figures.at(column), unit) + partial_note(row.partial.contains(column)));
    shown.add_row(std::move(cells));
  }
  return {shown, rows_left_out(table.rows.size(), most_rows)};
}

DisplayTable budgets_table(const SweepTable& table, std::size_t most_rows) {
  const std::vector<SearchAnswer>& budgets = table.search->budgets;
  const std::span axes(table.axes.begin(), table.axes.end() - 1);
  std::vector<Table::Column> headings;
  for (const TableAxis& axis : axes) headings.push_back({axis.name, kLeft});
  headings.push_back({"Largest share"});
  if (table.search->max_slowdown) headings.push_back({"Slowdown"});
  if (table.search->max_missed_deadlines) headings.push_back({"Missed deadlines"});
  headings.push_back({"Above it", kLeft});
  Table shown(headings);
  for (const SearchAnswer& budget : std::span(budgets).first(std::min(budgets.size(), most_rows))) {
    std::vector<std::string> cells;
    for (const TableAxis& axis : axes) cells.push_back(budget.point.at(axis.name));
    cells.push_back(budget.share ? figure_text(budget.share) + '%' : kNone);
    if (table.search->max_slowdown) cells.push_back(figure_text(budget.slowdown, "×"));
    if (table.search->max_missed_deadlines) cells.push_back(figure_text(budget.missed_deadlines));
    cells.push_back(remark_on(budget, *table.search));
    shown.add_row(std::move(cells));
  }
  return {shown, rows_left_out(budgets.size(), most_rows)};
}

std::string search_question(const SweepTable& table) {
  std::vector<std::string> bounds;
  if (const Figure most = table.search->max_slowdown)
    bounds.push_back(fmt::format("the victim's slowdown at or below {}", *most));
  if (const Figure most = table.search->max_missed_deadlines)
    bounds.push_back(*most == 0 ? "every deadline" : "the missed deadlines at or below " + figure_text(most));
  return fmt::format("The largest share for each other core that keeps {}", fmt::join(bounds, ", and "));
}

Table expectations_table(const SweepTable& table) {
  Table shown({{"Expectation", kLeft}, {"Min"}, {"Max"}, {"Points"}, {"Failed"}, {"Outcome", kLeft}});
  for (const CheckedBounds& checked : table.expectations) {
    shown.add_row({checked.name, figure_text(checked.min), figure_text(checked.max), with_commas(checked.checked),
                   with_commas(checked.failures.size()), checked.outcome});
  }
  return shown;
}

std::vector<std::string> failure_lines(const CheckedBounds& checked, std::size_t most) {
  std::vector<std::string> lines;
  for (const auto& [row, figure] : checked.failures) {
    if (lines.size() == most) {
      lines.push_back(fmt::format("and {} more", with_commas(checked.failures.size() - most)));
      break;
    }
    lines.push_back(fmt::format("{} is {} at {}", checked.column, figure ? figure_text(figure) : "missing", row));
  }
  return lines;
}

std::string summary(const SweepTable& table, const std::vector<NamedColumn>& named) {
  constexpr std::size_t kMostRows = 100;
  std::string text = safe_line(table.description.empty() ? table.name : table.name + ": " + table.description);
  text += fmt::format("Fidelity: {}\n", table.fidelity);
  if (table.search) {
    text += '\n' + search_question(table) + ":\n" + as_text(budgets_table(table, kMostRows));
  } else {
    std::vector<std::string> columns = table.columns;
    std::erase_if(columns, [&](const std::string& column) {
      return column != "slowdown" && column != "measured_cycles" && column != "others_bandwidth_percent" &&
             column != kFastErrorColumn && !is_task_column(column) && !table.declared.contains(column) &&
             std::ranges::count(named, column, &NamedColumn::name) == 0;
    });
    text += as_text(points_table(table, columns, kMostRows));
  }
  return text + as_text({expectations_table(table)});
}

std::string problems(const SweepTable& table) {
  std::string text = first_of(table, &Row::warnings, "warning: ") + first_of(table, &Row::problem, "");
  for (const CheckedBounds& checked : table.expectations) {
    if (checked.checked == 0) {
      text += fmt::format("vp: notice: skipped the expectation {}: no point of it finished, or was selected\n",
                          in_quotes(checked.name));
    }
    if (!checked.failures.empty()) text += fmt::format("vp: expectation {} failed:\n", in_quotes(checked.name));
    for (const std::string& line : failure_lines(checked, kMostPrinted)) text += safe_line("  " + line);
  }
  return text;
}

std::string listing(const SweepRunner& runner) {
  std::string text;
  for (const Trial& trial : runner.trials()) {
    const bool is_cached = trial.run->result && (trial.baseline == nullptr || trial.baseline->result);
    text += safe_line(fmt::format("{:<8}{}", is_cached ? "cached" : "to run", runner.name(trial)));
  }
  return text;
}

std::string work_ahead(const SweepRunner& runner) {
  const std::deque<Task>& runs = runner.runs();
  const std::size_t cached = std::ranges::count_if(runs, [](const Task& run) { return run.result.has_value(); });
  return fmt::format("{}; {} with the baselines: {} in the cache, {} to simulate{}\n",
                     counted(runner.points().size(), "point"), counted(runs.size(), "distinct run"),
                     with_commas(cached), with_commas(runs.size() - cached),
                     runner.searches().empty() ? "" : " before bisection");
}

}  // namespace vp::sweep
