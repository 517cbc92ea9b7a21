#include "analysis/check/views.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "analysis/check/default_region.h"
#include "analysis/check/margin.h"
#include "analysis/check/method.h"

namespace vp::cone {
namespace {

using Point = ConfidenceOutline::Point;

constexpr int kOutlineDirections = 48;

std::vector<Point> rectangle(Point low, Point high) { return {low, {high[0], low[1]}, high, {low[0], high[1]}}; }

std::vector<double> deviations_of(const std::vector<Observation::Sum>& sums) {
  std::vector<double> values(sums.begin(), sums.end());
  const double mean = mean_of(values);
  for (double& value : values) value -= mean;
  return values;
}

/// Gives the length that the values had.
double normalise(std::vector<double>& values) {
  const double length = std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  for (double& value : values) value = length > 0 ? value / length : 0;
  return length;
}

/// The offsets from the mean block that no constraint's test would rule out. The directions are spread evenly after
/// whitening, since counters that move together have a very thin region.
std::vector<Point> granted_offsets(std::vector<double> x, std::vector<double> y, bool may_drift, double error) {
  const double x_length = normalise(x);
  const double along = std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
  for (std::size_t block = 0; block < y.size(); ++block) y[block] -= along * x[block];
  const double y_length = normalise(y);

  // The truth lies further along a direction if noise has raised the opposite one.
  const auto reach = [&](Point direction) {
    std::vector<double> opposite(x.size());
    for (std::size_t block = 0; block < x.size(); ++block) {
      opposite[block] = -(direction[0] * x[block] + direction[1] * y[block]);
    }
    return Margin(opposite, may_drift).beyond_doubt(error);
  };
  std::vector<Point> polygon = rectangle({-reach({-1, 0}), -reach({0, -1})}, {reach({1, 0}), reach({0, 1})});
  for (int step = 0; step < kOutlineDirections && x_length > 0 && y_length > 0; ++step) {
    const double angle = 2 * std::numbers::pi * (step + 0.5) / kOutlineDirections;
    const Point direction{std::cos(angle), std::sin(angle)};
    polygon = clip_polygon(polygon, direction, reach(direction));
  }
  for (Point& point : polygon) point = {x_length * point[0], along * point[0] + y_length * point[1]};
  return polygon;
}

}  // namespace

std::vector<Point> clip_polygon(const std::vector<Point>& polygon, Point normal, double limit) {
  const auto beyond = [&](const Point& point) { return normal[0] * point[0] + normal[1] * point[1] - limit; };
  std::vector<Point> result;
  for (std::size_t index = 0; index < polygon.size(); ++index) {
    const Point& from = polygon[index];
    const Point& to = polygon[(index + 1) % polygon.size()];
    if (beyond(from) <= 0) result.push_back(from);
    if (beyond(from) * beyond(to) >= 0) continue;
    const double share = beyond(from) / (beyond(from) - beyond(to));
    result.push_back({std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share)});
  }
  return result;
}

std::vector<BlockExcess> excess_over_time(const Observation& observation, const Vector& row) {
  const Observation::Selection selection = observation.having(counters_of(row));
  std::vector<BlockExcess> result;
  for (std::size_t block = 0; block < selection.blocks.size(); ++block) {
    mpz_class excess;
    for (std::size_t counter = 0; counter < row.size(); ++counter) {
      if (row[counter] != 0) excess += row[counter] * to_integer(selection.sums[counter][block]);
    }
    result.push_back({selection.blocks[block].window, selection.blocks[block].samples, excess.get_d()});
  }
  return result;
}

std::optional<ConfidenceOutline> confidence_outline(const Observation& observation, std::size_t x, std::size_t y,
                                                    const CheckOptions& options, std::size_t constraints) {
  CounterSet both(observation.counters());
  both[x] = true;
  both[y] = true;
  const Observation::Selection selection = observation.having(both);
  if (selection.samples == 0) return std::nullopt;
  const auto per_sample = [&](double total) { return total / static_cast<double>(selection.samples); };
  const auto mean = [&](std::size_t counter) {
    const std::vector<Observation::Sum>& sums = selection.sums[counter];
    return per_sample(static_cast<double>(std::accumulate(sums.begin(), sums.end(), Observation::Sum{0})));
  };

  const Noise& noise = observation.noise();
  const double error = error_level(options) / static_cast<double>(std::max<std::size_t>(1, constraints));
  const std::size_t blocks = selection.blocks.size();
  const bool noisy = !is_exact(observation, options);
  std::vector<Point> offsets{{0, 0}};
  if (noisy && blocks > 1 && !relies_on_repeats(noise, blocks)) {
    offsets = granted_offsets(deviations_of(selection.sums[x]), deviations_of(selection.sums[y]),
                              noise.kind == Noise::Kind::kTimeSeries, mean_test_share(blocks) * error);
  } else if (noisy && !noise.standard_errors.empty()) {
    const double threshold = repeats_threshold(noise, error) / static_cast<double>(blocks);
    const Point reach{threshold * noise.standard_errors[x], threshold * noise.standard_errors[y]};
    offsets = rectangle({-reach[0], -reach[1]}, reach);
  }

  ConfidenceOutline result{{mean(x), mean(y)}, {}};
  const double scale = per_sample(static_cast<double>(blocks));
  for (const Point& offset : offsets) {
    result.outline.push_back({result.mean[0] + scale * offset[0], result.mean[1] + scale * offset[1]});
  }
  result.outline.erase(std::unique(result.outline.begin(), result.outline.end()), result.outline.end());
  return result;
}

}  // namespace vp::cone
