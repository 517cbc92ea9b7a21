#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "platform/sim/registry.h"
#include "platform/workloads/vision/image_keys.h"
#include "platform/workloads/vision/plane.h"

// A kernel of firmware/host that makes a list of what it finds in one image.

namespace vp {

/// Its keys.
struct ImageConfig {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t seed = 1;
  /// The name from which a scenario took the width and height. The kernel goes by those alone.
  std::string size{"custom"};
  /// A PGM file, which is scaled to the width and height; empty for a generated image.
  std::string image{};
};
/// A part of the configuration: by name, for the kernels whose keys were touched.
using ImageConfigs = std::map<std::string, ImageConfig>;

/// The host's structs are laid out as the guest's, and both are little-endian.
template <typename Item>
std::vector<std::uint32_t> words_of(const std::vector<Item>& items) {
  static_assert(std::has_unique_object_representations_v<Item> && sizeof(Item) % sizeof(std::uint32_t) == 0);
  std::vector<std::uint32_t> words(items.size() * sizeof(Item) / sizeof(std::uint32_t));
  if (!items.empty()) std::memcpy(words.data(), items.data(), items.size() * sizeof(Item));
  return words;
}

/// What the guest must have left in KERNEL_count and KERNEL_`list`.
template <typename Item>
std::vector<GuestArray> list_outputs(const KernelSizes& sizes, const char* list, const std::vector<Item>& items) {
  return {{fmt::format("{}_count", sizes.kernel), {static_cast<std::uint32_t>(items.size())}},
          {fmt::format("{}_{}", sizes.kernel, list), words_of(items)}};
}

void register_image_kernel(Registry& registry, const KernelSizes& sizes, const ImageConfig& defaults,
                           std::vector<GuestArray> (*compute_outputs)(const Plane&));

}  // namespace vp
