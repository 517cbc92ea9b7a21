#include "platform/workloads/stitch/stitch.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace vp {
namespace {

constexpr std::array<std::int64_t, 5> kBinomial5 = {1, 4, 6, 4, 1};
constexpr std::array<std::int64_t, 3> kBinomial3 = {1, 2, 1};
constexpr int kSuppressionRadius = 24;
constexpr std::size_t kMostFeatures = 1024;
constexpr int kPatchStep = 5;

struct Peak {
  int x = 0;
  int y = 0;
  std::int64_t strength = 0;
};

Plane harris_response(const Plane& smooth) {
  const auto across = [&](int x, int y) { return smooth(x + 1, y) - smooth(x - 1, y); };
  const auto down = [&](int x, int y) { return smooth(x, y + 1) - smooth(x, y - 1); };
  const auto mean_product = [&](const auto& first, const auto& second) {
    return blurred(Plane::of(smooth.width, smooth.height, [&](int x, int y) { return first(x, y) * second(x, y); }),
                   kBinomial3);
  };
  const Plane xx = mean_product(across, across);
  const Plane xy = mean_product(across, down);
  const Plane yy = mean_product(down, down);
  return Plane::of(smooth.width, smooth.height, [&](int x, int y) {
    const std::int64_t trace = xx(x, y) + yy(x, y);
    return trace > 0 ? (xx(x, y) * yy(x, y) - xy(x, y) * xy(x, y)) / trace : 0;
  });
}

std::vector<Peak> strongest_peaks_first(const Plane& response) {
  std::vector<Peak> peaks;
  for (int y = 1; y < response.height - 1; ++y) {
    for (int x = 1; x < response.width - 1; ++x) {
      std::array<std::int64_t, 9> block{};
      for (int cell = 0; cell < 9; ++cell) block[cell] = response(x + cell % 3 - 1, y + cell / 3 - 1);
      if (block[4] > 0 && std::ranges::max_element(block) == &block[4]) peaks.push_back({x, y, block[4]});
    }
  }
  std::ranges::stable_sort(peaks, std::greater(), &Peak::strength);
  return peaks;
}

int distance_to_stronger(const Peak& peak, const std::vector<Peak>& peaks) {
  int nearest = std::numeric_limits<int>::max();
  for (const Peak& other : peaks) {
    if (10 * peak.strength >= 9 * other.strength) continue;
    nearest = std::min(nearest, (other.x - peak.x) * (other.x - peak.x) + (other.y - peak.y) * (other.y - peak.y));
  }
  return nearest;
}

std::array<std::int32_t, 64> patch_around(const Peak& peak, const Plane& coarse) {
  const Plane cut =
      Plane::of(8, 8, [&](int x, int y) { return coarse(peak.x / kPatchStep + x - 3, peak.y / kPatchStep + y - 3); });
  std::int64_t sum = 0;
  std::int64_t squares = 0;
  for (const std::int64_t cell : cut.cells) {
    sum += cell;
    squares += cell * cell;
  }
  // 64 times the deviation. The square has under 52 bits, so its root is rounded down correctly.
  const auto spread = static_cast<std::int64_t>(std::sqrt(static_cast<double>(64 * squares - sum * sum)));
  std::array<std::int32_t, 64> patch{};
  if (spread == 0) return patch;
  std::ranges::transform(cut.cells, patch.begin(), [&](std::int64_t cell) {
    return static_cast<std::int32_t>(CornerFeature::kOne * (64 * cell - sum) / spread);
  });
  return patch;
}

}  // namespace

std::vector<CornerFeature> compute_stitch(const Plane& image) {
  const Plane smooth =
      blurred(Plane::of(image.width, image.height, [&](int x, int y) { return image(x, y) * CornerFeature::kOne; }),
              kBinomial5);
  const Plane smoother = blurred(smooth, kBinomial5);
  const Plane coarse = Plane::of((image.width - 1) / kPatchStep + 1, (image.height - 1) / kPatchStep + 1,
                                 [&](int x, int y) { return smoother(kPatchStep * x, kPatchStep * y); });
  const std::vector<Peak> peaks = strongest_peaks_first(harris_response(smooth));
  std::vector<CornerFeature> features;
  for (const Peak& peak : peaks) {
    const int distance = distance_to_stronger(peak, peaks);
    if (distance <= kSuppressionRadius * kSuppressionRadius) continue;
    features.push_back(
        {peak.x, peak.y, static_cast<std::int32_t>(peak.strength), distance, patch_around(peak, coarse)});
    if (features.size() == kMostFeatures) break;
  }
  return features;
}

void register_stitch(Registry& registry) {
  register_image_kernel(registry, kStitchSizes, {.width = 128, .height = 96}, [](const Plane& image) {
    return list_outputs(kStitchSizes, "features", compute_stitch(image));
  });
}

}  // namespace vp
