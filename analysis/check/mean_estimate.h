#pragma once

#include <optional>
#include <span>

namespace vp::cone {

/// The strongest AR(1) correlation that the error level allows for.
inline constexpr double kStrongestDrift = 0.95;

/// That of a constant series is exact.
double mean_of(std::span<const double> series);
/// The variance of the mean of an AR(1) series, as a share of the variance of one sample.
double mean_variance_share(double count, double r);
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
/// From batch means, if they show a drift under fast noise that an AR(1) fit misses.
std::optional<MeanEstimate> estimate_slow_drift(std::span<const double> series);

/// The autocorrelation that a part of a series is taken to have.
enum class Drift {
  /// What the samples show. A part that fails with this is in doubt.
  kSeen,
  /// The most that they could hide. A part that fails with this refutes.
  kHidden,
};

/// What a whole series of whole numbers shows of its noise, apart from its phases.
struct BackgroundNoise {
  /// From rounding and from rare bursts, neither of which a quiet stretch shows.
  double least_variance = 0;
  /// The median over short parts, of which only a few hold a change of phase.
  double correlation = 0;
  /// The median step from one value to the next, in counts and as a share of their size.
  double step = 0;
  double relative_step = 0;
};
BackgroundNoise background_noise(std::span<const double> series, std::span<const double> sizes);

/// A window is too short to show all of its noise. `size` is the mean size of its values' terms.
MeanEstimate estimate_window(std::span<const double> window, double size, const BackgroundNoise& noise, Drift drift);

/// For the values from `first` up to `end`, if they stand out as a phase. Takes the noise from the steps inside it or
/// around it, whichever are larger. No value if too little lies around it.
std::optional<MeanEstimate> estimate_phase(std::span<const double> series, std::size_t first, std::size_t end,
                                           Drift drift);

}  // namespace vp::cone
