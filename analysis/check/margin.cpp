#include "analysis/check/margin.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/check/distributions.h"

namespace vp::cone {
namespace {

/// Drifts are tried in this many even steps of Fisher's z, in which an estimate's error is about the same everywhere.
constexpr int kDriftSteps = 46;
/// The square of the normal quantile at 5%: a drift that fits worse than the likeliest by this is proven too weak.
constexpr double kProvenDeviance = 2.71;
constexpr std::size_t kMostScales = 3;
constexpr std::size_t kLeastToHalve = 16;

/// That of log-normal noise with sigma 1. Without some limit, no mean could ever be tested.
constexpr double kStrongestSkewness = 6.2;
/// The samples that mislead are those that missed the tail, and they show only a part of the skewness.
constexpr double kHiddenSkewFactor = 2;
/// The expansion for skew overshoots in few samples, where the strongest skew only about triples a threshold.
constexpr double kMostSkewWidening = 2;

constexpr double kGrowthStep = 1.25;
constexpr int kGrowthSteps = 60;

double drift_at(int step, double strongest) { return std::tanh(std::atanh(strongest) * step / kDriftSteps); }

/// Two independent p-values have a product below this with probability `error`. This is Fisher's method.
double product_threshold(double error) { return std::exp(-chi_squared_threshold(error, 4) / 2); }

/// In standard errors. The second term is Cornish and Fisher's, for the skewness of the mean itself.
double threshold_with_skew(double error, double count, double dimensions, double skewness_of_mean) {
  const double t = student_threshold(error, count - 1);
  const double radius =
      dimensions == 1 ? t : std::sqrt(hotelling_threshold(error, dimensions, std::max(count - 1, dimensions)));
  return radius + std::clamp(skewness_of_mean * (2 * t * t + 1) / 6, 0.0, kMostSkewWidening * t);
}

double strongest_skewness(double seen, double count) {
  if (count < 4) return kStrongestSkewness;
  const double error = std::sqrt(6 * count * (count - 1) / ((count - 2) * (count + 1) * (count + 3)));
  return std::min(kStrongestSkewness, kHiddenSkewFactor * (seen + 2 * error));
}

/// What the whitened series knows of its mean, in units of one innovation.
double mean_information(double count, double r) { return 1 - r * r + (count - 1) * (1 - r) * (1 - r); }

}  // namespace

/// The sum of squares of the whitened series, about its own best mean.
double Margin::Summary::innovations(double r) const {
  return (1 - r) * (1 - r) * squares + r * step_squares + r * (1 - r) * end_squares -
         std::pow(r * (1 - r) * end_sum, 2) / mean_information(count, r);
}

/// -2 log of the restricted likelihood, whose ratios stay near chi-squared even for short series and strong drift.
double Margin::Summary::deviance(double r) const {
  return (count - 1) * std::log(innovations(r)) + std::log(mean_information(count, r) / (1 - r * r));
}

double Margin::Summary::standard_error(double r) const {
  return std::sqrt(innovations(r) / ((count - 1) * (1 - r * r)) * mean_variance_share(count, r));
}

void Margin::Summary::fit() {
  if (squares == 0 || strongest_drift == 0) return;
  least_deviance = std::numeric_limits<double>::infinity();
  int likeliest = 0;
  // A series that alternates speaks against drift all the more.
  for (int step = -kDriftSteps / 2; step <= kDriftSteps; ++step) {
    const double value = deviance(drift_at(step, strongest_drift));
    if (value >= least_deviance) continue;
    least_deviance = value;
    likeliest = step;
  }
  likeliest_drift = drift_at(likeliest, strongest_drift);
  int proven = 0;
  while (proven < likeliest && deviance(drift_at(proven, strongest_drift)) > least_deviance + kProvenDeviance) ++proven;
  proven_drift = drift_at(proven, strongest_drift);
}

/// Each drift must be rejected together with the model. Under the true one, the t test of the mean and the test that
/// the drift is too strong are independent, so their p-values combine. The mean thus has to fail by less under a drift
/// that the samples speak against, and not at all under one that they rule out.
double Margin::Summary::margin(double error, double dimensions) const {
  if (squares == 0) return 0;
  double result = standard_error(0) *
                  threshold_with_skew(error, count, dimensions, strongest_skewness(skewness, count) / std::sqrt(count));
  if (strongest_drift == 0) return result;

  const double product = product_threshold(error);
  const double skewness_of_mean = skewness * std::sqrt(mean_variance_share(count, proven_drift));
  for (int step = 0; step <= kDriftSteps; ++step) {
    const double r = drift_at(step, strongest_drift);
    if (r < proven_drift) continue;
    const double misfit = std::sqrt(std::max(0.0, deviance(r) - least_deviance));
    const double left = product / normal_tail(r > likeliest_drift ? misfit : -misfit);
    if (left >= 0.5) continue;
    result = std::max(result, standard_error(r) * threshold_with_skew(left, count, dimensions, skewness_of_mean));
  }
  return result;
}

Margin::Summary Margin::summarise(std::span<const double> series, double mean, double strongest_drift) {
  Summary result{.count = static_cast<double>(series.size()), .strongest_drift = strongest_drift};
  double cubes = 0;
  double previous = series.front();
  for (const double value : series) {
    const double deviation = value - mean;
    result.squares += deviation * deviation;
    cubes += deviation * deviation * deviation;
    result.step_squares += (value - previous) * (value - previous);
    previous = value;
  }
  result.end_squares = std::pow(series.front() - mean, 2) + std::pow(series.back() - mean, 2);
  result.end_sum = (series.front() - mean) + (series.back() - mean);
  if (const double count = result.count; count > 2 && result.squares > 0) {
    result.skewness = -cubes / std::pow(result.squares, 1.5) * count * std::sqrt(count - 1) / (count - 2);
  }
  result.fit();
  return result;
}

Margin::Margin(std::span<const double> series, bool may_drift)
    : mean_(mean_of(series)), scales_{summarise(series, mean_, may_drift ? kStrongestDrift : 0)} {
  if (!may_drift) return;
  slow_drift_ = estimate_slow_drift(series);
  // Fast noise on top makes a drift look weaker than it is, and averaging takes that noise away.
  std::vector<double> means(series.begin(), series.end());
  while (scales_.back().proven_drift > 0 && scales_.size() < kMostScales && means.size() >= kLeastToHalve) {
    for (std::size_t index = 0; index < means.size() / 2; ++index) {
      means[index] = (means[2 * index] + means[2 * index + 1]) / 2;
    }
    means.resize(means.size() / 2);
    // Neighbouring means of k samples are about as correlated as samples that lie 2 k / 3 apart.
    const double length = std::exp2(scales_.size());
    scales_.push_back(summarise(means, mean_of(means), std::pow(kStrongestDrift, 2 * length / 3)));
  }
}

double Margin::standard_error() const {
  return scales_.front().standard_error(std::max(0.0, scales_.front().likeliest_drift));
}

double Margin::beyond_doubt(double error, std::size_t dimensions) const {
  if (dimensions > 1) return scales_.front().margin(error, static_cast<double>(dimensions));
  double result = slow_drift_ ? slow_drift_->standard_error * student_threshold(error, slow_drift_->freedom) : 0;
  for (const Summary& scale : scales_) result = std::max(result, scale.margin(error, 1));
  return std::max(result, at_face_value(error));
}

double Margin::at_face_value(double error) const {
  const Summary& summary = scales_.front();
  return summary.standard_error(summary.proven_drift) * student_threshold(error, summary.count - 1);
}

std::optional<double> Margin::growth_to_settle(double distance, double error) const {
  for (int step = 1; step <= kGrowthSteps; ++step) {
    const double growth = std::pow(kGrowthStep, step);
    const auto settles = [&](Summary longer) {
      longer.count *= growth;
      longer.squares *= growth;
      longer.step_squares *= growth;
      longer.fit();
      return longer.margin(error, 1) < distance;
    };
    if (std::ranges::all_of(scales_, settles)) return growth;
  }
  return std::nullopt;
}

}  // namespace vp::cone
