#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/workloads/vision/vision_config.h"

namespace vp {

/// What one of a guest's arrays holds, or begins with.
struct GuestArray {
  std::string symbol;
  std::vector<std::uint32_t> words;
};

/// How to build, feed and check one of the vision kernels in firmware/host.
struct VisionJob {
  std::vector<std::string> flags;
  std::vector<GuestArray> inputs;
  /// Takes seconds for a large image, so it is left until a run needs it.
  std::function<std::vector<GuestArray>()> compute_outputs;
};

// These throw InputError for a bad image file, or a size that the kernel cannot take.
VisionJob disparity_job(const DisparityConfig& config);
VisionJob mser_job(const ImageConfig& config);
VisionJob sift_job(const ImageConfig& config);
VisionJob stitch_job(const ImageConfig& config);

}  // namespace vp
