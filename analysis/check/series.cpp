#include "analysis/check/series.h"

#include <cmath>
#include <numeric>

namespace vp::cone {

Series::Series(const Observation& observation, const MeasuredCone& cone, const CheckOptions& options)
    : observation_(observation),
      cone_(cone),
      tolerance_(options.exact ? 0 : options.tolerance.value_or(kDefaultTolerance)),
      requests_at_ends_(2 * to_integer(options.exact ? 0 : options.in_flight)),
      values_(width(), std::vector<double>(observation.blocks())) {
  for (std::size_t counter = 0; counter < width(); ++counter) {
    for (std::size_t block = 0; block < observation.blocks(); ++block) {
      values_[counter][block] = static_cast<double>(sum(block, counter));
    }
  }
}

Vector Series::totals(BlockRange range) const {
  Vector all = observation_.totals(range.first, range.end);
  Vector result;
  result.reserve(width());
  for (const std::size_t column : cone_.columns()) result.push_back(std::move(all[column]));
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
  const Observation::Sum origin = sum(0, counter);
  std::vector<double> result(whole().size());
  for (std::size_t block = 0; block < result.size(); ++block) {
    const Observation::Sum value = sum(block, counter);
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
                .slack = requests_at_ends_.get_d() * constraint.per_request.get_d()};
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
      for (const std::size_t counter : terms) exact += constraint.row[counter] * to_integer(sum(block, counter));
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
  return beyond_slack > mpq_class(tolerance_) * size;
}

}  // namespace vp::cone
