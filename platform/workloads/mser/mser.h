#pragma once

#include <cstdint>
#include <vector>

#include "platform/workloads/vision/image_kernel.h"
#include "platform/workloads/vision/plane.h"

namespace vp {

inline constexpr KernelSizes kMserSizes = {
    "mser", 6, 1024 * 768, {{{16, 12}, {48, 36}, {88, 66}, {88, 66}, {176, 132}, {352, 264}, {640, 480}}}};

struct StableRegion {
  /// The last of its brightest pixels, as y x width + x.
  std::uint64_t seed = 0;
  std::uint64_t area = 0;
  /// Sums over its pixels.
  std::uint64_t x = 0, y = 0, xx = 0, xy = 0, yy = 0;
};

/// What firmware/host/mser.c must give, brightest first. It floods the image at each grey level, with no union-find.
std::vector<StableRegion> compute_mser(const Plane& image);

}  // namespace vp
