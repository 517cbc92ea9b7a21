#include "analysis/check/observation.h"

#include <stdexcept>

namespace vp::cone {

Observation::Observation(std::size_t counters) : measured_(counters, 1), spreads_(counters) {}

void Observation::Spread::add(std::uint64_t value, std::uint64_t count) {
  if (count == 1) origin = value;
  const double offset = value >= origin ? static_cast<double>(value - origin) : -static_cast<double>(origin - value);
  const double step = offset - mean;
  mean += step / static_cast<double>(count);
  squares += step * (offset - mean);
}

void Observation::add(Sample sample) {
  const std::size_t width = counters();
  if (sample.size() != width) throw std::invalid_argument("a sample does not have the observation's counters");
  if (samples_ == kMaxBlocks * block_length_) merge_neighbours();
  if (samples_ % block_length_ == 0) sums_.resize(sums_.size() + width);
  ++samples_;

  Sum* const block = sums_.data() + sums_.size() - width;
  for (std::size_t counter = 0; counter < width; ++counter) {
    if (sample[counter]) {
      block[counter] += *sample[counter];
      spreads_[counter].add(*sample[counter], samples_);
    } else {
      measured_[counter] = 0;
    }
  }
}

Observation Observation::select(const std::vector<std::size_t>& columns) const {
  // Each of these vectors has whole rows, of an entry for each counter.
  const auto pick = [&](auto& rows) {
    const auto all = std::exchange(rows, {});
    for (std::size_t row = 0; row < all.size(); row += counters()) {
      for (const std::size_t column : columns) rows.push_back(all[row + column]);
    }
  };
  Observation part = *this;
  pick(part.noise_.standard_errors);
  pick(part.measured_);
  pick(part.spreads_);
  pick(part.sums_);
  return part;
}

void Observation::merge_neighbours() {
  for (std::size_t block = 0; block < kMaxBlocks / 2; ++block) {
    for (std::size_t counter = 0; counter < counters(); ++counter) {
      sums_[block * counters() + counter] = sum(2 * block, counter) + sum(2 * block + 1, counter);
    }
  }
  sums_.resize(sums_.size() / 2);
  block_length_ *= 2;
}

Vector Observation::totals(std::size_t first, std::size_t end) const {
  Vector result(counters());
  for (std::size_t counter = 0; counter < counters(); ++counter) {
    if (!measured(counter)) continue;
    Sum total = 0;
    for (std::size_t block = first; block < end; ++block) total += sum(block, counter);
    result[counter] = to_integer(total);
  }
  return result;
}

double Observation::variance(std::size_t counter) const {
  return samples_ < 2 ? 0 : spreads_[counter].squares / static_cast<double>(samples_ - 1);
}

mpz_class to_integer(Observation::Sum sum) {
  mpz_class result;
  mpz_import(result.get_mpz_t(), 1, 1, sizeof sum, 0, 0, &sum);
  return result;
}

}  // namespace vp::cone
