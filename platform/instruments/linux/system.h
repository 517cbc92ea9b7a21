#pragma once

#include <vector>

#include "platform/guest/image.h"
#include "platform/sim/run_config.h"

// What is loaded before Linux boots.

namespace vp::linux {

/// The folder of what firmware/linux/build.sh makes. The first call installs and builds whatever is missing.
const std::filesystem::path& system_folder();

/// In this order: OpenSBI with the harts' entry, the kernel, the device tree and the initramfs. Behind them are the
/// programs of our initramfs, if that is used. Throws InputError.
std::vector<Image> system_images(const RunConfig& config);
inline constexpr std::size_t kOpenSbiImage = 0;
inline constexpr std::size_t kKernelImage = 1;
inline constexpr std::size_t kLoadedImages = 4;

Image raw_image(std::string name, Address address, std::string_view bytes);

}  // namespace vp::linux
