#include "models/isa/float_arithmetic.h"

#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "models/isa/execute.h"
#include "models/isa/float_format.h"

namespace vp::isa {
namespace {

template <typename Digits>
constexpr int kWidth = 8 * sizeof(Digits);

int leading_zeros(std::uint64_t digits) { return std::countl_zero(digits); }
int leading_zeros(__uint128_t digits) {
  const auto high = static_cast<std::uint64_t>(digits >> 64);
  return high != 0 ? std::countl_zero(high) : 64 + std::countl_zero(static_cast<std::uint64_t>(digits));
}

template <typename Digits>
Digits shift_right_sticky(Digits digits, int by) {
  if (by >= kWidth<Digits>) return digits != 0 ? 1 : 0;
  const Digits kept = digits >> by;
  return kept | (kept << by != digits ? 1 : 0);
}

/// With the highest digit set.
template <typename Digits>
Scaled<Digits> normalised(const Scaled<Digits>& number) {
  const int zeros = leading_zeros(number.digits);
  return {number.negative, number.exponent - zeros, number.digits << zeros};
}

/// One operation in one format, with the flags that it raises.
template <unsigned Bytes>
class Arithmetic {
 public:
  explicit Arithmetic(Rounding rounding) : rounding_(rounding) {}

  FloatResult execute(Op op, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
    const std::uint64_t value = result_of(op, a, F::in_register(b), F::in_register(c));
    return {value, flags_};
  }

 private:
  using F = Float<Bytes>;
  using Wide = typename F::Wide;
  using Other = Float<Bytes == 4 ? 8 : 4>;
  struct Rounded {
    std::uint64_t digits;
    bool inexact;
  };

  std::uint64_t result_of(Op op, std::uint64_t raw, F b, F c) {
    const F a = F::in_register(raw);
    // clang-format off
    switch (op) {
      case Op::kFadd: return add(a, b).boxed();
      case Op::kFsub: return add(a, -b).boxed();
      case Op::kFmul: return multiply(a, b).boxed();
      case Op::kFmadd: return multiply_add(a, b, c).boxed();
      case Op::kFmsub: return multiply_add(a, b, -c).boxed();
      case Op::kFnmsub: return multiply_add(-a, b, c).boxed();
      case Op::kFnmadd: return multiply_add(-a, b, -c).boxed();
      case Op::kFdiv: return divide(a, b).boxed();
      case Op::kFsqrt: return square_root(a).boxed();
      case Op::kFcvtFormat: return convert(Other::in_register(raw)).boxed();
      case Op::kFcvtToW: return to_integer<std::int32_t>(a);
      case Op::kFcvtToWu: return extend_word<std::uint64_t>(to_integer<std::uint32_t>(a));
      case Op::kFcvtToL: return to_integer<std::int64_t>(a);
      case Op::kFcvtToLu: return to_integer<std::uint64_t>(a);
      case Op::kFcvtFromW: return from_signed(static_cast<std::int32_t>(raw)).boxed();
      case Op::kFcvtFromWu: return from_integer(false, static_cast<std::uint32_t>(raw)).boxed();
      case Op::kFcvtFromL: return from_signed(as_signed(raw)).boxed();
      case Op::kFcvtFromLu: return from_integer(false, raw).boxed();
      case Op::kFsgnj: return F::of(b.negative(), a.magnitude()).boxed();
      case Op::kFsgnjn: return F::of(!b.negative(), a.magnitude()).boxed();
      case Op::kFsgnjx: return F::of(a.negative() != b.negative(), a.magnitude()).boxed();
      case Op::kFmin: case Op::kFmax: return extreme(a, b, op == Op::kFmax).boxed();
      case Op::kFle: case Op::kFlt: case Op::kFeq: return compare(op, a, b) ? 1 : 0;
      case Op::kFclass: return 1U << class_of(a);
      case Op::kFmvToInteger: return Bytes == 4 ? extend_word<std::uint64_t>(raw) : raw;
      default: return raw | F::kBox;
    }
    // clang-format on
  }

  /// `lost` is a fraction of the last place, in units of 2 to the power of -64.
  bool rounds_away(bool negative, bool odd, std::uint64_t lost) const {
    constexpr std::uint64_t kHalf = 1ULL << 63;
    if (rounding_ == Rounding::kNearestEven) [[likely]] {
      return lost > kHalf - (odd ? 1 : 0);
    }
    if (rounding_ == Rounding::kNearestAway) return lost >= kHalf;
    return lost != 0 && rounding_ == (negative ? Rounding::kDown : Rounding::kUp);
  }

  Rounded drop_digits(const Scaled<std::uint64_t>& number, int count) const {
    if (count == 0) return {number.digits, false};
    const std::uint64_t kept = count < 64 ? number.digits >> count : 0;
    const std::uint64_t lost = count <= 64 ? number.digits << (64 - count) : 1;
    return {kept + (rounds_away(number.negative, kept % 2 != 0, lost) ? 1 : 0), lost != 0};
  }

  template <typename Digits>
  F round(const Scaled<Digits>& exact) {
    constexpr int kExcess = kWidth<Digits> - 64;
    constexpr int kSpare = 63 - F::kFractionBits;
    const Scaled<Digits> full = normalised(exact);
    const Scaled<std::uint64_t> number{full.negative, full.exponent + kExcess,
                                       static_cast<std::uint64_t>(shift_right_sticky(full.digits, kExcess))};
    const int biased = number.exponent + 63 + F::kBias;
    Rounded rounded = drop_digits(number, kSpare);
    if (biased < 1) [[unlikely]] {
      // RISC-V judges tininess after rounding, as if the exponent had no limit.
      const bool tiny = biased < 0 || rounded.digits < 2 * F::kLeastNormal;
      rounded = drop_digits(number, kSpare + 1 - biased);
      if (tiny && rounded.inexact) flags_ |= kUnderflow;
    } else {
      // The leading digit, and any carry, add to the exponent.
      rounded.digits += (biased - 1) * F::kLeastNormal;
    }
    if (rounded.inexact) flags_ |= kInexact;
    if (rounded.digits < F::kInfinity) return F::of(number.negative, rounded.digits);
    flags_ |= kOverflow | kInexact;
    return F::of(number.negative, rounds_away(number.negative, true, ~0ULL) ? F::kInfinity : F::kInfinity - 1);
  }

  F nan(bool invalid) {
    if (invalid) flags_ |= kInvalid;
    return {F::kCanonicalNan};
  }
  F cancelled() const { return F::of(rounding_ == Rounding::kDown, 0); }

  /// Both are normalised, and end in some zeros. So digits are lost only if at most one cancels.
  template <typename Digits>
  F sum(Scaled<Digits> x, Scaled<Digits> y) {
    if (std::pair(x.exponent, x.digits) < std::pair(y.exponent, y.digits)) std::swap(x, y);
    const Digits larger = x.digits >> 1;
    const Digits smaller = shift_right_sticky(y.digits, x.exponent - y.exponent + 1);
    const Digits digits = x.negative == y.negative ? larger + smaller : larger - smaller;
    return digits == 0 ? cancelled() : round(Scaled<Digits>{x.negative, x.exponent + 1, digits});
  }

  F add(F a, F b) {
    if (a.is_ordinary() && b.is_ordinary()) return sum(a.scaled(), b.scaled());
    if (a.is_nan() || b.is_nan()) return nan(a.is_signalling() || b.is_signalling());
    if (a.bits == (-b).bits) return a.is_zero() ? cancelled() : nan(true);
    return a.is_infinite() || b.is_zero() ? a : b;
  }

  /// The significand, in the lower half of a Wide.
  static Scaled<Wide> operand(F value) {
    constexpr int kUnused = 64 - kWidth<Wide> / 2;
    const Scaled<std::uint64_t> number = value.scaled();
    return {number.negative, number.exponent + kUnused, number.digits >> kUnused};
  }

  static Scaled<Wide> product(F a, F b) {
    const Scaled<Wide> x = operand(a);
    const Scaled<Wide> y = operand(b);
    return {x.negative != y.negative, x.exponent + y.exponent, x.digits * y.digits};
  }

  F multiply(F a, F b) {
    if (a.is_ordinary() && b.is_ordinary()) return round(product(a, b));
    if (a.is_nan() || b.is_nan()) return nan(a.is_signalling() || b.is_signalling());
    const bool infinite = a.is_infinite() || b.is_infinite();
    if (infinite && (a.is_zero() || b.is_zero())) return nan(true);
    return F::of(a.negative() != b.negative(), infinite ? F::kInfinity : 0);
  }

  F multiply_add(F a, F b, F c) {
    // Such a product is exact.
    if (!a.is_ordinary() || !b.is_ordinary()) return add(multiply(a, b), c);
    if (c.is_ordinary()) return sum(normalised(product(a, b)), normalised(operand(c)));
    if (c.is_zero()) return multiply(a, b);
    return c.is_nan() ? nan(c.is_signalling()) : c;
  }

  F divide(F a, F b) {
    const bool negative = a.negative() != b.negative();
    if (a.is_ordinary() && b.is_ordinary()) {
      constexpr int kShift = kWidth<Wide> / 2 - 1;
      const Scaled<Wide> x = operand(a);
      const Scaled<Wide> y = operand(b);
      const auto quotient = static_cast<std::uint64_t>((x.digits << kShift) / y.digits);
      const bool inexact = quotient * y.digits != x.digits << kShift;
      return round(Scaled<std::uint64_t>{negative, x.exponent - y.exponent - kShift, quotient | (inexact ? 1 : 0)});
    }
    if (a.is_nan() || b.is_nan()) return nan(a.is_signalling() || b.is_signalling());
    if (a.magnitude() == b.magnitude()) return nan(true);
    if (a.is_ordinary() && b.is_zero()) flags_ |= kDivideByZero;
    return F::of(negative, a.is_infinite() || b.is_zero() ? F::kInfinity : 0);
  }

  F square_root(F a) {
    if (a.is_nan()) return nan(a.is_signalling());
    if (a.negative() && !a.is_zero()) return nan(true);
    if (!a.is_ordinary()) return a;
    // For a root with two digits more than the format, and an even exponent.
    constexpr int kShift = F::kFractionBits + 4;
    const Scaled<std::uint64_t> number = a.scaled();
    const int dropped = 63 - F::kFractionBits - ((number.exponent + 63) & 1);
    const std::uint64_t significand = number.digits >> dropped;
    const Wide square = Wide{significand} << kShift;
    // The host gives only a first guess.
    auto root = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(significand) * (1ULL << kShift)));
    while (Wide{root} * root < square) ++root;
    while (Wide{root} * root > square) --root;
    const bool inexact = Wide{root} * root != square;
    return round(Scaled<std::uint64_t>{false, (number.exponent + dropped - kShift) / 2, root | (inexact ? 1 : 0)});
  }

  F convert(Other a) {
    if (a.is_ordinary()) return round(a.scaled());
    return a.is_nan() ? nan(a.is_signalling()) : F::of(a.negative(), a.is_zero() ? 0 : F::kInfinity);
  }

  template <typename Integer>
  Integer to_integer(F a) {
    using Limits = std::numeric_limits<Integer>;
    if (a.is_zero()) return 0;
    const bool negative = a.negative() && !a.is_nan();
    const Integer limit = negative ? Limits::min() : Limits::max();
    if (const Scaled<std::uint64_t> number = a.scaled(); a.is_ordinary() && number.exponent <= 0) {
      const Rounded rounded = drop_digits(number, -number.exponent);
      if (rounded.digits <= static_cast<std::make_unsigned_t<Integer>>(limit)) {
        if (rounded.inexact) flags_ |= kInexact;
        return static_cast<Integer>(negative ? 0 - rounded.digits : rounded.digits);
      }
    }
    flags_ |= kInvalid;
    return limit;
  }

  F from_integer(bool negative, std::uint64_t magnitude) {
    return magnitude == 0 ? F{0} : round(Scaled<std::uint64_t>{negative, 0, magnitude});
  }
  F from_signed(std::int64_t value) {
    const auto bits = static_cast<std::uint64_t>(value);
    return from_integer(value < 0, value < 0 ? 0 - bits : bits);
  }

  F extreme(F a, F b, bool greatest) {
    if (a.is_signalling() || b.is_signalling()) flags_ |= kInvalid;
    if (a.is_nan()) return b.is_nan() ? nan(false) : b;
    return b.is_nan() || (a.rank() > b.rank()) == greatest ? a : b;
  }

  bool compare(Op op, F a, F b) {
    if (a.is_nan() || b.is_nan()) {
      if (op != Op::kFeq || a.is_signalling() || b.is_signalling()) flags_ |= kInvalid;
      return false;
    }
    if (a.bits == b.bits || (a.is_zero() && b.is_zero())) return op != Op::kFlt;
    return op != Op::kFeq && a.rank() < b.rank();
  }

  /// The bit that fclass sets.
  static unsigned class_of(F a) {
    if (a.is_nan()) return a.is_signalling() ? 8 : 9;
    const unsigned size = a.is_zero() ? 0 : a.magnitude() < F::kLeastNormal ? 1 : a.is_infinite() ? 3 : 2;
    return a.negative() ? 3 - size : 4 + size;
  }

  Rounding rounding_;
  unsigned flags_ = 0;
};

}  // namespace

FloatResult execute_float(Op op, unsigned bytes, Rounding rounding, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return bytes == 4 ? Arithmetic<4>(rounding).execute(op, a, b, c) : Arithmetic<8>(rounding).execute(op, a, b, c);
}

}  // namespace vp::isa
