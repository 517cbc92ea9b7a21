#pragma once

#include <cstdint>
#include <string>

namespace vp {

/// The keys of mser, sift or stitch.
struct ImageConfig {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// Of the generated image.
  std::uint32_t seed = 1;
  /// The name from which a scenario took the width and height. The kernel goes by those alone.
  std::string size{"custom"};
  /// A PGM file, which is scaled to the width and height; empty for a generated image.
  std::string image{};
};

struct DisparityConfig {
  std::uint32_t width = 48;
  std::uint32_t height = 36;
  std::uint32_t levels = 8;
  /// Even.
  std::uint32_t window = 4;
  /// These are as in ImageConfig.
  std::uint32_t seed = 1;
  std::string size{"custom"};
  std::string left{};
  std::string right{};
};

}  // namespace vp
