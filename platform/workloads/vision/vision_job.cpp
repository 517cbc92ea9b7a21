#include "platform/workloads/vision/vision_job.h"

#include <fmt/core.h>

#include <cstring>

#include "common/input_error.h"
#include "common/text.h"
#include "platform/workloads/vision/disparity.h"
#include "platform/workloads/vision/mser.h"
#include "platform/workloads/vision/pgm.h"
#include "platform/workloads/vision/sift.h"
#include "platform/workloads/vision/sizes.h"
#include "platform/workloads/vision/stitch.h"

namespace vp {
namespace {

/// The host's structs are laid out as the guest's, and both are little-endian.
template <typename Item>
std::vector<std::uint32_t> words_of(const std::vector<Item>& items) {
  static_assert(std::has_unique_object_representations_v<Item> && sizeof(Item) % sizeof(std::uint32_t) == 0);
  std::vector<std::uint32_t> words(items.size() * sizeof(Item) / sizeof(std::uint32_t));
  if (!items.empty()) std::memcpy(words.data(), items.data(), items.size() * sizeof(Item));
  return words;
}

void check_extent(const std::string& kernel, int width, int height, const std::string& file) {
  const KernelSizes& sizes = *sizes_of(kernel);
  if (std::min(width, height) >= sizes.shortest_side && std::max(width, height) <= kLongestKernelSide &&
      width * height <= sizes.most_pixels)
    return;
  throw InputError(
      fmt::format("{} cannot take an image of {} x {} pixels", kernel, width, height),
      {.where = file,
       .notes = {fmt::format("a side has {} to {} pixels, and {} in all fit in the program's memory",
                             sizes.shortest_side, with_commas(kLongestKernelSide), with_commas(sizes.most_pixels))},
       .hint =
           fmt::format("set {0}.size, or {0}.width and {0}.height{1}", kernel, file.empty() ? "" : ", to scale it")});
}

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

/// For a kernel that makes a list, NAME_`list`, of what it finds in one image.
template <typename Item>
VisionJob list_job(const std::string& kernel, const std::string& list, const ImageConfig& config,
                   std::vector<Item> (*compute)(const Plane&)) {
  check_extent(kernel, config.width, config.height, config.image);
  const Plane image = config.image.empty() ? make_scene(config.width, config.height, config.seed)
                                           : scaled(PgmFile(config.image).pixels(), config.width, config.height);
  return {.flags = {fmt::format("-DIMAGE_WIDTH={}", image.width), fmt::format("-DIMAGE_HEIGHT={}", image.height)},
          .inputs = {{kernel + "_image", words_of(image.cells)}},
          .compute_outputs = [=]() -> std::vector<GuestArray> {
            const std::vector<Item> items = compute(image);
            return {{kernel + "_count", {static_cast<std::uint32_t>(items.size())}},
                    {kernel + "_" + list, words_of(items)}};
          }};
}

}  // namespace

VisionJob disparity_job(const DisparityConfig& config) {
  const bool generated = config.left.empty() && config.right.empty();
  check_extent("disparity", config.width, config.height, config.left);
  const StereoPair images = generated ? make_stereo_pair(config) : read_stereo_pair(config);
  return {
      .flags = {fmt::format("-DDISPARITY_WIDTH={}", config.width), fmt::format("-DDISPARITY_HEIGHT={}", config.height),
                fmt::format("-DDISPARITY_LEVELS={}", config.levels),
                fmt::format("-DDISPARITY_WINDOW={}", config.window)},
      .inputs = {{"disparity_left", images.left}, {"disparity_right", images.right}},
      .compute_outputs = [config, images]() -> std::vector<GuestArray> {
        DisparityResult result = compute_disparity(config, images);
        return {{"disparity_map", std::move(result.map)}, {"disparity_best", std::move(result.best)}};
      }};
}

VisionJob mser_job(const ImageConfig& config) { return list_job("mser", "regions", config, compute_mser); }
VisionJob sift_job(const ImageConfig& config) { return list_job("sift", "keypoints", config, compute_sift); }
VisionJob stitch_job(const ImageConfig& config) { return list_job("stitch", "features", config, compute_stitch); }

}  // namespace vp
