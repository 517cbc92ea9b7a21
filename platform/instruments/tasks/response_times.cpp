#include "platform/instruments/tasks/response_times.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace vp {

void ResponseTimes::add(Cycle response) {
  ++count_;
  sum_ += static_cast<double>(response);
  least_ = std::min(least_, response);
  worst_ = std::max(worst_, response);
  ++counts_[rounded_up(response)];
  while (counts_.size() > kMostValues) {
    significant_bits_ = std::min(significant_bits_, static_cast<int>(std::bit_width(worst_))) - 1;
    for (const auto& [time, jobs] : std::exchange(counts_, {})) counts_[rounded_up(time)] += jobs;
  }
}

Cycle ResponseTimes::rounded_up(Cycle response) const {
  const int dropped = std::max(static_cast<int>(std::bit_width(response)) - significant_bits_, 0);
  return response | ((Cycle{1} << dropped) - 1);
}

Cycle ResponseTimes::percentile(unsigned percent) const {
  std::uint64_t seen = 0;
  for (const auto& [time, jobs] : counts_) {
    seen += jobs;
    if (100 * seen >= percent * count_) return std::min(time, worst_);
  }
  return worst_;
}

ResponseTimes::Histogram ResponseTimes::histogram() const {
  constexpr Cycle kMostBins = 64;
  Histogram histogram{.bin_cycles = std::bit_ceil(worst_ / kMostBins + 1)};
  if (count_ != 0) histogram.counts.resize(worst_ / histogram.bin_cycles + 1);
  for (const auto& [time, jobs] : counts_) histogram.counts[std::min(time, worst_) / histogram.bin_cycles] += jobs;
  return histogram;
}

}  // namespace vp
