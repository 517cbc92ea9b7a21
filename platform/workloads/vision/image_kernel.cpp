#include "platform/workloads/vision/image_kernel.h"

#include <algorithm>
#include <filesystem>

#include "common/input_error.h"
#include "common/text.h"
#include "platform/workloads/vision/pgm.h"

namespace vp {
namespace {

Key::Implied keys_of_size(const KernelSizes& sizes, const std::string& size) {
  if (size == kSizeNames.front()) return {};
  const auto [width, height, window, levels] = sizes.named.at(std::ranges::find(kSizeNames, size) - &kSizeNames[1]);
  Key::Implied keys = {{sizes.key("width"), width},
                       {sizes.key("height"), height},
                       {sizes.key("window"), window},
                       {sizes.key("levels"), levels}};
  std::erase_if(keys, [](const auto& key) { return key.second == 0; });
  return keys;
}

Key::Implied keys_of_file(const KernelSizes& sizes, const std::string& path, const Origin& origin) {
  if (path.empty()) return {};
  std::error_code unreadable;  // PgmFile says why.
  if (std::filesystem::status(path, unreadable).type() == std::filesystem::file_type::not_found) {
    origin.fail(fmt::format("the image file {} does not exist", in_quotes(path)),
                fmt::format("give the path of a PGM file, from {}",
                            origin.file ? "the scenario's folder" : "the working folder"));
  }
  const PgmFile file(path);
  return {{sizes.key("width"), file.width()}, {sizes.key("height"), file.height()}};
}

std::optional<std::string> scaling_notice(const KernelSizes& sizes, const std::string& path, RunConfig& config) {
  if (path.empty()) return std::nullopt;
  const PgmFile file(path);
  const auto side = [&](const char* name) {
    return std::get<std::int64_t>(registry().find_key(sizes.key(name))->get(config));
  };
  if (file.width() == side("width") && file.height() == side("height")) return std::nullopt;
  return fmt::format("{0} is scaled from {1} x {2} to {3} x {4} pixels, as {5}.size, {5}.width or {5}.height asks",
                     path, file.width(), file.height(), side("width"), side("height"), sizes.kernel);
}

}  // namespace

void KernelSizes::check(int width, int height, const std::string& file) const {
  if (std::min(width, height) >= shortest_side && std::max(width, height) <= kLongestKernelSide &&
      width * height <= most_pixels)
    return;
  throw InputError(fmt::format("{} cannot take an image of {} x {} pixels", kernel, width, height),
                   {.where = file,
                    .notes = {fmt::format("a side has {} to {} pixels, and {} in all fit in the program's memory",
                                          shortest_side, with_commas(kLongestKernelSide), with_commas(most_pixels))},
                    .hint = fmt::format("set {0}.size, or {0}.width and {0}.height{1}", kernel,
                                        file.empty() ? "" : ", to scale it")});
}

std::vector<Key> size_keys(const KernelSizes& sizes, KeyField size, KeyField width, KeyField height) {
  const ValueSpec sides = integers(sizes.shortest_side, kLongestKernelSide);
  return {{.name = sizes.key("size"),
           .domain = one_of(kSizeNames),
           .field = std::move(size),
           .description = "A size of SD-VBS's, by name",
           .implies = [sizes](const Value& name,
                              const Origin&) { return keys_of_size(sizes, std::get<std::string>(name)); },
           .is_preset = true},
          {sizes.key("width"), sides, std::move(width), "Image width in pixels"},
          {sizes.key("height"), sides, std::move(height), "Image height in pixels"}};
}

Key image_key(const KernelSizes& sizes, std::string_view name, KeyField file, std::string description) {
  Key key = {sizes.key(name), {Type::kImage}, std::move(file), std::move(description)};
  key.implies = [sizes](const Value& path, const Origin& origin) {
    return keys_of_file(sizes, std::get<std::string>(path), origin);
  };
  key.notice = [sizes](const Value& path, RunConfig config) {
    return scaling_notice(sizes, std::get<std::string>(path), config);
  };
  return key;
}

void register_image_kernel(Registry& registry, const KernelSizes& sizes, const ImageConfig& defaults,
                           std::vector<GuestArray> (*compute_outputs)(const Plane&)) {
  const std::string name(sizes.kernel);
  const auto keys_in = [=](RunConfig& config) -> ImageConfig& {
    return config.part<ImageConfigs>().try_emplace(name, defaults).first->second;
  };
  const auto own = [=](auto member) { return [=](RunConfig& config) { return &(keys_in(config).*member); }; };
  registry.add_keys(size_keys(sizes, own(&ImageConfig::size), own(&ImageConfig::width), own(&ImageConfig::height)));
  registry.add_keys({{sizes.key("seed"), kAnyWord, own(&ImageConfig::seed), "Seed of the generated image"},
                     image_key(sizes, "image", own(&ImageConfig::image), "An image in its place")});

  const auto recipe = [=](RunConfig config, unsigned /*core*/) -> Recipe {
    const ImageConfig& keys = keys_in(config);
    sizes.check(keys.width, keys.height, keys.image);
    const Plane image = keys.image.empty() ? make_scene(keys.width, keys.height, keys.seed)
                                           : scaled(PgmFile(keys.image).pixels(), keys.width, keys.height);
    return {.sources = {"firmware/host/" + name + ".c"},
            .flags = {fmt::format("-DIMAGE_WIDTH={}", image.width), fmt::format("-DIMAGE_HEIGHT={}", image.height)},
            .inputs = {{name + "_image", words_of(image.cells)}},
            .compute_outputs = [=] { return compute_outputs(image); }};
  };
  registry.workloads.push_back({name, recipe});
}

}  // namespace vp
