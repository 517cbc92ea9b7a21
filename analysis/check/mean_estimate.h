#pragma once

#include <span>

namespace vp::cone {

/// A lag-1 autocorrelation from `count` samples, less its bias. It is 0 if they are too few, and never negative.
double corrected_correlation(double raw, double count);
/// By what factor AR(1) noise with correlation `r` makes the usual estimate of a mean's variance too small.
double variance_inflation(double count, double r);
/// The degrees of freedom of that variance: fewer than the effective samples, because `r` is itself an estimate.
double correlated_freedom(double count, double r);

/// The mean of a series, and how well it is known.
struct MeanEstimate {
  double mean = 0;
  double standard_error = 0;
  /// The degrees of freedom of the standard error.
  double freedom = 1;

  /// By how many standard errors the mean exceeds `bound`: infinite if it does so with no noise, and 0 if it does not.
  double above(double bound) const;
  /// The one-sided p-value of that.
  double tail(double bound) const;
};

/// Allows for the autocorrelation that the series shows.
MeanEstimate estimate_mean(std::span<const double> series);

/// Allows for the most autocorrelation that the series could hide, since a short window shows little of it. The
/// noise of one sample is taken to have at least `least_variance`.
MeanEstimate estimate_mean_cautiously(std::span<const double> series, double least_variance);

/// The variance that a noisy series has from the size of its smallest step alone. With small counts, a few samples in
/// a row can be equal by chance. A series that seldom changes has phases rather than noise, and gives 0.
double quantisation_variance(std::span<const double> series);

}  // namespace vp::cone
