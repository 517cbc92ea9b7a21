#pragma once

#include <cstdint>

namespace vp {

/// One core's interrupt lines.
struct InterruptPins {
  /// Bit 0 is the machine's line, bit 1 the supervisor's.
  std::uint8_t external = 0;
  std::uint8_t software = 0;
  std::uint8_t timer = 0;
};

}  // namespace vp
