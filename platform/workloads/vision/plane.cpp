#include "platform/workloads/vision/plane.h"

#include <numeric>
#include <random>

namespace vp {

Plane blurred(const Plane& plane, std::span<const std::int64_t> weights) {
  const int radius = static_cast<int>(weights.size() / 2);
  const std::int64_t total = std::accumulate(weights.begin(), weights.end(), std::int64_t{0});
  const auto filter_and_transpose = [&](const Plane& from) {
    return Plane::of(from.height, from.width, [&](int row, int column) {
      std::int64_t sum = total / 2;
      for (int tap = -radius; tap <= radius; ++tap) sum += weights[tap + radius] * from(column + tap, row);
      return sum / total - (sum % total < 0 ? 1 : 0);
    });
  };
  return filter_and_transpose(filter_and_transpose(plane));
}

Plane scaled(const Plane& plane, int width, int height) {
  return Plane::of(width, height, [&](int x, int y) {
    const int left = x * plane.width / width;
    const int top = y * plane.height / height;
    const int columns = std::max(1, (x + 1) * plane.width / width - left);
    const int rows = std::max(1, (y + 1) * plane.height / height - top);
    std::int64_t sum = columns * rows / 2;
    for (int row = top; row < top + rows; ++row) {
      for (int column = left; column < left + columns; ++column) sum += plane(column, row);
    }
    return sum / (columns * rows);
  });
}

Plane make_scene(int width, int height, std::uint32_t seed) {
  constexpr int kPixelsPerShape = 150;
  constexpr int kLeastRadius = 2;
  constexpr int kRadii = 6;
  constexpr int kGrain = 8;
  std::mt19937 random(seed);  // Its raw numbers are the same everywhere; the library's distributions are not.
  const auto below = [&random](int limit) { return static_cast<int>(random() % limit); };

  Plane scene = Plane::of(width, height, [&](int x, int y) { return 128 + 64 * (x + y) / (width + height); });
  for (int shape = 0; shape <= width * height / kPixelsPerShape; ++shape) {
    const int centre_x = below(width);
    const int centre_y = below(height);
    const int radius = kLeastRadius + below(kRadii);
    const int grey = below(kWhite - kGrain);
    for (int y = std::max(0, centre_y - radius); y <= std::min(height - 1, centre_y + radius); ++y) {
      for (int x = std::max(0, centre_x - radius); x <= std::min(width - 1, centre_x + radius); ++x) {
        const bool in_disc = (x - centre_x) * (x - centre_x) + (y - centre_y) * (y - centre_y) <= radius * radius;
        if (in_disc || shape % 2 == 1) scene.cells[y * width + x] = grey;
      }
    }
  }
  for (std::int32_t& pixel : scene.cells) pixel += below(kGrain);
  return scene;
}

}  // namespace vp
