#pragma once

#include <array>
#include <string_view>
#include <utility>
#include <vector>

namespace vp {

/// After the first, the data sets of the San Diego Vision Benchmark Suite.
inline constexpr std::array<std::string_view, 8> kSizeNames = {"custom", "test", "sim_fast", "sim",
                                                               "sqcif",  "qcif", "cif",      "vga"};

struct Extent {
  int width = 0;
  int height = 0;
};

/// The images that one vision kernel takes.
struct KernelSizes {
  std::string_view kernel;
  int shortest_side = 0;
  /// What fits in a program's memory.
  int most_pixels = 0;
  /// In the order of kSizeNames, without "custom".
  std::array<Extent, kSizeNames.size() - 1> named;
};

inline constexpr int kLongestKernelSide = 1024;

/// Null unless `program` is a vision kernel.
const KernelSizes* sizes_of(std::string_view program);

/// Keys of a kernel, without its name in front, and their values.
using SizeKeys = std::vector<std::pair<std::string_view, int>>;

/// What one of kSizeNames stands for; nothing for "custom".
SizeKeys keys_of_size(std::string_view kernel, std::string_view size);

}  // namespace vp
