#pragma once

#include <algorithm>
#include <limits>

namespace vp::cone {

/// Running statistics of a series, by Welford's method.
struct Scatter {
  double count = 0;
  double mean = 0;
  /// Of the deviations from the mean.
  double squares = 0;
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();

  void add(double value) {
    const double step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
    least = std::min(least, value);
    most = std::max(most, value);
  }
};

}  // namespace vp::cone
