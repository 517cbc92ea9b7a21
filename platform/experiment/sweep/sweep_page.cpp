#include "platform/experiment/sweep/sweep_page.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/counted.h"
#include "platform/experiment/sweep/display_tables.h"
#include "platform/experiment/sweep/sweep_charts.h"
#include "platform/instruments/profile/partial.h"
#include "platform/report/html/page.h"
#include "platform/report/html/widgets.h"
#include "platform/report/version.h"

namespace vp::sweep {
namespace {

using html::Html;
using html::Tone;

constexpr std::size_t kMostPageRows = 1000;
constexpr std::size_t kMostListed = 20;

Html as_html(const DisplayTable& shown) {
  html::Table table(shown.headings);
  for (const std::vector<std::string>& cells : shown.rows) table.add_row({cells.begin(), cells.end()});
  return table.render() + html::note(shown.more);
}

Html lines_of(const std::vector<std::string>& lines) {
  return html::preformatted(fmt::to_string(fmt::join(lines, "\n")));
}

Html callout_for(const SweepTable& table, std::vector<std::string> Row::*lines, const char* heading, Tone tone) {
  Html listed;
  std::size_t count = 0;
  for (const Row& row : table.rows) {
    if (!(row.*lines).empty() && ++count <= kMostListed) listed += html::folded(row.name, lines_of(row.*lines));
  }
  if (count > kMostListed) listed += html::note("The rest are in results.json.");
  return count == 0 ? Html() : html::callout(fmt::format("{} {}", counted(count, "point"), heading), listed, tone);
}

Html introduction(const SweepTable& table) {
  Html text = html::wrap("p", "", table.description) +
              html::note(fmt::format("A sweep of {} · Fidelity: {} · apmu-vp {}",
                                     counted(table.search ? table.search->budgets.size() : table.rows.size(), "point"),
                                     table.fidelity, version())) +
              callout_for(table, &Row::problem, "did not finish", Tone::kBad) +
              callout_for(table, &Row::warnings, "gave warnings", Tone::kDoubtful);
  for (const CheckedBounds& checked : table.expectations) {
    if (checked.failures.empty()) continue;
    text +=
        html::callout("Expectation failed: " + checked.name, lines_of(failure_lines(checked, kMostListed)), Tone::kBad);
  }
  return text;
}

Html plots_of(const SweepTable& table) {
  Html plots;
  for (const Plot& plot : table.plots) {
    const std::string title = fmt::format("{} by {}", title_of(plot.y).quantity, plot.x);
    const bool partial =
        std::ranges::any_of(table.rows, [&plot](const Row& row) { return row.partial.contains(plot.y); });
    plots += html::titled((plot.title.empty() ? title : plot.title) + partial_note(partial), plot_charts(table, plot));
  }
  return plots;
}

}  // namespace

std::string sweep_page(const SweepTable& table) {
  html::Page page(table.name, introduction(table));
  if (table.search) {
    page.add_section("Budgets", html::wrap("p", "", search_question(table) + '.') +
                                    as_html(budgets_table(table, kMostPageRows)) + search_charts(table));
  }
  page.add_section("Plots", plots_of(table));
  page.add_section("Expectations", as_html(expectations_table(table)));
  std::vector<std::string> columns = table.columns;
  std::erase(columns, "cycles");  // For width: it is mostly the stressors' warm-up.
  page.add_section("Points", as_html(points_table(table, columns, kMostPageRows)));
  page.add_section("Command", html::preformatted(table.command));
  return page.render();
}

}  // namespace vp::sweep
