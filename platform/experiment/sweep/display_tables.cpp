#include "platform/experiment/sweep/display_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "platform/instruments/profile/partial.h"
#include "platform/report/cells.h"

namespace vp::sweep {
namespace {

std::string figure_text(Figure figure, std::string_view unit = {}) {
  if (!figure) return kNone;
  if (unit == "×" || unit == "budgets") return fmt::format("{:.3f}", *figure);
  if (unit == "%") return fmt::format("{:.2f}", *figure);
  if (unit == "cycles" && *figure != std::trunc(*figure)) return fmt::format("{:.1f}", *figure);
  return (*figure < 0 ? "-" : "") + number(std::abs(*figure));
}

std::string rows_left_out(std::size_t count, std::size_t most) {
  return count <= most ? "" : fmt::format("And {} more, in sweep.csv and results.json.", with_commas(count - most));
}

std::string remark_on(const SearchAnswer& budget) {
  if (budget.outcome == outcome_name(BudgetSearch::Outcome::kUnknown)) return "no answer: a run did not finish";
  const std::string aside = budget.monotonic ? "" : "; but a larger one holds";
  if (budget.outcome == outcome_name(BudgetSearch::Outcome::kAll)) return "no share that was tried breaks it";
  const std::string breach =
      fmt::format("{}% gives {}", figure_text(budget.breaking_share), figure_text(budget.breaking_slowdown, "×"));
  return (budget.share ? "" : "none is low enough: ") + breach + aside;
}

}  // namespace

DisplayTable points_table(const SweepTable& table, const std::vector<std::string>& columns, std::size_t most_rows) {
  const auto any_row = [&table](const auto& test) { return std::ranges::any_of(table.rows, test); };
  const bool shows_status = any_row([](const Row& row) { return row.status != "finished"; });
  DisplayTable shown{.more = rows_left_out(table.rows.size(), most_rows)};
  for (const TableAxis& axis : table.axes) shown.headings.push_back(html::Table::text(axis.name));
  if (shows_status) shown.headings.push_back(html::Table::text("Status"));
  std::vector<std::pair<std::string, std::string>> with_figures;
  for (const std::string& column : columns) {
    if (!any_row([&column](const Row& row) { return row.figures.at(column).has_value(); })) continue;
    const ColumnTitle title = title_of(column);
    shown.headings.push_back({title.quantity, title.unit == "×" ? "" : title.unit});
    with_figures.emplace_back(column, title.unit);
  }
  for (std::size_t index = 0; index < std::min(table.rows.size(), most_rows); ++index) {
    const Row& row = table.rows[index];
    std::vector<std::string>& cells = shown.rows.emplace_back();
    for (const TableAxis& axis : table.axes) cells.push_back(row.point.at(axis.name));
    if (shows_status) cells.push_back(row.status);
    for (const auto& [column, unit] : with_figures)
      cells.push_back(figure_text(row.figures.at(column), unit) + partial_note(row.partial.contains(column)));
  }
  return shown;
}

DisplayTable budgets_table(const SweepTable& table, std::size_t most_rows) {
  const std::vector<SearchAnswer>& budgets = table.search->budgets;
  const std::span axes(table.axes.begin(), table.axes.end() - 1);
  DisplayTable shown{.more = rows_left_out(budgets.size(), most_rows)};
  for (const TableAxis& axis : axes) shown.headings.push_back(html::Table::text(axis.name));
  shown.headings.insert(shown.headings.end(), {{"Largest share"}, {"Slowdown"}, html::Table::text("Above it")});
  for (const SearchAnswer& budget : std::span(budgets).first(std::min(budgets.size(), most_rows))) {
    std::vector<std::string>& cells = shown.rows.emplace_back();
    for (const TableAxis& axis : axes) cells.push_back(budget.point.at(axis.name));
    cells.insert(cells.end(), {budget.share ? figure_text(budget.share) + '%' : kNone,
                               figure_text(budget.slowdown, "×"), remark_on(budget)});
  }
  return shown;
}

std::string search_question(const SweepTable& table) {
  return fmt::format("The largest share for each other core that keeps the victim's slowdown at or below {}",
                     table.search->max_slowdown);
}

DisplayTable expectations_table(const SweepTable& table) {
  DisplayTable shown{
      {html::Table::text("Expectation"), {"Min"}, {"Max"}, {"Points"}, {"Failed"}, html::Table::text("Outcome")}};
  for (const CheckedBounds& checked : table.expectations) {
    shown.rows.push_back({checked.name, figure_text(checked.min), figure_text(checked.max),
                          with_commas(checked.checked), with_commas(checked.failures.size()), checked.outcome});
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

}  // namespace vp::sweep
