#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/check/observation.h"
#include "analysis/check/options.h"
#include "analysis/check/verdict.h"

// What the tests see of an observation, for drawing.

namespace vp::cone {

struct BlockExcess {
  /// The block's first and last sample.
  Window window;
  /// How many of these have the constraint's counters; above 0.
  std::uint64_t samples = 0;
  /// a.v summed over those. Above 0, it breaks a.v <= 0.
  double excess = 0;
};

/// `row` has a coefficient for each of the observation's counters. Blocks that lack its counters are left out.
std::vector<BlockExcess> excess_over_time(const Observation& observation, const Vector& row);

struct ConfidenceOutline {
  using Point = std::array<double, 2>;
  /// Per sample.
  Point mean{};
  /// The corners of a convex polygon, in order. Only the mean if there is no noise, or none is known.
  std::vector<Point> outline;
};

/// The part of a convex polygon in which normal.p <= limit.
std::vector<ConfidenceOutline::Point> clip_polygon(const std::vector<ConfidenceOutline::Point>& polygon,
                                                   ConfidenceOutline::Point normal, double limit);

/// The means that the default test of the whole series grants to the noise of two counters, if `constraints`
/// constraints share the error level. It leaves out the allowances. No value if no sample has both counters.
std::optional<ConfidenceOutline> confidence_outline(const Observation& observation, std::size_t x, std::size_t y,
                                                    const CheckOptions& options, std::size_t constraints = 1);

}  // namespace vp::cone
