#include "platform/experiment/sweep/sweep_summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/counted.h"
#include "platform/experiment/sweep/display_tables.h"
#include "platform/report/cells.h"

namespace vp::sweep {
namespace {

constexpr std::size_t kSummaryWidth = 120;
constexpr std::size_t kMostPrinted = 5;

std::string as_text(const DisplayTable& shown) {
  std::vector<Table::Column> columns;
  for (const auto& [name, unit, is_text] : shown.headings) columns.push_back({name, is_text ? kLeft : kRight, unit});
  Table table(columns);
  for (const std::vector<std::string>& cells : shown.rows) table.add_row(cells);
  return shown.rows.empty() ? "" : '\n' + table.render(kSummaryWidth) + (shown.more.empty() ? "" : shown.more + '\n');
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

std::string summary(const SweepTable& table, const std::vector<NamedColumn>& named) {
  constexpr std::size_t kMostRows = 100;
  std::string text = safe_line(table.description.empty() ? table.name : table.name + ": " + table.description);
  text += fmt::format("Fidelity: {}\n", table.fidelity);
  if (table.search) {
    text += '\n' + search_question(table) + ":\n" + as_text(budgets_table(table, kMostRows));
  } else {
    std::vector<std::string> columns = table.columns;
    std::erase_if(columns, [&named](const std::string& column) {
      return column != "slowdown" && column != "measured_cycles" && column != "others_bandwidth_percent" &&
             column != kFastErrorColumn && std::ranges::count(named, column, &NamedColumn::name) == 0;
    });
    text += as_text(points_table(table, columns, kMostRows));
  }
  return text + as_text(expectations_table(table));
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
  const DistinctRuns& runs = runner.runs();
  return fmt::format("{}; {} with the baselines: {} in the cache, {} to simulate{}\n",
                     counted(runner.points().size(), "point"), counted(runs.size(), "distinct run"),
                     with_commas(runs.cached()), with_commas(runs.size() - runs.cached()),
                     runner.searches().empty() ? "" : " before bisection");
}

}  // namespace vp::sweep
