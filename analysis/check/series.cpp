#include "analysis/check/series.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "analysis/check/distributions.h"
#include "analysis/check/method.h"

namespace vp::cone {
namespace {

CounterSet counters_needed(const MeasuredCone& cone, const std::vector<const HalfSpace*>& constraints, bool joint) {
  Vector used(cone.columns().size(), joint ? 1 : 0);
  for (std::size_t index = 0; !joint && index < constraints.size(); ++index) {
    for (std::size_t counter = 0; counter < used.size(); ++counter) used[counter] |= constraints[index]->row[counter];
  }
  return counters_of(cone.in_whole_model(used));
}

}  // namespace

Series::Series(const Observation& observation, const MeasuredCone& cone, std::vector<const HalfSpace*> constraints,
               bool joint, const CheckOptions& options)
    : observation_(observation),
      cone_(cone),
      constraints_(std::move(constraints)),
      joint_(joint),
      selection_(observation.having(counters_needed(cone, constraints_, joint))) {
  const Noise& noise = observation.noise();
  if (!options.exact) tolerance_ = options.tolerance.value_or(noise.kind == Noise::Kind::kNone ? 0 : kDefaultTolerance);
  // Counting starts and ends with each run, and on both sides of each gap.
  const std::uint64_t stretches = noise.kind == Noise::Kind::kSeparateRuns ? samples() : selection_.stretches;
  requests_at_ends_ = 2 * to_integer(stretches) * to_integer(options.requests_in_flight(noise.in_flight));
  for (std::size_t counter = 0; counter < width(); ++counter) {
    values_.emplace_back(sums(counter).begin(), sums(counter).end());
  }
  if (noise.adjustments.empty()) return;
  // What the reader carried from sample to sample cancels out in the whole trace, but not at the edges of a gap.
  const bool all = samples() == observation.samples();
  const double edges = all ? 1 : 2 * static_cast<double>(selection_.stretches);
  const double errors =
      all && is_exact(observation, options) ? 0 : std::sqrt(chi_squared_threshold(error_level(options), 1));
  for (const std::size_t column : cone.columns()) {
    const Adjustment& made = noise.adjustments[column];
    const double either_way = edges * (made.rounding + (all ? 0 : made.deficit)) + errors * made.hidden_error;
    adjusted_.push_back({.too_high = either_way + (all ? made.deficit : 0), .too_low = either_way});
  }
  if (std::ranges::all_of(adjusted_, [](const Adjusted& total) { return total.too_high == 0; })) adjusted_.clear();
}

double Series::adjustment(const HalfSpace& constraint) const {
  double counts = 0;
  for (std::size_t i = 0; i < adjusted_.size(); ++i) {
    const double coefficient = constraint.row[i].get_d();
    counts += coefficient * (coefficient > 0 ? adjusted_[i].too_high : -adjusted_[i].too_low);
  }
  return counts;
}

Window Series::window(BlockRange range) const {
  return {selection_.blocks[range.first].window.first, selection_.blocks[range.end - 1].window.last};
}

Vector Series::totals(BlockRange range) const {
  Vector result(width());
  for (std::size_t counter = 0; counter < width(); ++counter) {
    if (sums(counter).empty()) continue;
    const auto part = std::span(sums(counter)).subspan(range.first, range.size());
    result[counter] = to_integer(std::accumulate(part.begin(), part.end(), Observation::Sum{0}));
  }
  return result;
}

std::vector<double> Series::mean(BlockRange range) const {
  std::vector<double> result;
  result.reserve(width());
  for (const std::vector<double>& values : values_) {
    const auto part = range.of(values);
    result.push_back(std::accumulate(part.begin(), part.end(), 0.0) / static_cast<double>(range.size()));
  }
  return result;
}

std::vector<double> Series::offsets(std::size_t counter) const {
  std::vector<double> result(whole().size());
  for (std::size_t block = 0; block < sums(counter).size(); ++block) {
    const Observation::Sum origin = sums(counter).front();
    const Observation::Sum value = sums(counter)[block];
    result[block] = value >= origin ? static_cast<double>(value - origin) : -static_cast<double>(origin - value);
  }
  return result;
}

double Series::allowance(double mean, BlockRange range) const {
  return tolerance_ * mean + (1 + requests_at_ends_.get_d()) / static_cast<double>(range.size());
}

Excess Series::excess(const HalfSpace& constraint) const {
  const std::size_t blocks = whole().size();
  Excess result{.counts = std::vector<double>(blocks),
                .sizes = std::vector<double>(blocks),
                .beyond_bias = std::vector<double>(blocks),
                .slack = requests_at_ends_.get_d() * constraint.per_request.get_d() + adjustment(constraint)};
  std::vector<std::size_t> terms;
  for (std::size_t counter = 0; counter < width(); ++counter) {
    if (constraint.row[counter] == 0) continue;
    terms.push_back(counter);
    const double coefficient = constraint.row[counter].get_d();
    for (std::size_t block = 0; block < blocks; ++block) {
      result.counts[block] += coefficient * values_[counter][block];
      result.sizes[block] += std::abs(coefficient) * values_[counter][block];
    }
  }
  for (std::size_t block = 0; block < blocks; ++block) {
    if (result.sizes[block] >= 0x1p53) {
      mpz_class exact;
      for (const std::size_t counter : terms) exact += constraint.row[counter] * to_integer(sums(counter)[block]);
      result.counts[block] = exact.get_d();
    }
    result.beyond_bias[block] = result.counts[block] - tolerance_ * result.sizes[block];
  }
  return result;
}

bool Series::breaks(const HalfSpace& constraint, const Vector& totals) const {
  const mpz_class beyond_slack = inner_product(constraint.row, totals) - requests_at_ends_ * constraint.per_request;
  if (beyond_slack <= 0) return false;
  mpz_class size;
  for (std::size_t counter = 0; counter < width(); ++counter) size += abs(constraint.row[counter]) * totals[counter];
  return beyond_slack > mpq_class(tolerance_) * size + mpq_class(adjustment(constraint));
}

}  // namespace vp::cone
