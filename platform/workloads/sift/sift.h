#pragma once

#include <cstdint>
#include <vector>

#include "platform/workloads/vision/image_kernel.h"
#include "platform/workloads/vision/plane.h"

namespace vp {

inline constexpr KernelSizes kSiftSizes = {
    "sift", 8, 640 * 512, {{{8, 8}, {16, 16}, {32, 32}, {96, 96}, {144, 144}, {288, 288}, {480, 480}}}};

struct Keypoint {
  static constexpr int kOne = 256;

  /// In pixels, times kOne.
  std::int32_t x = 0;
  std::int32_t y = 0;
  /// Sigma is 0.8 x 2^(scale / kOne / 3) pixels.
  std::int32_t scale = 0;
  /// The difference of Gaussians there, with white as 65,535. Above 0 for a dark spot.
  std::int32_t contrast = 0;
};

/// What firmware/host/sift.c must give. It derives the filters from their sigmas, where the guest has tables.
std::vector<Keypoint> compute_sift(const Plane& image);

}  // namespace vp
