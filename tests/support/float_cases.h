#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "models/isa/encoding.h"
#include "models/isa/instruction.h"
#include "tests/support/rng.h"

// Seeded floating-point operations, on random and corner operands.

namespace vp::test {

/// All of Unit::kFloat.
inline constexpr auto kFloatOps = [] {
  constexpr auto kFirst = static_cast<unsigned>(isa::Op::kFadd);
  std::array<isa::Op, static_cast<unsigned>(isa::Op::kFmvFromInteger) - kFirst + 1> ops{};
  for (unsigned index = 0; index < ops.size(); ++index) ops[index] = static_cast<isa::Op>(kFirst + index);
  return ops;
}();

struct FloatCase {
  isa::Op op = isa::Op::kFadd;
  /// Of the format that the instruction names: for kFcvtFormat, that of its result.
  unsigned bytes = 8;
  isa::Rounding rounding = isa::Rounding::kNearestEven;
  /// The whole registers rs1, rs2 and rs3.
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  std::uint64_t c = 0;

  bool reads_integer() const {
    return (op >= isa::Op::kFcvtFromW && op <= isa::Op::kFcvtFromLu) || op == isa::Op::kFmvFromInteger;
  }
  bool writes_integer() const {
    return (op >= isa::Op::kFcvtToW && op <= isa::Op::kFcvtToLu) || (op >= isa::Op::kFle && op <= isa::Op::kFclass);
  }

  /// The instruction, with registers from 0 to 31. It ignores those that it lacks.
  std::uint32_t encode(unsigned rd, unsigned rs1, unsigned rs2, unsigned rs3) const {
    using namespace isa;
    using enum Op;
    const auto rm = static_cast<unsigned>(rounding);
    const auto from = [this](Op first) { return static_cast<unsigned>(op) - static_cast<unsigned>(first); };
    const auto word = [&](unsigned funct5, unsigned second, unsigned funct3, unsigned opcode = kOpcodeOpFp) {
      return funct5 << 27 | bytes / 8 << 25 | second << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode;
    };
    if (op <= kFmul) return word(kFunct5Add + from(kFadd), rs2, rm);
    if (op <= kFnmadd) return word(rs3, rs2, rm, kOpcodeMadd + 4 * from(kFmadd));
    if (op == kFdiv) return word(kFunct5Div, rs2, rm);
    if (op == kFsqrt) return word(kFunct5Sqrt, 0, rm);
    if (op == kFcvtFormat) return word(kFunct5Format, 1 - bytes / 8, rm);
    if (op <= kFcvtToLu) return word(kFunct5ToInteger, from(kFcvtToW), rm);
    if (op <= kFcvtFromLu) return word(kFunct5FromInteger, from(kFcvtFromW), rm);
    if (op <= kFsgnjx) return word(kFunct5Sign, rs2, from(kFsgnj));
    if (op <= kFmax) return word(kFunct5MinMax, rs2, from(kFmin));
    if (op <= kFeq) return word(kFunct5Compare, rs2, from(kFle));
    if (op <= kFclass) return word(kFunct5MoveToInteger, 0, from(kFmvToInteger));
    return word(kFunct5MoveFromInteger, 0, 0);
  }

  std::string text() const {
    return fmt::format("instruction {:#010x} on {:#x}, {:#x}, {:#x}", encode(0, 1, 2, 3), a, b, c);
  }
};

/// Makes registers that hold a single or a double.
class FloatMaker {
 public:
  FloatMaker(Rng& rng, unsigned bytes)
      : rng_(rng), fraction_bits_(bytes == 4 ? 23 : 52), bias_(bytes == 4 ? 127 : 1023) {}

  /// Often zero, subnormal, infinite, a NaN or near the limit of a format or an integer. A few singles lack their box.
  std::uint64_t any() {
    if (rng_.one_in(64)) return rng_.bits();
    if (rng_.one_in(3)) return with_exponent(bias_ + rng_.signed_between(-4, 8));
    if (rng_.one_in(4)) return with_exponent(rng_.below(2 * bias_ + 2));
    if (rng_.one_in(3)) return with_exponent(rng_.pick({0, 2 * bias_ + 1}));
    const int edge = rng_.pick({-bias_, bias_, -1, 23, 31, 52, 63, -126, -149, 127});
    return with_exponent(bias_ + edge + rng_.signed_between(-2, 2));
  }

  /// The exponent is biased, and is brought into range.
  std::uint64_t with_exponent(int exponent) {
    const std::uint64_t field = std::clamp(exponent, 0, 2 * bias_ + 1);
    const std::uint64_t box = is_single() ? ~0ULL << 32 : 0;
    const std::uint64_t sign = any_sign();
    return box | sign | field << fraction_bits_ | fraction();
  }

  int exponent_of(std::uint64_t value) const { return static_cast<int>(value >> fraction_bits_) & (2 * bias_ + 1); }
  int bias() const { return bias_; }
  std::uint64_t any_sign() { return (rng_.bits() & 1) << (is_single() ? 31 : 63); }
  /// A difference of exponents at which the smaller operand still matters, or has just ceased to.
  int gap() {
    return rng_.one_in(2) ? rng_.signed_between(-2, 2) : rng_.signed_between(-fraction_bits_ - 4, fraction_bits_ + 4);
  }

 private:
  bool is_single() const { return bias_ == 127; }

  /// Runs of zeros and ones make ties, carries and exact results.
  std::uint64_t fraction() {
    const std::uint64_t all = (1ULL << fraction_bits_) - 1;
    const std::uint64_t low = all >> rng_.below(fraction_bits_ + 1);
    const std::uint64_t bit = 1ULL << rng_.below(fraction_bits_);
    const std::uint64_t random = rng_.bits();
    return all & rng_.pick<std::uint64_t>({0, 0, all, all - 1, 1, random, random, random, low, ~low, bit, ~bit,
                                           low ^ bit, random & ~low, random | low, random & low});
  }

  Rng& rng_;
  int fraction_bits_;
  int bias_;
};

inline std::uint64_t random_float(Rng& rng, unsigned bytes) { return FloatMaker(rng, bytes).any(); }

/// In any of the five modes. The operands often cancel, or give a result near the least or the greatest normal number.
inline FloatCase random_float_case(Rng& rng, isa::Op op, unsigned bytes) {
  using enum isa::Op;
  FloatMaker make(rng, op == kFcvtFormat ? 12 - bytes : bytes);
  FloatCase drawn{op, bytes, static_cast<isa::Rounding>(rng.below(5)), make.any(), make.any(), make.any()};
  if (drawn.reads_integer()) {
    const std::uint64_t other = rng.operand();
    drawn.a = rng.operand();
    if (rng.one_in(2)) drawn.a += other;
    return drawn;
  }
  if (rng.one_in(3)) return drawn;

  const int first = make.exponent_of(drawn.a);
  if (op >= kFmul && op <= kFdiv) {
    const int result = rng.pick({0, 1, 2 * make.bias(), make.bias()});
    const int scale = result - first + make.gap();
    drawn.b = make.with_exponent(make.bias() + (op == kFdiv ? -scale : scale));
    drawn.c = make.with_exponent(first + make.exponent_of(drawn.b) - make.bias() + make.gap());
  } else if (rng.one_in(4)) {
    drawn.b = drawn.a ^ make.any_sign();
    drawn.b += rng.signed_between(-1, 1);
  } else {
    drawn.b = make.with_exponent(first + make.gap());
  }
  return drawn;
}

}  // namespace vp::test
