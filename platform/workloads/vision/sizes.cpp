#include "platform/workloads/vision/sizes.h"

#include <algorithm>

namespace vp {
namespace {

constexpr std::array<KernelSizes, 4> kKernelSizes = {{
    {"disparity", 8, 1024 * 1024, {{{13, 10}, {64, 48}, {72, 54}, {128, 96}, {176, 154}, {352, 288}, {587, 480}}}},
    {"mser", 6, 1024 * 768, {{{16, 12}, {48, 36}, {88, 66}, {88, 66}, {176, 132}, {352, 264}, {640, 480}}}},
    {"sift", 8, 640 * 512, {{{8, 8}, {16, 16}, {32, 32}, {96, 96}, {144, 144}, {288, 288}, {480, 480}}}},
    {"stitch", 6, 1024 * 768, {{{8, 6}, {12, 9}, {16, 12}, {128, 96}, {176, 144}, {288, 236}, {586, 480}}}},
}};
constexpr std::array kDisparityWindows = {2, 4, 4, 8, 8, 8, 8};
constexpr std::array kDisparityLevels = {1, 4, 8, 64, 64, 64, 64};

}  // namespace

const KernelSizes* sizes_of(std::string_view program) {
  const auto* found = std::ranges::find(kKernelSizes, program, &KernelSizes::kernel);
  return found == kKernelSizes.end() ? nullptr : found;
}

SizeKeys keys_of_size(std::string_view kernel, std::string_view size) {
  if (size == kSizeNames.front()) return {};
  const std::size_t index = std::ranges::find(kSizeNames, size) - kSizeNames.begin() - 1;
  const Extent extent = sizes_of(kernel)->named.at(index);
  SizeKeys keys = {{"width", extent.width}, {"height", extent.height}};
  if (kernel == "disparity") {
    keys.emplace_back("window", kDisparityWindows.at(index));
    keys.emplace_back("levels", kDisparityLevels.at(index));
  }
  return keys;
}

}  // namespace vp
