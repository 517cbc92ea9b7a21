#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "models/bus/cycle.h"

namespace vp {

/// A quantity over time, in a bounded number of bins: when time outgrows them, neighbours merge. Each bin keeps its
/// extremes, so a spike stays visible however long the run is.
class BinnedSeries {
 public:
  static constexpr std::size_t kMostBins = 512;

  struct Bin {
    double integral = 0;
    Cycle covered = 0;
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    /// Not a number if nothing is known of this time.
    double mean() const { return integral / static_cast<double>(covered); }
    Bin operator+(const Bin& other) const {
      return {integral + other.integral, covered + other.covered, std::min(low, other.low), std::max(high, other.high)};
    }
  };

  BinnedSeries() : BinnedSeries(1) {}
  explicit BinnedSeries(Cycle least_width) : width_(least_width) { bins_.reserve(kMostBins); }

  /// The quantity was `value` from `from` up to, and without, `to`.
  void add(Cycle from, Cycle to, double value) {
    if (to <= from) return;
    while ((to - 1) / width_ >= kMostBins) widen();
    end_ = std::max(end_, to);
    bins_.resize((end_ - 1) / width_ + 1);
    for (Cycle cycles = 0; from < to; from += cycles) {
      cycles = std::min(to - from, width_ - from % width_);
      Bin& bin = bins_[from / width_];
      bin = bin + Bin{value * static_cast<double>(cycles), cycles, value, value};
    }
  }

  /// Bin i begins at i times this.
  Cycle width() const { return width_; }
  /// Where the last bin ends.
  Cycle end() const { return end_; }
  const std::vector<Bin>& bins() const { return bins_; }

 private:
  void widen() {
    bins_.resize(bins_.size() + bins_.size() % 2);
    for (std::size_t bin = 0; bin < bins_.size() / 2; ++bin) bins_[bin] = bins_[2 * bin] + bins_[2 * bin + 1];
    bins_.resize(bins_.size() / 2);
    width_ *= 2;
  }

  Cycle width_;
  Cycle end_ = 0;
  std::vector<Bin> bins_;
};

}  // namespace vp
