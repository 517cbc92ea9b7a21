#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "analysis/check/series.h"

namespace vp::cone {

/// Divides a row by the greatest common divisor of its entries.
Vector in_lowest_terms(Vector row);

/// Rounds the normal of a separating plane to a constraint with integers that are as small as possible, such that
/// every path obeys it and the totals over `range` break it, both exactly, and `convincing` accepts it.
std::optional<HalfSpace> round_to_certificate(const Series& series, BlockRange range, const std::vector<double>& normal,
                                              const std::function<bool(const HalfSpace&)>& convincing);

}  // namespace vp::cone
