#include "analysis/check/mean_estimate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "analysis/check/distributions.h"

namespace vp::cone {
namespace {

constexpr double kLeastForCorrelation = 8;
constexpr double kMaxCorrelation = 0.99;
/// A high estimate of r already widens the standard error. Fewer degrees of freedom than this would charge for it
/// twice: in simulation they cost much power and prevent few false refutations.
constexpr double kLeastFreedom = 12;
constexpr double kNormalMedianDeviation = 0.6745;
constexpr std::size_t kPartLength = 32;
constexpr std::size_t kMostStepsSampled = 128;
constexpr std::size_t kBatches = 32;
/// Batch means overrule the AR(1) estimate only when they disagree by more than their own noise.
constexpr double kBatchDisagreement = 1.5;
constexpr std::size_t kNeighbours = 24;
constexpr double kLeastNeighbourSteps = 12;
constexpr std::size_t kShortestTrimmedPhase = 6;
/// One phase makes at most two steps.
constexpr std::size_t kMostPhaseSteps = 2;
constexpr std::size_t kLongestBurst = 3;

struct Steps {
  double count = 0;
  double squares = 0;

  void add(std::span<const double> series) {
    for (std::size_t index = 1; index < series.size(); ++index) {
      ++count;
      squares += std::pow(series[index] - series[index - 1], 2);
    }
  }
  double mean_square() const { return count > 0 ? squares / count : 0; }
};

struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;
  double correlation = 0;
};

Moments moments_of(std::span<const double> series) {
  Moments result{.count = static_cast<double>(series.size()), .mean = mean_of(series)};
  double products = 0;
  double previous = 0;
  for (const double value : series) {
    const double deviation = value - result.mean;
    result.squares += deviation * deviation;
    products += deviation * previous;
    previous = deviation;
  }
  if (result.squares > 0) {
    result.correlation = corrected_correlation(products / result.squares, result.count);
  }
  return result;
}

MeanEstimate estimate_as_ar1(const Moments& moments) {
  const auto [count, mean, squares, r] = moments;
  if (squares == 0) return {.mean = mean};
  return {.mean = mean,
          .standard_error = std::sqrt(squares / (count * (count - 1)) * variance_inflation(count, r)),
          .freedom = std::min(count - 1, std::max(kLeastFreedom, correlated_freedom(count, r)))};
}

std::vector<double> batch_means(std::span<const double> series) {
  std::vector<double> means(kBatches);
  for (std::size_t batch = 0; batch < kBatches; ++batch) {
    const std::size_t first = batch * series.size() / kBatches;
    const auto part = series.subspan(first, (batch + 1) * series.size() / kBatches - first);
    means[batch] = std::accumulate(part.begin(), part.end(), 0.0) / static_cast<double>(part.size());
  }
  return means;
}

/// A slow drift under fast noise hardly shows at lag 1, but it does in batch means.
MeanEstimate allow_for_drift(MeanEstimate estimate, std::span<const double> series, double r) {
  // Batches show something new only if they outlast the correlation that is already allowed for.
  if (static_cast<double>(series.size()) * (1 - r) < 2 * kBatches || estimate.standard_error == 0) return estimate;
  const MeanEstimate batched = estimate_as_ar1(moments_of(batch_means(series)));
  if (batched.standard_error <= kBatchDisagreement * estimate.standard_error) return estimate;
  return {.mean = estimate.mean, .standard_error = batched.standard_error, .freedom = batched.freedom};
}

/// The unit in which the series moves: the greatest common divisor of its steps, or 1.
double quantum_of(std::span<const double> series) {
  double quantum = 0;
  std::size_t changes = 0;
  for (std::size_t index = 1; index < series.size() && quantum != 1; ++index) {
    double step = std::abs(series[index] - series[index - 1]);
    if (step != 0) ++changes;
    while (step != 0) quantum = std::exchange(step, std::fmod(quantum, step));
  }
  // The height of a lone phase is no unit, unless the values are multiples of it too.
  return changes > kMostPhaseSteps || (changes > 0 && std::fmod(series.front(), quantum) == 0) ? quantum : 1;
}

/// With small counts, samples in a row can be equal by chance, and the more so if they drift.
double quantisation_variance(std::span<const double> series) {
  const double rounding = std::pow(quantum_of(series), 2) / 12;
  std::size_t changes = 0;
  double smallest = std::numeric_limits<double>::max();
  for (std::size_t index = 1; index < series.size(); ++index) {
    if (series[index] == series[index - 1]) continue;
    ++changes;
    smallest = std::min(smallest, std::abs(series[index] - series[index - 1]));
  }
  if (4 * changes <= series.size()) return rounding;  // Its steps may be phases rather than noise.
  return std::max(rounding,
                  smallest * smallest / 2 * static_cast<double>(changes) / static_cast<double>(series.size()));
}

/// What brief dips below 0 add to the variance. A counter that reports in bursts makes them, and they repay the lulls.
double burst_variance(std::span<const double> series) {
  double squares = 0;
  for (std::size_t first = 0, end = 0; first < series.size(); first = ++end) {
    double dip = 0;
    for (; end < series.size() && series[end] < 0; ++end) dip += series[end] * series[end];
    if (end - first <= kLongestBurst) squares += dip;
  }
  return squares / static_cast<double>(series.size());
}

double lower_median(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

double typical_correlation(std::span<const double> series) {
  const std::size_t parts = series.size() / kPartLength;
  if (parts < 3) return 0;
  std::vector<double> correlations(parts);
  for (std::size_t part = 0; part < parts; ++part) {
    correlations[part] = moments_of(series.subspan(part * kPartLength, kPartLength)).correlation;
  }
  return lower_median(std::move(correlations));
}

}  // namespace

double mean_of(std::span<const double> series) {
  double offsets = 0;
  for (const double value : series) offsets += value - series[0];
  return series[0] + offsets / static_cast<double>(series.size());
}

double mean_variance_share(double count, double r) {
  return ((1 + r) / (1 - r) - 2 * r * (1 - std::pow(r, count)) / (count * (1 - r) * (1 - r))) / count;
}

double corrected_correlation(double raw, double count) {
  return count < kLeastForCorrelation ? 0 : std::clamp(raw + (1 + 3 * raw) / count, 0.0, kMaxCorrelation);
}

double variance_inflation(double count, double r) {
  const double share = mean_variance_share(count, r);
  return (count - 1) * share / (1 - share);
}

double correlated_freedom(double count, double r) { return (count - 1) * (1 - r) / ((1 + r) * (1 + r)); }

double MeanEstimate::above(double bound) const {
  if (mean <= bound) return 0;
  return standard_error > 0 ? (mean - bound) / standard_error : std::numeric_limits<double>::infinity();
}

double MeanEstimate::tail(double bound) const { return mean > bound ? student_tail(above(bound), freedom) : 1; }

MeanEstimate estimate_mean(std::span<const double> series) {
  const Moments moments = moments_of(series);
  return allow_for_drift(estimate_as_ar1(moments), series, moments.correlation);
}

std::optional<MeanEstimate> estimate_slow_drift(std::span<const double> series) {
  const Moments moments = moments_of(series);
  const MeanEstimate fitted = estimate_as_ar1(moments);
  const MeanEstimate batched = allow_for_drift(fitted, series, moments.correlation);
  return batched.standard_error > fitted.standard_error ? std::optional(batched) : std::nullopt;
}

MeanEstimate estimate_window(std::span<const double> window, double size, const BackgroundNoise& noise, Drift drift) {
  const Moments moments = moments_of(window);
  const double seen = std::max(moments.correlation, noise.correlation);
  const double r = std::min(kStrongestDrift, drift == Drift::kSeen ? seen : seen + 3 / std::sqrt(moments.count));

  double innovations = (1 - r * r) * std::pow(window[0] - moments.mean, 2);
  for (std::size_t index = 1; index < window.size(); ++index) {
    innovations += std::pow(window[index] - moments.mean - r * (window[index - 1] - moments.mean), 2);
  }
  const double freedom = std::max(1.0, moments.count - 1);
  // Skewed noise that drifts has long lulls, so no window is taken to be quieter than most of the series.
  const double usual = std::min(noise.step, noise.relative_step * size) / kNormalMedianDeviation;
  const double variance = std::max({innovations / freedom, noise.least_variance, usual * usual}) / (1 - r * r);
  return allow_for_drift({.mean = moments.mean,
                          .standard_error = std::sqrt(variance * mean_variance_share(moments.count, r)),
                          .freedom = freedom},
                         window, r);
}

std::optional<MeanEstimate> estimate_phase(std::span<const double> series, std::size_t first, std::size_t end,
                                           Drift drift) {
  // A phase begins and ends in the middle of a sample, so the values on both sides of each edge are mixtures.
  const auto before = series.first(first > 0 ? first - 1 : 0);
  const auto after = series.subspan(std::min(end + 1, series.size()));
  // Near an end of the series, the other side makes up the number.
  const auto reach = [](std::span<const double> side, std::span<const double> other) {
    return std::min(side.size(), 2 * kNeighbours - std::min(kNeighbours, other.size()));
  };
  Steps around;
  double r = drift == Drift::kSeen ? 0 : kStrongestDrift;
  for (const auto side : {before.last(reach(before, after)), after.first(reach(after, before))}) {
    around.add(side);
    if (drift == Drift::kSeen && !side.empty()) r = std::clamp(moments_of(side).correlation, r, kStrongestDrift);
  }
  if (around.count < kLeastNeighbourSteps) return std::nullopt;
  const std::size_t trim = end - first < kShortestTrimmedPhase ? 0 : 1;
  const auto core = series.subspan(first + trim, end - first - 2 * trim);
  Steps inside;
  inside.add(core);

  // Small counts are equal by chance, so no step is known to be below one count.
  const double step = std::max({around.mean_square(), inside.mean_square(), 1.0});
  // Successive steps share a value, which costs a third of the freedom.
  return MeanEstimate{.mean = moments_of(core).mean,
                      .standard_error = std::sqrt(step / (2 * (1 - r))),
                      .freedom = around.count * 2 / 3};
}

BackgroundNoise background_noise(std::span<const double> series, std::span<const double> sizes) {
  std::vector<double> steps;
  std::vector<double> relative_steps;
  const std::size_t stride = 1 + series.size() / kMostStepsSampled;
  for (std::size_t index = 1; index < series.size(); index += stride) {
    steps.push_back(std::abs(series[index] - series[index - 1]));
    relative_steps.push_back(steps.back() / std::max({1.0, sizes[index], sizes[index - 1]}));
  }
  return {std::max(quantisation_variance(series), burst_variance(series)), typical_correlation(series),
          lower_median(std::move(steps)), lower_median(std::move(relative_steps))};
}

}  // namespace vp::cone
