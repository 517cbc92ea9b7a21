#pragma once

#include "analysis/check/finding.h"
#include "analysis/check/geometry.h"

namespace vp::cone {

// A box around the mean reaches along each of `half_axes` in both directions, and further by the allowances. With no
// axes, the data have no noise.

/// The CounterPoint paper's test: whether the box misses a constraint or, with `combinations`, the cone. Throws
/// TooLarge.
Findings test_box(const Series& series, const Matrix& half_axes, bool combinations, const std::string& evidence);
/// A constraint that the whole box breaks, from a linear program that looks for flows inside it. Throws TooLarge.
std::optional<HalfSpace> separate_from_box(const Series& series, const Matrix& half_axes);
/// The most that the axes add to a.v.
double box_reach(const Matrix& half_axes, const HalfSpace& constraint);

/// The half axes of the box around the chi-squared ellipsoid that misses with probability `error`.
Matrix box_axes(const MeanCovariance& covariance, Region region, double error);

}  // namespace vp::cone
