#include "platform/workloads/sift/sift.h"

#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

namespace vp {
namespace {

constexpr int kSteps = 3;
constexpr int kSiftBorder = 5;
constexpr int kMostFits = 5;
constexpr double kFirstSigma = 1.6;
constexpr std::int64_t kFullScale = 65'535;
constexpr std::int64_t kLeastContrast = (4 * kFullScale + 300) / 600;
constexpr std::int64_t kEdgeRatio = 10;

using Vector = std::array<std::int64_t, 3>;

std::int64_t dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double sigma_of(int level) { return kFirstSigma * std::exp2(static_cast<double>(level) / kSteps); }

/// The weights are rounded to 16 bits, and the middle one takes up the error.
Plane raise_sigma(const Plane& plane, double from, double to) {
  constexpr std::int64_t kTotal = 65'536;
  const double variance = to * to - from * from;
  const int radius = static_cast<int>(std::ceil(4 * std::sqrt(variance)));
  std::vector<double> bell;
  for (int tap = -radius; tap <= radius; ++tap) bell.push_back(std::exp(-tap * tap / (2 * variance)));
  const double area = std::accumulate(bell.begin(), bell.end(), 0.0);
  std::vector<std::int64_t> weights(bell.size());
  std::ranges::transform(bell, weights.begin(), [area](double height) { return std::llround(kTotal * height / area); });
  weights[radius] += kTotal - std::accumulate(weights.begin(), weights.end(), std::int64_t{0});
  return blurred(plane, weights);
}

class Octave {
 public:
  Octave(int number, Plane first) : number_(number), gaussians_{std::move(first)} {
    for (int level = 0; level < kSteps + 2; ++level) {
      gaussians_.push_back(raise_sigma(gaussians_.back(), sigma_of(level), sigma_of(level + 1)));
    }
  }

  Octave next() const {
    const Plane& source = gaussians_[kSteps];
    return {number_ + 1, Plane::of(width() / 2, height() / 2, [&](int x, int y) { return source(2 * x, 2 * y); })};
  }

  void add_keypoints(std::vector<Keypoint>& keypoints) const {
    for (int level = 1; level <= kSteps; ++level) {
      for (int y = kSiftBorder; y < height() - kSiftBorder; ++y) {
        for (int x = kSiftBorder; x < width() - kSiftBorder; ++x) {
          if (!stands_out(x, y, level)) continue;
          if (const std::optional<Keypoint> keypoint = refine(x, y, level, kMostFits)) keypoints.push_back(*keypoint);
        }
      }
    }
  }

 private:
  int width() const { return gaussians_[0].width; }
  int height() const { return gaussians_[0].height; }
  std::int64_t difference(int x, int y, int level) const {
    return gaussians_[level + 1](x, y) - gaussians_[level](x, y);
  }

  bool stands_out(int x, int y, int level) const {
    const std::int64_t value = difference(x, y, level);
    if (10 * std::abs(value) <= 8 * kLeastContrast) return false;
    int exceeded = 0;
    for (int cell = 0; cell < 27; ++cell) {
      const std::int64_t other = difference(x + cell % 3 - 1, y + cell / 3 % 3 - 1, level + cell / 9 - 1);
      if ((value - other) * value > 0) ++exceeded;
    }
    return exceeded == 26;
  }

  std::optional<Keypoint> refine(int x, int y, int level, int fits_left) const {
    constexpr int kOne = Keypoint::kOne;
    const auto d = [&](int dx, int dy, int ds) { return difference(x + dx, y + dy, level + ds); };
    // Twice the gradient, and four times the second derivatives.
    const Vector slope = {d(1, 0, 0) - d(-1, 0, 0), d(0, 1, 0) - d(0, -1, 0), d(0, 0, 1) - d(0, 0, -1)};
    const std::int64_t xx = 4 * (d(1, 0, 0) + d(-1, 0, 0)) - 8 * d(0, 0, 0);
    const std::int64_t yy = 4 * (d(0, 1, 0) + d(0, -1, 0)) - 8 * d(0, 0, 0);
    const std::int64_t ss = 4 * (d(0, 0, 1) + d(0, 0, -1)) - 8 * d(0, 0, 0);
    const std::int64_t xy = d(1, 1, 0) - d(1, -1, 0) - d(-1, 1, 0) + d(-1, -1, 0);
    const std::int64_t xs = d(1, 0, 1) - d(1, 0, -1) - d(-1, 0, 1) + d(-1, 0, -1);
    const std::int64_t ys = d(0, 1, 1) - d(0, 1, -1) - d(0, -1, 1) + d(0, -1, -1);
    const std::array<Vector, 3> rows = {{{xx, xy, xs}, {xy, yy, ys}, {xs, ys, ss}}};
    const std::array<Vector, 3> adjugate = {cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1])};
    const std::int64_t determinant = dot(rows[0], adjugate[0]);
    if (determinant == 0) return std::nullopt;
    Vector offset{};
    for (int axis = 0; axis < 3; ++axis) offset[axis] = -2 * kOne * dot(adjugate[axis], slope) / determinant;

    const auto nearer = [](int position, std::int64_t way, int length) {
      const int step = std::abs(way) <= kOne * 6 / 10 ? 0 : (way > 0 ? 1 : -1);
      return std::clamp(position + step, kSiftBorder, length - kSiftBorder - 1);
    };
    const int next_x = nearer(x, offset[0], width());
    const int next_y = nearer(y, offset[1], height());
    if ((next_x != x || next_y != y) && fits_left > 1) return refine(next_x, next_y, level, fits_left - 1);

    if (std::ranges::any_of(offset, [](std::int64_t way) { return std::abs(way) >= kOne * 3 / 2; }))
      return std::nullopt;
    const std::int64_t contrast = d(0, 0, 0) + dot(slope, offset) / (4 * kOne);
    const bool round = kEdgeRatio * (xx + yy) * (xx + yy) < (kEdgeRatio + 1) * (kEdgeRatio + 1) * adjugate[2][2];
    if (!round || std::abs(contrast) <= kLeastContrast) return std::nullopt;
    return Keypoint{.x = static_cast<std::int32_t>((x * kOne + offset[0]) * (1 << number_) / 2),
                    .y = static_cast<std::int32_t>((y * kOne + offset[1]) * (1 << number_) / 2),
                    .scale = static_cast<std::int32_t>((kSteps * number_ + level) * kOne + offset[2]),
                    .contrast = static_cast<std::int32_t>(contrast)};
  }

  int number_;
  std::vector<Plane> gaussians_;
};

}  // namespace

std::vector<Keypoint> compute_sift(const Plane& image) {
  const Plane doubled = Plane::of(2 * image.width, 2 * image.height, [&](int x, int y) {
    const auto between = [&](int row) { return image(x / 2, row) + image(x / 2 + x % 2, row); };
    return (between(y / 2) + between(y / 2 + y % 2)) * kFullScale / (4 * kWhite);
  });
  const int octaves = std::bit_width(static_cast<unsigned>(std::min(doubled.width, doubled.height))) - 4;
  std::vector<Keypoint> keypoints;
  // A camera is taken to blur by half a pixel, which is a whole one after doubling.
  Octave octave(0, raise_sigma(doubled, 1, kFirstSigma));
  for (int number = 0; number < octaves; ++number) {
    if (number != 0) octave = octave.next();
    octave.add_keypoints(keypoints);
  }
  return keypoints;
}

void register_sift(Registry& registry) {
  register_image_kernel(registry, kSiftSizes, {.width = 32, .height = 32},
                        [](const Plane& image) { return list_outputs(kSiftSizes, "keypoints", compute_sift(image)); });
}

}  // namespace vp
