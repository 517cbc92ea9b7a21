#pragma once

#include <fmt/core.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "platform/sim/key.h"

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

}  // namespace vp
