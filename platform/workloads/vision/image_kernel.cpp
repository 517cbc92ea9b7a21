#include "platform/workloads/vision/image_kernel.h"

#include "platform/workloads/vision/pgm.h"

namespace vp {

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
