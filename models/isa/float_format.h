#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "models/isa/float_result.h"

namespace vp::isa {

/// A finite number other than zero: `digits` times 2 to the power of `exponent`. The lowest digit may be sticky, which
/// stands for whatever was lost below it.
template <typename Digits>
struct Scaled {
  bool negative;
  int exponent;
  Digits digits;
};

/// The bits of an IEEE 754 single or double.
template <unsigned Bytes>
struct Float {
  static constexpr int kFractionBits = Bytes == 4 ? 23 : 52;
  static constexpr int kBias = Bytes == 4 ? 127 : 1023;
  static constexpr std::uint64_t kSign = 1ULL << (8 * Bytes - 1);
  static constexpr std::uint64_t kLeastNormal = 1ULL << kFractionBits;
  static constexpr std::uint64_t kInfinity = kSign - kLeastNormal;
  static constexpr std::uint64_t kCanonicalNan = kInfinity | kLeastNormal >> 1;
  static constexpr std::uint64_t kBox = Bytes == 4 ? kNanBox : 0;
  /// Holds the product of two significands, with digits to spare.
  using Wide = std::conditional_t<Bytes == 4, std::uint64_t, __uint128_t>;

  static Float in_register(std::uint64_t value) { return {(value & kBox) == kBox ? value ^ kBox : kCanonicalNan}; }
  static Float of(bool negative, std::uint64_t magnitude) { return {(negative ? kSign : 0) | magnitude}; }

  std::uint64_t boxed() const { return bits | kBox; }
  Float operator-() const { return {bits ^ kSign}; }
  bool negative() const { return (bits & kSign) != 0; }
  std::uint64_t magnitude() const { return bits & ~kSign; }
  bool is_zero() const { return magnitude() == 0; }
  bool is_infinite() const { return magnitude() == kInfinity; }
  bool is_nan() const { return magnitude() > kInfinity; }
  bool is_signalling() const { return is_nan() && magnitude() < kCanonicalNan; }
  /// Neither zero, infinite nor a NaN.
  bool is_ordinary() const { return magnitude() - 1 < kInfinity - 1; }
  /// Rises with the value, and puts -0 before +0.
  std::int64_t rank() const { return static_cast<std::int64_t>(negative() ? ~magnitude() : bits); }

  /// Of an ordinary number. The highest digit is set.
  Scaled<std::uint64_t> scaled() const {
    constexpr int kSpare = 63 - kFractionBits;
    const auto biased = static_cast<int>(magnitude() >> kFractionBits);
    if (biased != 0) [[likely]] {
      return {negative(), biased - kBias - 63, bits << kSpare | 1ULL << 63};
    }
    const int zeros = std::countl_zero(magnitude());
    return {negative(), 1 - kBias - kFractionBits - zeros, magnitude() << zeros};
  }

  std::uint64_t bits;
};

}  // namespace vp::isa
