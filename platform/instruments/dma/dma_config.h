#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vp {

/// The index of each has the direction bits of the control register.
inline constexpr std::array<std::string_view, 4> kDmaTraffic = {"none", "read", "write", "copy"};

/// The keys `soc.dma` and `dma.*`, but for the regulator's `dma.share`.
struct DmaConfig {
  bool is_asked_for = false;
  std::string traffic{kDmaTraffic.front()};
  std::uint32_t bytes = 2 << 20;
  std::vector<unsigned> ways{};

  bool is_stressor() const { return traffic != kDmaTraffic.front(); }
  bool is_present() const { return is_asked_for || is_stressor(); }
};

}  // namespace vp
