#pragma once

#include <algorithm>
#include <cstdint>

#include "models/bus/cycle.h"

namespace vp {

/// Keeps a timeline small enough to open. After a number of events, the detail halves with every so many more, so the
/// file grows with the logarithm of a run's length.
class Thinning {
 public:
  constexpr Thinning(std::uint64_t in_full, std::uint64_t per_halving) : in_full_(in_full), per_halving_(per_halving) {}

  void count() { ++events_; }
  /// 1, 2, 4 and so on.
  Cycle factor() const {
    constexpr std::uint64_t kMostHalvings = 40;
    return events_ < in_full_ ? 1 : Cycle{2} << std::min((events_ - in_full_) / per_halving_, kMostHalvings);
  }

 private:
  std::uint64_t in_full_;
  std::uint64_t per_halving_;
  std::uint64_t events_ = 0;
};

}  // namespace vp
