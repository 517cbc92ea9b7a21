#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace vp {

/// An image of grey levels from 0 to 255, or of fixed-point numbers.
struct Plane {
  int width = 0;
  int height = 0;
  /// By rows.
  std::vector<std::int32_t> cells;

  /// Calls `value(x, y)` for each cell, by rows.
  template <typename Value>
  static Plane of(int width, int height, const Value& value) {
    Plane plane{width, height, {}};
    plane.cells.reserve(static_cast<std::size_t>(width) * height);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) plane.cells.push_back(static_cast<std::int32_t>(value(x, y)));
    }
    return plane;
  }

  /// Beyond the border, the nearest cell.
  std::int64_t operator()(int x, int y) const {
    return cells[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
  }
  bool operator==(const Plane&) const = default;
};

inline constexpr int kWhite = 255;

/// Filters the rows and then the columns, and rounds after each. The weights are an odd number.
Plane blurred(const Plane& plane, std::span<const std::int64_t> weights);

/// Each pixel becomes the mean of those that it covers.
Plane scaled(const Plane& plane, int width, int height);

/// Discs and boxes of random grey in front of a gradient, with a little noise.
Plane make_scene(int width, int height, std::uint32_t seed);

}  // namespace vp
