#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "models/bus/cycle.h"

namespace vp {

/// The distribution of a task's response times, in bounded memory. It is exact up to kMostValues distinct times. Beyond
/// that it keeps fewer digits of each, and rounds up; the least, mean and worst stay exact.
class ResponseTimes {
 public:
  static constexpr std::size_t kMostValues = 1 << 15;

  /// From time 0, in bins whose width is a power of two.
  struct Histogram {
    Cycle bin_cycles = 1;
    std::vector<std::uint64_t> counts{};
  };

  void add(Cycle response);

  std::uint64_t count() const { return count_; }
  Histogram histogram() const;

  // These need a count above 0.
  Cycle least() const { return least_; }
  Cycle worst() const { return worst_; }
  double mean() const { return sum_ / static_cast<double>(count_); }
  /// The least time that at least this many percent of the jobs kept.
  Cycle percentile(unsigned percent) const;

 private:
  Cycle rounded_up(Cycle response) const;

  std::map<Cycle, std::uint64_t> counts_;
  int significant_bits_ = 64;
  std::uint64_t count_ = 0;
  double sum_ = 0;
  Cycle least_ = kNever;
  Cycle worst_ = 0;
};

}  // namespace vp
