#include "platform/workloads/disparity/disparity.h"

#include <random>

#include "platform/workloads/vision/plane.h"

namespace vp {
namespace {

constexpr std::uint32_t kNoise = 8;

}  // namespace

StereoPair make_stereo_pair(const DisparityConfig& config) {
  const std::size_t width = config.width;
  const std::size_t height = config.height;
  std::mt19937 random(config.seed);  // Its raw numbers are the same everywhere; the library's distributions are not.
  StereoPair images{std::vector<std::uint32_t>(width * height), std::vector<std::uint32_t>(width * height)};
  for (std::uint32_t& pixel : images.right) pixel = random() % (kWhite - kNoise);
  for (std::size_t row = 0; row < height; ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      const bool in_box = 3 * row / height == 1 && 3 * column / width == 1;
      const std::size_t shift = in_box ? config.levels - 1 : row * config.levels / height;
      const std::uint32_t seen = column >= shift ? images.right[row * width + column - shift] : 0;
      images.left[row * width + column] = seen + random() % kNoise;
    }
  }
  return images;
}

DisparityResult compute_disparity(const DisparityConfig& config, const StereoPair& images) {
  const long width = config.width;
  const long height = config.height;
  const long half = config.window / 2;
  const auto pixel = [&](const std::vector<std::uint32_t>& image, long row, long column) -> long {
    return row >= 0 && row < height && column >= 0 && column < width ? image[row * width + column] : 0;
  };

  DisparityResult result{std::vector<std::uint32_t>(width * height, config.levels),
                         std::vector<std::uint32_t>(width * height, kWhite * kWhite)};
  for (long cell = 0; cell < width * height; ++cell) {
    for (long level = 0; level < config.levels; ++level) {
      // As in the benchmark, the window is one short of its nominal size, and off centre.
      long error = 0;
      for (long row = cell / width + 2 - half; row <= cell / width + half; ++row) {
        for (long column = cell % width + 2 - half; column <= cell % width + half; ++column) {
          const long difference = pixel(images.left, row, column) - pixel(images.right, row, column - level);
          error += difference * difference;
        }
      }
      if (error < result.best[cell]) {
        result.best[cell] = error;
        result.map[cell] = level;
      }
    }
  }
  return result;
}

}  // namespace vp
