#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/data_dir.h"
#include "common/text.h"
#include "platform/experiment/sweep/sweep_output.h"
#include "platform/instruments/profile/partial.h"
#include "platform/instruments/tasks/task_keys.h"
#include "platform/report/html/chart.h"
#include "platform/report/html/html.h"

namespace vp::sweep {
namespace {

using html::Html;
using html::Tone;

constexpr std::size_t kMostPageRows = 1000;
constexpr std::size_t kMostListed = 20;
constexpr std::size_t kMostCharts = 24;
constexpr std::size_t kMostBars = 300;
constexpr std::size_t kMostSeries = 36;

/// The figures of one chart, by the labels of their series and of their x.
struct Facet {
  std::string title;
  std::map<std::string, std::map<std::string, double>> series{};
  std::set<std::string> xs{};
};

const TableAxis* find_axis(const SweepTable& table, const std::string& name) {
  const auto found = std::ranges::find(table.axes, name, &TableAxis::name);
  return found == table.axes.end() ? nullptr : &*found;
}

std::vector<Facet> facets_of(const SweepTable& table, const Plot& plot) {
  std::vector<Facet> facets;
  std::map<std::vector<std::string>, std::size_t> indices;
  for (const Row& row : table.rows) {
    const auto figure = row.figures.find(plot.y);
    if (row.status != "finished" || figure == row.figures.end() || !figure->second || !matches(row.point, plot.where)) {
      continue;
    }
    std::vector<std::string> rest;
    for (const TableAxis& axis : table.axes) {
      if (axis.name != plot.x && axis.name != plot.series) rest.push_back(axis.name + " = " + row.point.at(axis.name));
    }
    const auto [index, is_new] = indices.try_emplace(rest, facets.size());
    if (is_new) facets.push_back({fmt::to_string(fmt::join(rest, ", "))});
    Facet& facet = facets[index->second];
    const auto series = row.point.find(plot.series);
    facet.series[series == row.point.end() ? "" : series->second][row.point.at(plot.x)] = *figure->second;
    facet.xs.insert(row.point.at(plot.x));
  }
  return facets;
}

html::Chart chart_of(const SweepTable& table, const Plot& plot, const Facet& facet, const html::Axis& y) {
  html::Chart chart{.title = facet.title, .x = {.quantity = plot.x, .logarithmic = plot.log_x}, .y = y};
  if (plot.x == kShareAxis && table.search) chart.x = {"Share", "%"};
  std::vector<std::string> xs = find_axis(table, plot.x)->values;
  std::erase_if(xs, [&facet](const std::string& label) { return !facet.xs.contains(label); });
  if (xs.size() > 1 && std::ranges::all_of(xs, [](const std::string& label) { return number_in(label).has_value(); })) {
    std::ranges::sort(xs, {}, number_in);
    for (const std::string& label : xs) chart.positions.push_back(*number_in(label));
  } else {
    chart.categories = xs;
  }
  // A value has one colour in all charts.
  const TableAxis* series_axis = find_axis(table, plot.series);
  const std::vector<std::string> names = series_axis != nullptr ? series_axis->values : std::vector<std::string>{""};
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto figures = facet.series.find(names[index]);
    if (figures == facet.series.end()) continue;
    const std::string name = number_in(names[index]) ? plot.series + " = " + names[index] : names[index];
    html::Series& series = chart.series.emplace_back(
        html::Series{.name = series_axis != nullptr ? name : y.quantity, .colour = html::nth_colour(index)});
    for (const std::string& x : xs) series.values.push_back(figures->second.contains(x) ? figures->second.at(x) : NAN);
  }
  if (chart.series.size() == 1 && series_axis != nullptr) {  // It gets no legend.
    chart.title += fmt::format("{}{} = {}", chart.title.empty() ? "" : ", ", plot.series, facet.series.begin()->first);
  }
  for (const auto& [name, value] : plot.lines) chart.levels.push_back({name, value});
  return chart;
}

/// All charts of a plot share it, so that they can be compared.
html::Axis common_scale(const ColumnTitle& title, const Plot& plot, const std::vector<Facet>& facets) {
  html::Axis y{title.quantity, title.unit};
  const auto reach = [&y](double value) {
    y.min = std::min(y.min.value_or(value), value);
    y.max = std::max(y.max.value_or(value), value);
  };
  reach(plot.y == "slowdown" ? 1 : 0);
  for (const auto& [name, value] : plot.lines) reach(value);
  for (const Facet& facet : facets) {
    for (const auto& [name, figures] : facet.series) {
      for (const auto& [x, value] : figures) reach(value);
    }
  }
  return y;
}

/// A chart for each combination of the axes that the plot leaves over.
Html plot_charts(const SweepTable& table, const Plot& plot) {
  if (find_axis(table, plot.x) == nullptr) return {};
  std::vector<Facet> facets = facets_of(table, plot);
  const std::size_t count = facets.size();
  if (count > kMostCharts) facets.erase(facets.begin() + kMostCharts, facets.end());
  const html::Axis y = common_scale(table.title(plot.y), plot, facets);
  Html charts;
  std::size_t drawn = 0;
  for (const Facet& facet : facets) {
    const html::Chart chart = chart_of(table, plot, facet, y);
    if (chart.series.size() > kMostSeries || chart.categories.size() * chart.series.size() > kMostBars) continue;
    charts += html::figure(chart);
    ++drawn;
  }
  if (drawn > 1) charts = html::grid(charts);
  if (drawn == count) return charts;
  return charts +
         html::note(fmt::format("{} of {} would be too much to read. A [[plot]] with 'where' picks some points.",
                                with_commas(count - drawn), counted(count, "chart")));
}

/// The answers of a search as bars, and each point's bounded figures over the shares that were tried.
Html search_charts(const SweepTable& table) {
  const std::vector<SearchAnswer>& budgets = table.search->budgets;
  const ColumnTitle title = title_of(kLargestShareColumn);
  html::Chart bars{.y = {.quantity = title.quantity, .unit = title.unit, .min = 0}, .series = {{title.quantity}}};
  for (const SearchAnswer& budget : budgets) {
    std::vector<std::string> labels;
    for (auto axis = table.axes.begin(); axis + 1 != table.axes.end(); ++axis)
      labels.push_back(budget.point.at(axis->name));
    bars.categories.push_back(fmt::to_string(fmt::join(labels, ", ")));
    bars.series.front().values.push_back(budget.share.value_or(NAN));
  }
  Html trials;
  for (const auto& [column, bound] :
       {std::pair("slowdown", table.search->max_slowdown), {kMissedDeadlines, table.search->max_missed_deadlines}}) {
    if (bound) trials += plot_charts(table, {.x = kShareAxis, .y = column, .lines = {{"Bound", *bound}}});
  }
  return (budgets.size() > 1 && budgets.size() <= kMostBars ? html::figure(bars) : "") +
         html::titled("The shares that were tried", trials);
}

Html as_html(const DisplayTable& shown) { return html::Table(shown.table).render() + html::note(shown.more); }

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
    const std::string title = fmt::format("{} by {}", table.title(plot.y).quantity, plot.x);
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
  page.add_section("Expectations", html::Table(expectations_table(table)).render());
  std::vector<std::string> columns = table.columns;
  std::erase(columns, "cycles");  // For width: it is mostly the stressors' warm-up.
  page.add_section("Points", as_html(points_table(table, columns, kMostPageRows)));
  page.add_section("Command", html::preformatted(table.command));
  return page.render();
}

}  // namespace vp::sweep
