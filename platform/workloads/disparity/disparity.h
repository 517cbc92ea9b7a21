#pragma once

#include <cstdint>
#include <vector>

#include "platform/workloads/vision/image_kernel.h"

namespace vp {

inline constexpr KernelSizes kDisparitySizes = {"disparity",
                                                8,
                                                1024 * 1024,
                                                {{{13, 10, 2, 1},
                                                  {64, 48, 4, 4},
                                                  {72, 54, 4, 8},
                                                  {128, 96, 8, 64},
                                                  {176, 154, 8, 64},
                                                  {352, 288, 8, 64},
                                                  {587, 480, 8, 64}}}};

/// The keys `disparity.*`.
struct DisparityConfig {
  std::uint32_t width = 48;
  std::uint32_t height = 36;
  std::uint32_t levels = 8;
  /// Even.
  std::uint32_t window = 4;
  std::uint32_t seed = 1;
  std::string size{"custom"};
  std::string left{};
  std::string right{};
  bool floats = false;
};

/// Grey levels, by rows.
struct StereoPair {
  std::vector<std::uint32_t> left;
  std::vector<std::uint32_t> right;
};

struct DisparityResult {
  /// For each pixel, the best level and its error, or the bits of that if it is a float.
  std::vector<std::uint32_t> map;
  std::vector<std::uint32_t> best;
};

/// A random texture seen twice: a floor that comes nearer toward the bottom, and a box in front of it.
StereoPair make_stereo_pair(const DisparityConfig& config);

/// What firmware/host/disparity.c must give. In integers it sums each window directly, with no integral image.
DisparityResult compute_disparity(const DisparityConfig& config, const StereoPair& images);

}  // namespace vp
