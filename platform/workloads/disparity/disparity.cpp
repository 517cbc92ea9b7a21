#include "platform/workloads/disparity/disparity.h"

#include <bit>
#include <random>

#include "common/input_error.h"
#include "platform/workloads/vision/pgm.h"
#include "platform/workloads/vision/plane.h"

namespace vp {
namespace {

constexpr std::uint32_t kNoise = 8;

StereoPair read_stereo_pair(const DisparityConfig& config) {
  if (config.left.empty() || config.right.empty()) {
    throw InputError("disparity needs two images of the same scene",
                     {.hint = fmt::format("set disparity.{} too", config.left.empty() ? "left" : "right")});
  }
  const Plane left = PgmFile(config.left).pixels();
  const Plane right = PgmFile(config.right).pixels();
  if (left.width != right.width || left.height != right.height) {
    throw InputError(fmt::format("the right image has {} x {} pixels, but the left one {} x {}", right.width,
                                 right.height, left.width, left.height),
                     {.where = config.right, .hint = "give two images of the same size"});
  }
  return {words_of(scaled(left, config.width, config.height).cells),
          words_of(scaled(right, config.width, config.height).cells)};
}

Recipe disparity_recipe(const RunConfig& run, unsigned /*core*/) {
  const auto& config = run.part<DisparityConfig>();
  const bool generated = config.left.empty() && config.right.empty();
  kDisparitySizes.check(config.width, config.height, config.left);
  const StereoPair images = generated ? make_stereo_pair(config) : read_stereo_pair(config);
  Recipe recipe = {
      .sources = {"firmware/host/disparity.c"},
      .flags = {fmt::format("-DDISPARITY_WIDTH={}", config.width), fmt::format("-DDISPARITY_HEIGHT={}", config.height),
                fmt::format("-DDISPARITY_LEVELS={}", config.levels),
                fmt::format("-DDISPARITY_WINDOW={}", config.window)},
      .inputs = {{"disparity_left", images.left}, {"disparity_right", images.right}},
      .compute_outputs = [config, images]() -> std::vector<GuestArray> {
        DisparityResult result = compute_disparity(config, images);
        return {{"disparity_map", std::move(result.map)}, {"disparity_best", std::move(result.best)}};
      },
      .has_floats = config.floats};
  if (config.floats) recipe.flags.emplace_back("-DDISPARITY_FLOATS");
  return recipe;
}

/// The squared difference of the images at one level, in which all that lies outside an image is black.
struct Errors {
  const DisparityConfig& config;
  const StereoPair& images;
  long level;

  long pixel(const std::vector<std::uint32_t>& image, long row, long column) const {
    const bool inside = row >= 0 && row < config.height && column >= 0 && column < config.width;
    return inside ? image[row * config.width + column] : 0;
  }

  long at(long row, long column) const {
    const long difference = pixel(images.left, row, column) - pixel(images.right, row, column - level);
    return difference * difference;
  }
};

/// For each pixel. As in the benchmark, the window is one short of its nominal size, and off centre.
std::vector<std::uint32_t> exact_window_sums(const Errors& errors) {
  const long width = errors.config.width;
  const long half = errors.config.window / 2;
  std::vector<std::uint32_t> sums(width * errors.config.height);
  for (long cell = 0; cell < std::ssize(sums); ++cell) {
    for (long row = cell / width + 2 - half; row <= cell / width + half; ++row) {
      for (long column = cell % width + 2 - half; column <= cell % width + half; ++column)
        sums[cell] += errors.at(row, column);
    }
  }
  return sums;
}

/// The same from an integral image of floats, whose rounding is part of the result.
std::vector<float> rounded_window_sums(const Errors& errors) {
  const DisparityConfig& config = errors.config;
  const long window = config.window;
  std::vector<float> above(config.width + window);
  std::vector<std::vector<float>> integral(config.height + window, above);
  for (long row = 0; row < std::ssize(integral); ++row) {
    float total = 0;
    for (long column = 0; column < std::ssize(above); ++column) {
      above[column] += static_cast<float>(errors.at(row - window / 2, column - window / 2));
      integral[row][column] = total += above[column];
    }
  }
  std::vector<float> sums;
  for (long row = 0; row < config.height; ++row) {
    const std::vector<float>& top = integral[row + 1];
    const std::vector<float>& bottom = integral[row + window];
    for (long column = 0; column < config.width; ++column)
      sums.push_back(bottom[column + window] + top[column + 1] - top[column + window] - bottom[column + 1]);
  }
  return sums;
}

template <typename Sum>
DisparityResult best_levels(const DisparityConfig& config, const StereoPair& images,
                            std::vector<Sum> (*window_sums)(const Errors&)) {
  const std::size_t pixels = images.left.size();
  DisparityResult result{std::vector(pixels, config.levels),
                         std::vector(pixels, std::bit_cast<std::uint32_t>(Sum{kWhite * kWhite}))};
  for (std::uint32_t level = 0; level < config.levels; ++level) {
    const std::vector<Sum> sums = window_sums({config, images, level});
    for (std::size_t cell = 0; cell < pixels; ++cell) {
      if (sums[cell] >= std::bit_cast<Sum>(result.best[cell])) continue;
      result.best[cell] = std::bit_cast<std::uint32_t>(sums[cell]);
      result.map[cell] = level;
    }
  }
  return result;
}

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
  return config.floats ? best_levels(config, images, rounded_window_sums)
                       : best_levels(config, images, exact_window_sums);
}

void register_disparity(Registry& registry) {
  using Config = DisparityConfig;
  registry.add_keys(
      size_keys(kDisparitySizes, field_of(&Config::size), field_of(&Config::width), field_of(&Config::height)));
  registry.add_keys({
      {"disparity.levels", integers(1, 64), field_of(&Config::levels), "Disparity levels searched"},
      {"disparity.window", multiples(2, 16), field_of(&Config::window), "Side of the matching window"},
      {"disparity.floats", kBoolean, field_of(&Config::floats),
       "`true`: errors and their sums are floats, as in SD-VBS"},
      {"disparity.seed", kAnyWord, field_of(&Config::seed), "Seed of the generated pair of images"},
      image_key(kDisparitySizes, "left", field_of(&Config::left),
                "The left camera's image, in place of a generated one"),
      image_key(kDisparitySizes, "right", field_of(&Config::right), "The right camera's"),
  });
  registry.workloads.push_back({"disparity", disparity_recipe});
}

}  // namespace vp
