#pragma once

#include <cstdint>
#include <vector>

#include "platform/workloads/vision/vision_config.h"

namespace vp {

/// Grey levels, by rows.
struct StereoPair {
  std::vector<std::uint32_t> left;
  std::vector<std::uint32_t> right;
};

struct DisparityResult {
  /// For each pixel, the best level and its error.
  std::vector<std::uint32_t> map;
  std::vector<std::uint32_t> best;
};

/// A random texture seen twice: a floor that comes nearer toward the bottom, and a box in front of it.
StereoPair make_stereo_pair(const DisparityConfig& config);

/// What firmware/host/disparity.c must give. It sums each window directly, with no integral image.
DisparityResult compute_disparity(const DisparityConfig& config, const StereoPair& images);

}  // namespace vp
