#pragma once

#include <cstddef>
#include <vector>

#include "analysis/check/series.h"
#include "analysis/model/paths.h"

// The floating-point linear algebra. It only proposes: no refutation rests on its rounding.

namespace vp::cone {

/// By row, then by column.
using Matrix = std::vector<std::vector<double>>;

/// The covariance of the mean of the blocks, as if they were independent.
struct MeanCovariance {
  Matrix matrix;
  std::size_t rank = 0;
  /// False if there are so few samples that the directions without noise may be artefacts.
  bool reliable = false;
  /// The lag-1 autocorrelation, averaged over uncorrelated directions. Phases that move all counters together are
  /// only one of these.
  double correlation = 0;
};
MeanCovariance mean_covariance(const Series& series);

/// The eigenvectors, each as long as the standard deviation along it.
Matrix principal_axes(const Matrix& covariance);

struct UsedPath {
  BestPath<double> path;
  double flow = 0;
};

struct NearestPoint {
  double distance_squared = 0;
  /// Of the plane that separates the point from the cone, if it lies outside.
  std::vector<double> normal;
  /// They are linearly independent, and their flows add up to the nearest point.
  std::vector<UsedPath> paths;
};

/// The point of the model's cone that is nearest in the metric of `covariance` plus `floor` squared on its diagonal.
/// This is Lawson and Hanson's non-negative least squares, with each column found as a best path. `covariance` may be
/// empty.
NearestPoint nearest_point(const Model& model, const std::vector<double>& point, const Matrix& covariance,
                           const std::vector<double>& floor);

/// Flows that come nearest to the totals, with each counter's error taken relative to its size.
std::vector<UsedPath> nearest_flows(const Series& series);

}  // namespace vp::cone
