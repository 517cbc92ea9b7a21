#pragma once

#include <array>
#include <cstdint>

#include "firmware/sdk/include/vp/regs.h"

namespace vp {

/// The keys `regulator.*`, `coreN.share` and `dma.share`, which register.cpp describes.
struct RegulatorConfig {
  RegulatorConfig() { shares.fill(100); }

  std::array<double, VP_MAX_CORES> shares{};
  double dma_share = 100;
  std::uint32_t period = 2000;
  std::uint32_t window = 2;
  bool lend = true;
  std::uint32_t global_share = 0;
  double peak_hit_rate = 0.0344;
  std::uint32_t weight_llc_read = 10000;
  std::uint32_t weight_llc_write = 0;
  std::uint32_t weight_mem_read = 6120;
  std::uint32_t weight_mem_write = 4400;
};

}  // namespace vp
