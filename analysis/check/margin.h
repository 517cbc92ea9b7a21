#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "analysis/check/mean_estimate.h"

namespace vp::cone {

/// How far noise may have raised the mean of a series above the truth. Samples seldom show all of their drift or
/// their skew, so it allows for the most of each that they cannot rule out.
class Margin {
 public:
  /// Needs two values. Without `may_drift`, they are independent.
  Margin(std::span<const double> series, bool may_drift);

  double mean() const { return mean_; }
  /// With the likeliest drift.
  double standard_error() const;

  /// Noise exceeds this with a probability of about `error` at most. If the series is the worst direction among
  /// several `dimensions`, it is the radius of Hotelling's ellipsoid.
  double beyond_doubt(double error, std::size_t dimensions = 1) const;
  /// The same for normal noise, with only the drift that the samples prove. It is never the larger.
  double at_face_value(double error) const;
  /// About how many times longer a series like this must be for `distance` to be beyond doubt, if any length will do.
  std::optional<double> growth_to_settle(double distance, double error) const;

 private:
  /// All that AR(1) noise of any correlation needs of a series. Each sum is of deviations from the mean.
  struct Summary {
    double count = 0;
    double squares = 0;
    double step_squares = 0;
    double end_squares = 0;
    double end_sum = 0;
    /// Positive if the long tail points down, so that most series miss it and have too high a mean.
    double skewness = 0;
    double strongest_drift = 0;

    // Set by fit().
    double likeliest_drift = 0;
    double proven_drift = 0;
    double least_deviance = 0;

    void fit();
    double innovations(double r) const;
    double deviance(double r) const;
    double standard_error(double r) const;
    double margin(double error, double dimensions) const;
  };

  static Summary summarise(std::span<const double> series, double mean, double strongest_drift);

  double mean_ = 0;
  /// Of the series, and then of its means in twos and in fours if it drifts.
  std::vector<Summary> scales_;
  std::optional<MeanEstimate> slow_drift_;
};

}  // namespace vp::cone
