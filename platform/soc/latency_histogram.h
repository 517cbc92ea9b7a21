#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "models/bus/cycle.h"

namespace vp {

/// Counts latencies in bins of equal width. They are one cycle wide until a latency comes that would not fit.
class LatencyHistogram {
 public:
  static constexpr std::size_t kBins = 2048;

  void add(Cycle latency) {
    while (latency >> shift_ >= kBins) widen();
    ++counts_[latency >> shift_];
  }

  Cycle width() const { return Cycle{1} << shift_; }
  /// From latency 0 up to the last bin that has any.
  std::span<const std::uint64_t> counts() const {
    const auto last = std::find_if(counts_.rbegin(), counts_.rend(), [](std::uint64_t count) { return count != 0; });
    return {counts_.begin(), last.base()};
  }

 private:
  void widen() {
    for (std::size_t bin = 0; bin < kBins / 2; ++bin) counts_[bin] = counts_[2 * bin] + counts_[2 * bin + 1];
    std::fill(counts_.begin() + kBins / 2, counts_.end(), 0);
    ++shift_;
  }

  unsigned shift_ = 0;
  std::array<std::uint64_t, kBins> counts_{};
};

}  // namespace vp
