#pragma once

#include <cstdint>

namespace vp::isa {

/// The bits of fflags.
enum FloatFlag : std::uint8_t { kInexact = 1, kUnderflow = 2, kOverflow = 4, kDivideByZero = 8, kInvalid = 16 };

/// The upper half of a register that holds a single.
inline constexpr std::uint64_t kNanBox = ~0ULL << 32;

struct FloatResult {
  /// The whole of rd.
  std::uint64_t value = 0;
  unsigned flags = 0;

  bool operator==(const FloatResult&) const = default;
};

}  // namespace vp::isa
