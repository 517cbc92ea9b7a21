#pragma once

#include <cstdint>

namespace vp {

/// The keys `stressor.*`.
struct StressorConfig {
  std::uint32_t llc_bytes = 256 * 1024;
  std::uint32_t mm_bytes = 512 * 1024;
};

}  // namespace vp
