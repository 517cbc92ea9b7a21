#pragma once

#include <bit>
#include <cstdint>

namespace vp {

/// Grants the first requester after the last winner.
class RoundRobin {
 public:
  /// `requests` has a bit for each requester, and is not 0.
  unsigned grant(std::uint32_t requests) {
    const std::uint32_t later = requests & after_winner_;
    const unsigned winner = std::countr_zero(later != 0 ? later : requests);
    after_winner_ = ~std::uint32_t{1} << winner;
    return winner;
  }

 private:
  std::uint32_t after_winner_ = 0;
};

}  // namespace vp
