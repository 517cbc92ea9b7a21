#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/check/measured_cone.h"
#include "analysis/check/observation.h"
#include "analysis/check/options.h"

namespace vp::cone {

/// Consecutive blocks of an observation.
struct BlockRange {
  std::size_t first = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - first; }
  std::span<const double> of(const std::vector<double>& series) const { return {series.data() + first, size()}; }
};

/// How one constraint a.v <= 0 fares in each block.
struct Excess {
  /// a.v, rounded only after it is summed.
  std::vector<double> counts;
  /// |a|.v: the size of the terms.
  std::vector<double> sizes;
  /// a.v less what bias may explain.
  std::vector<double> beyond_bias;
  /// What requests in flight may add to the sum over any range.
  double slack = 0;
};

/// The measured counters of an observation, with the allowances for bias and for requests in flight. It refers to
/// the observation and the cone.
class Series {
 public:
  Series(const Observation& observation, const MeasuredCone& cone, const CheckOptions& options);

  const Observation& observation() const { return observation_; }
  const MeasuredCone& cone() const { return cone_; }
  std::size_t width() const { return cone_.columns().size(); }
  BlockRange whole() const { return {0, observation_.blocks()}; }
  double tolerance() const { return tolerance_; }

  Vector totals(BlockRange range) const;
  /// Per block.
  std::vector<double> mean(BlockRange range) const;
  /// One counter in each block, less its value in the first, so that large counts lose no digits.
  std::vector<double> offsets(std::size_t counter) const;
  /// Roughly what bias and requests in flight may add to a counter's mean over the range; above 0.
  double allowance(double mean, BlockRange range) const;

  Excess excess(const HalfSpace& constraint) const;
  /// Whether the totals break the constraint by more than both allowances, in exact arithmetic.
  bool breaks(const HalfSpace& constraint, const Vector& totals) const;

 private:
  Observation::Sum sum(std::size_t block, std::size_t counter) const {
    return observation_.sum(block, cone_.columns()[counter]);
  }

  const Observation& observation_;
  const MeasuredCone& cone_;
  double tolerance_;
  mpz_class requests_at_ends_;
  /// By counter, then by block.
  std::vector<std::vector<double>> values_;
};

}  // namespace vp::cone
