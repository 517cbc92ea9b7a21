#include "common/input_error.h"
#include "platform/workloads/disparity/disparity.h"
#include "platform/workloads/vision/image_kernel.h"
#include "platform/workloads/vision/pgm.h"

namespace vp {
namespace {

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
  return {
      .sources = {"firmware/host/disparity.c"},
      .flags = {fmt::format("-DDISPARITY_WIDTH={}", config.width), fmt::format("-DDISPARITY_HEIGHT={}", config.height),
                fmt::format("-DDISPARITY_LEVELS={}", config.levels),
                fmt::format("-DDISPARITY_WINDOW={}", config.window)},
      .inputs = {{"disparity_left", images.left}, {"disparity_right", images.right}},
      .compute_outputs = [config, images]() -> std::vector<GuestArray> {
        DisparityResult result = compute_disparity(config, images);
        return {{"disparity_map", std::move(result.map)}, {"disparity_best", std::move(result.best)}};
      }};
}

}  // namespace

void register_disparity(Registry& registry) {
  using Config = DisparityConfig;
  registry.add_keys(
      size_keys(kDisparitySizes, field_of(&Config::size), field_of(&Config::width), field_of(&Config::height)));
  registry.add_keys({
      {"disparity.levels", integers(1, 64), field_of(&Config::levels), "Disparity levels searched"},
      {"disparity.window", multiples(2, 16), field_of(&Config::window), "Side of the matching window"},
      {"disparity.seed", kAnyWord, field_of(&Config::seed), "Seed of the generated pair of images"},
      image_key(kDisparitySizes, "left", field_of(&Config::left),
                "The left camera's image, in place of a generated one"),
      image_key(kDisparitySizes, "right", field_of(&Config::right), "The right camera's"),
  });
  registry.workloads.push_back({"disparity", disparity_recipe});
}

}  // namespace vp
