#include "platform/scenario/vision_keys.h"

#include <fmt/core.h>

#include <filesystem>
#include <limits>

#include "common/text.h"
#include "platform/workloads/vision/pgm.h"
#include "platform/workloads/vision/sizes.h"

namespace vp {
namespace {

constexpr ValueSpec kSeeds = integers(0, std::numeric_limits<std::uint32_t>::max());

std::string kernel_of(const Setting& setting) { return setting.key->name.substr(0, setting.key->name.find('.')); }

template <typename Config, typename Member>
Key kernel_key(std::string name, ValueSpec domain, Config RunConfig::*kernel, Member Config::*member,
               const char* text) {
  return {std::move(name), domain, [=](RunConfig& c) { return &(c.*kernel.*member); }, text};
}

template <typename Config>
void add_size_keys(std::vector<Key>& keys, const std::string& name, Config RunConfig::*kernel) {
  const ValueSpec sides = integers(sizes_of(name)->shortest_side, kLongestKernelSide);
  keys.push_back(kernel_key(name + ".size", {.type = Type::kChoice, .choices = kSizeNames}, kernel, &Config::size,
                            "A size of SD-VBS's, by name"));
  keys.push_back(kernel_key(name + ".width", sides, kernel, &Config::width, "Image width in pixels"));
  keys.push_back(kernel_key(name + ".height", sides, kernel, &Config::height, "Image height in pixels"));
}

PgmFile open_image(const Setting& setting) {
  const auto& path = std::get<std::string>(setting.value);
  std::error_code unreadable;  // PgmFile says why.
  if (std::filesystem::status(path, unreadable).type() == std::filesystem::file_type::not_found) {
    setting.origin.fail(fmt::format("the image file {} does not exist", in_quotes(path)),
                        fmt::format("give the path of a PGM file, from {}",
                                    setting.origin.file ? "the scenario's folder" : "the working folder"));
  }
  return PgmFile(path);
}

}  // namespace

std::vector<Key> vision_keys() {
  std::vector<Key> keys;
  add_size_keys(keys, "disparity", &RunConfig::disparity);
  const auto add = [&keys](const std::string& name, ValueSpec domain, auto member, const char* text) {
    keys.push_back(kernel_key("disparity." + name, domain, &RunConfig::disparity, member, text));
  };
  add("levels", integers(1, 64), &DisparityConfig::levels, "Disparity levels searched");
  add("window", multiples(2, 16), &DisparityConfig::window, "Side of the matching window");
  add("seed", kSeeds, &DisparityConfig::seed, "Seed of the generated pair of images");
  add("left", {Type::kImage}, &DisparityConfig::left, "The left camera's image, in place of a generated one");
  add("right", {Type::kImage}, &DisparityConfig::right, "The right camera's");

  using Kernel = std::pair<std::string, ImageConfig RunConfig::*>;
  for (const auto& [name, kernel] :
       {Kernel("mser", &RunConfig::mser), {"sift", &RunConfig::sift}, {"stitch", &RunConfig::stitch}}) {
    add_size_keys(keys, name, kernel);
    keys.push_back(kernel_key(name + ".seed", kSeeds, kernel, &ImageConfig::seed, "Seed of the generated image"));
    keys.push_back(kernel_key(name + ".image", {Type::kImage}, kernel, &ImageConfig::image, "An image in its place"));
  }
  return keys;
}

bool names_image_file(const Setting& setting) {
  return setting.key->domain.type == Type::kImage && setting.value != Value(std::string());
}

bool names_image_size(const Setting& setting) { return setting.key->domain.choices.data() == kSizeNames.data(); }

std::vector<Setting> implied_settings(const Setting& setting) {
  SizeKeys values;
  if (names_image_size(setting)) values = keys_of_size(kernel_of(setting), std::get<std::string>(setting.value));
  if (names_image_file(setting)) {
    const PgmFile file = open_image(setting);
    values = {{"width", file.width()}, {"height", file.height()}};
  }
  std::vector<Setting> settings;
  for (const auto& [name, value] : values) {
    settings.push_back({find_key(fmt::format("{}.{}", kernel_of(setting), name)), std::int64_t{value}, setting.origin});
  }
  return settings;
}

std::optional<std::string> scaling_notice(const Setting& setting, const RunConfig& config) {
  if (!names_image_file(setting)) return std::nullopt;
  const PgmFile file = open_image(setting);
  RunConfig fields = config;
  const auto side = [&](const char* name) -> int {
    return *std::get<std::uint32_t*>(find_key(kernel_of(setting) + name)->field(fields));
  };
  if (file.width() == side(".width") && file.height() == side(".height")) return std::nullopt;
  return fmt::format("{0} is scaled from {1} x {2} to {3} x {4} pixels, as {5}.size, {5}.width or {5}.height asks",
                     std::get<std::string>(setting.value), file.width(), file.height(), side(".width"), side(".height"),
                     kernel_of(setting));
}

}  // namespace vp
