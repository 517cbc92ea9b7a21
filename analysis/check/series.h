#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/check/measured_cone.h"
#include "analysis/check/observation.h"
#include "analysis/check/options.h"

namespace vp::cone {

/// Consecutive blocks of a series.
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
  /// What requests in flight and the reader's adjustments may add to the sum over any range.
  double slack = 0;
};

/// Some constraints of a cone and the samples that have their counters, with the allowances for bias and for requests
/// in flight. It refers to the observation and the cone.
class Series {
 public:
  /// `joint`: only the samples that have all of the cone's counters. Otherwise, other counters read as 0.
  Series(const Observation& observation, const MeasuredCone& cone, std::vector<const HalfSpace*> constraints,
         bool joint, const CheckOptions& options);

  const Observation& observation() const { return observation_; }
  const MeasuredCone& cone() const { return cone_; }
  const std::vector<const HalfSpace*>& constraints() const { return constraints_; }
  /// Whether the cone can be tested as a whole, and not only constraint by constraint.
  bool joint() const { return joint_; }
  bool may_drift() const { return observation_.noise().kind != Noise::Kind::kSeparateRuns; }

  std::size_t width() const { return cone_.columns().size(); }
  BlockRange whole() const { return {0, selection_.blocks.size()}; }
  std::uint64_t samples() const { return selection_.samples; }
  std::uint64_t samples_in(std::size_t block) const { return selection_.blocks[block].samples; }
  /// Where these blocks lie in the observation.
  Window window(BlockRange range) const;
  double tolerance() const { return tolerance_; }
  bool has_allowances() const { return tolerance_ > 0 || requests_at_ends_ > 0 || !adjusted_.empty(); }

  Vector totals(BlockRange range) const;
  /// Per block, of a joint series.
  std::vector<double> mean(BlockRange range) const;
  /// One counter in each block, less its value in the first, so that large counts lose no digits.
  std::vector<double> offsets(std::size_t counter) const;
  /// Roughly what bias and requests in flight may add to a counter's mean over the range; above 0.
  double allowance(double mean, BlockRange range) const;

  Excess excess(const HalfSpace& constraint) const;
  /// Whether the totals break the constraint by more than the allowances, in exact arithmetic.
  bool breaks(const HalfSpace& constraint, const Vector& totals) const;

 private:
  /// By how many counts the reader may have moved a counter's total.
  struct Adjusted {
    double too_high = 0;
    double too_low = 0;
  };

  const std::vector<Observation::Sum>& sums(std::size_t counter) const {
    return selection_.sums[cone_.columns()[counter]];
  }

  double adjustment(const HalfSpace& constraint) const;

  const Observation& observation_;
  const MeasuredCone& cone_;
  std::vector<const HalfSpace*> constraints_;
  bool joint_;
  Observation::Selection selection_;
  double tolerance_ = 0;
  mpz_class requests_at_ends_;
  /// By counter, if any was adjusted: how far that may have moved its sum.
  std::vector<Adjusted> adjusted_;
  /// By counter, then by block.
  std::vector<std::vector<double>> values_;
};

}  // namespace vp::cone
