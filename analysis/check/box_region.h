#pragma once

#include "analysis/check/finding.h"
#include "analysis/check/geometry.h"

namespace vp::cone {

/// The CounterPoint paper's test: a linear program looks for flows inside a box around the mean. The box reaches
/// along each of `half_axes` in both directions, and further by the tolerance. With no axes, the data have no noise.
Findings test_box(const Series& series, const Matrix& half_axes);

/// The half axes of the box around the chi-squared ellipsoid that misses with probability `error`.
Matrix box_axes(const MeanCovariance& covariance, Region region, double error);

}  // namespace vp::cone
