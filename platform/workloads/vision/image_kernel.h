#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "platform/sim/registry.h"
#include "platform/workloads/vision/plane.h"

// A vision kernel's width and height come from its image file, a named size, or their own keys: the last wins.

namespace vp {

/// After the first, the data sets of the San Diego Vision Benchmark Suite.
inline constexpr std::array<std::string_view, 8> kSizeNames = {"custom", "test", "sim_fast", "sim",
                                                               "sqcif",  "qcif", "cif",      "vga"};
inline constexpr int kLongestKernelSide = 1024;

/// The images that one vision kernel takes.
struct KernelSizes {
  /// The values of its keys. Those that it does not have are 0.
  struct Named {
    int width = 0;
    int height = 0;
    int window = 0;
    int levels = 0;
  };

  std::string_view kernel;
  int shortest_side = 0;
  /// What fits in a program's memory.
  int most_pixels = 0;
  /// In the order of kSizeNames, without "custom".
  std::array<Named, kSizeNames.size() - 1> named;

  std::string key(std::string_view name) const { return fmt::format("{}.{}", kernel, name); }
  /// Throws InputError for an image that the kernel cannot take. `file` may be empty.
  void check(int width, int height, const std::string& file) const;
};

using KeyField = decltype(Key::field);

/// KERNEL.size, KERNEL.width and KERNEL.height.
std::vector<Key> size_keys(const KernelSizes& sizes, KeyField size, KeyField width, KeyField height);
/// One that names a PGM file.
Key image_key(const KernelSizes& sizes, std::string_view name, KeyField file, std::string description);

/// The keys of a kernel of firmware/host that makes a list of what it finds in one image.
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
