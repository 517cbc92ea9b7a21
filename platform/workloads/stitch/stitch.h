#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "platform/workloads/vision/image_kernel.h"
#include "platform/workloads/vision/plane.h"

namespace vp {

inline constexpr KernelSizes kStitchSizes = {
    "stitch", 6, 1024 * 768, {{{8, 6}, {12, 9}, {16, 12}, {128, 96}, {176, 144}, {288, 236}, {586, 480}}}};

struct CornerFeature {
  static constexpr int kOne = 256;

  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t strength = 0;
  /// Squared, to the nearest corner that is clearly stronger; the largest integer if there is none.
  std::int32_t distance = 0;
  /// 8 x 8, with a mean of 0 and a deviation of kOne.
  std::array<std::int32_t, 64> patch{};
};

/// What firmware/host/stitch.c must give, strongest first.
std::vector<CornerFeature> compute_stitch(const Plane& image);

}  // namespace vp
