#include "platform/cli/cone/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <tuple>

#include "analysis/check/views.h"
#include "analysis/model/constraints.h"
#include "common/input_error.h"
#include "common/text.h"
#include "platform/report/html/chart.h"
#include "platform/report/html/html.h"

namespace vp::cone {
namespace {

using html::Colour;
using html::Html;
using html::Plane;
using Point = Plane::Point;
/// The counters along x and y.
using CounterPair = std::array<std::size_t, 2>;

Html excess_chart(const Vector& row, const Violation& violation, const Observation& observation) {
  const std::vector<BlockExcess> blocks = excess_over_time(observation, row);
  if (blocks.size() < 2) return {};
  html::Chart chart{.title = "Excess over time",
                    .x = {.quantity = "Sample"},
                    .y = {.quantity = "Excess", .unit = "per sample"},
                    .levels = {{violation.equality ? "The model's value" : "The model's limit", 0}}};
  html::Series series{.name = "Excess", .style = html::Series::Style::kSteps, .colour = Colour::kVermilion};
  chart.positions = {1};
  for (const BlockExcess& block : blocks) {
    if (const auto first = static_cast<double>(block.window.first); first > chart.positions.back()) {
      if (!series.values.empty()) {
        // A step is drawn up to the next value, so the one before a gap needs an end of its own.
        series.values.push_back(series.values.back());
        chart.positions.push_back(chart.positions.back());
      }
      series.values.push_back(std::numeric_limits<double>::quiet_NaN());
      chart.positions.push_back(first);
    }
    series.values.push_back(block.excess / static_cast<double>(block.samples));
    chart.positions.push_back(static_cast<double>(block.window.last + 1));
  }
  chart.series.push_back(std::move(series));
  if (violation.window) {
    chart.marks = {{"Fails from here", static_cast<double>(violation.window->first)},
                   {"To here", static_cast<double>(violation.window->last + 1)}};
  }
  return html::figure(std::move(chart));
}

/// Of `row`.v, per sample.
double mean_in(const Observation& observation, const Vector& row, const std::optional<Window>& window) {
  double sum = 0;
  double samples = 0;
  for (const BlockExcess& block : excess_over_time(observation, row)) {
    if (window && (block.window.last < window->first || block.window.first > window->last)) continue;
    sum += block.excess;
    samples += static_cast<double>(block.samples);
  }
  return samples == 0 ? 0 : sum / samples;
}

// Along y, the largest term that is in excess. Along x, the largest that bounds it, or else the largest other.
CounterPair main_counters(const Vector& row, const std::vector<double>& means) {
  std::vector<std::size_t> order(row.size());
  std::iota(order.begin(), order.end(), 0);
  const auto term = [&](std::size_t counter) { return row[counter].get_d() * means[counter]; };
  const std::size_t y = std::ranges::max(order, {}, [&](std::size_t c) { return std::pair(row[c] > 0, term(c)); });
  std::erase(order, y);
  const auto rank = [&](std::size_t c) { return std::tuple(row[c] < 0, row[c] != 0, std::abs(term(c)), means[c]); };
  return {std::ranges::max(order, {}, rank), y};
}

/// The points with a.p + offset <= 0.
struct HalfPlane {
  Point a{};
  double offset = 0;

  double at(const Point& p) const { return a[0] * p[0] + a[1] * p[1] + offset; }
  HalfPlane opposite() const { return {{-a[0], -a[1]}, -offset}; }
};

std::vector<Point> allowed_part(const Plane& plane, const std::vector<HalfPlane>& bounds) {
  const Point low = {*plane.x.min, *plane.y.min};
  const Point high = {*plane.x.max, *plane.y.max};
  std::vector<Point> polygon = {low, {high[0], low[1]}, high, {low[0], high[1]}};
  for (const HalfPlane& bound : bounds) {
    // Without it, the two sides of an equality might leave nothing of its line.
    const double rounding = 1e-13 * (std::abs(bound.a[0]) * high[0] + std::abs(bound.a[1]) * high[1]);
    polygon = clip_polygon(polygon, bound.a, rounding - bound.offset);
  }
  return polygon;
}

/// The model's cone as these two counters see it.
std::vector<HalfPlane> cone_in_plane(const Model& model, const CounterPair& pair) {
  std::vector<bool> shown(model.counters.size());
  shown[pair[0]] = shown[pair[1]] = true;
  const Constraints facets = try_constraints_of(project(model, shown)).value_or(Constraints());
  const std::size_t x = pair[0] < pair[1] ? 0 : 1;
  const auto half_plane = [x](const Vector& row) { return HalfPlane{.a = {row[x].get_d(), row[1 - x].get_d()}}; };
  std::vector<HalfPlane> bounds(facets.inequalities.size());
  std::ranges::transform(facets.inequalities, bounds.begin(), half_plane);
  for (const Vector& row : facets.equalities)
    bounds.insert(bounds.end(), {half_plane(row), half_plane(row).opposite()});
  return bounds;
}

// Wide enough for the data and the boundary, and no wider, or a small excess on large counts would not show.
void frame(Plane& plane, std::vector<Point> data, const Point& failing, const HalfPlane& boundary) {
  data.push_back(failing);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const auto [low, high] = std::ranges::minmax(data, {}, [axis](const Point& p) { return p[axis]; });
    const double distance = boundary.a[axis] == 0 ? failing[axis] : std::abs(boundary.at(failing) / boundary.a[axis]);
    double margin = std::max(1.5 * distance, (high[axis] - low[axis]) / 2);
    if (margin == 0) margin = 1;
    html::Axis& scale = axis == 0 ? plane.x : plane.y;
    scale.min = std::max(low[axis] - margin, 0.0);
    scale.max = high[axis] + std::max(margin / 2, boundary.a[axis] < 0 ? margin : 0);
  }
}

Html region_chart(const Model& model, const Vector& row, const Violation& violation, const Observation& observation,
                  const CheckOptions& options, std::size_t tests) {
  if (row.size() < 2) return {};
  std::vector<double> means;
  for (std::size_t counter = 0; counter < row.size(); ++counter) {
    Vector unit(row.size());
    unit[counter] = 1;
    means.push_back(mean_in(observation, unit, violation.window));
  }
  const auto [x, y] = main_counters(row, means);
  const std::optional<ConfidenceOutline> region = confidence_outline(observation, x, y, options, tests);
  if (!region) return {};

  const Point failing = violation.window ? Point{means[x], means[y]} : region->mean;
  Vector others = row;
  others[x] = others[y] = 0;
  const bool has_others = others != Vector(row.size());
  const HalfPlane boundary{{row[x].get_d(), row[y].get_d()}, mean_in(observation, others, violation.window)};
  std::vector<HalfPlane> bounds = cone_in_plane(model, {x, y});
  bounds.push_back(boundary);
  if (violation.equality) bounds.push_back(boundary.opposite());

  Plane plane{.title = has_others ? "The data against the cone, with the other terms at their means"
                                  : "The data against the cone",
              .x = {.quantity = model.counters[x], .unit = "per sample"},
              .y = {.quantity = model.counters[y], .unit = "per sample"}};
  frame(plane, region->outline, failing, boundary);
  const bool noisy = region->outline.size() > 1;
  plane.shapes = {{"Mean", Colour::kVermilion, {region->mean}}};
  if (violation.window) plane.shapes.push_back({"Mean where it fails", Colour::kBlack, {failing}});
  if (noisy) plane.shapes.push_back({"Confidence region", Colour::kVermilion, region->outline});
  plane.shapes.push_back({"The model's cone", Colour::kBlue, allowed_part(plane, bounds)});
  return html::figure(plane);
}

}  // namespace

Vector constraint_row(const Model& model, const Violation& violation) {
  Vector row(model.counters.size());
  for (const NamedTerm& term : violation.constraint) {
    row[std::ranges::find(model.counters, term.counter) - model.counters.begin()] = term.value;
  }
  return row;
}

std::size_t count_tests(const Model& model) {
  const Constraints facets = try_constraints_of(model).value_or(Constraints());
  return std::max<std::size_t>(1, facets.inequalities.size() + 2 * facets.equalities.size());
}

Html constraint_charts(const Model& model, const Violation& violation, const Observation& observation,
                       const CheckOptions& options, std::size_t tests) {
  const Vector row = constraint_row(model, violation);
  return html::grid(excess_chart(row, violation, observation) +
                    region_chart(model, row, violation, observation, options, tests));
}

}  // namespace vp::cone
