#include "tests/support/softfloat/oracle.h"

#include <cstdint>

extern "C" {
#include <softfloat.h>
}

namespace vp::test {
namespace {

using enum isa::Op;

struct SoftSingle {
  using Value = float32_t;
  static constexpr std::uint32_t kSign = 1U << 31;
  static constexpr std::uint32_t kNan = 0x7FC0'0000;

  static Value in(std::uint64_t reg) { return {reg >= isa::kNanBox ? static_cast<std::uint32_t>(reg) : kNan}; }
  static std::uint64_t out(Value value) { return isa::kNanBox | value.v; }
  static Value from_other(std::uint64_t reg) { return f64_to_f32({reg}); }
};

struct SoftDouble {
  using Value = float64_t;
  static constexpr std::uint64_t kSign = 1ULL << 63;
  static constexpr std::uint64_t kNan = 0x7FF8ULL << 48;

  static Value in(std::uint64_t reg) { return {reg}; }
  static std::uint64_t out(Value value) { return value.v; }
  static Value from_other(std::uint64_t reg) { return f32_to_f64(SoftSingle::in(reg)); }
};

/// Of SoftFloat's two functions for an operation, the one for this format.
template <typename Format>
auto either(auto single, auto twice) {
  if constexpr (sizeof(typename Format::Value) == 4) {
    return single;
  } else {
    return twice;
  }
}

std::uint64_t word_in_register(std::uint32_t word) { return static_cast<std::int32_t>(word); }

template <typename F>
typename F::Value extreme(typename F::Value a, typename F::Value b, bool greater) {
  const auto equal = either<F>(f32_eq, f64_eq);
  const bool a_is_nan = !equal(a, a);
  const bool b_is_nan = !equal(b, b);
  if (a_is_nan && b_is_nan) return {F::kNan};
  if (a_is_nan || b_is_nan) return a_is_nan ? b : a;
  const bool less = either<F>(f32_lt, f64_lt)(a, b) || (equal(a, b) && (a.v & F::kSign) != 0);
  return less == greater ? b : a;
}

template <typename F>
std::uint64_t register_after(const FloatCase& operation) {
  using Value = typename F::Value;
  const std::uint64_t integer = operation.a;
  const Value a = F::in(operation.a);
  const Value b = F::in(operation.b);
  const Value c = F::in(operation.c);
  const auto minus = [](Value value) { return Value{value.v ^ F::kSign}; };
  const auto fused = either<F>(f32_mulAdd, f64_mulAdd);
  const auto mode = softfloat_roundingMode;
  // clang-format off
  switch (operation.op) {
    case kFadd: return F::out(either<F>(f32_add, f64_add)(a, b));
    case kFsub: return F::out(either<F>(f32_sub, f64_sub)(a, b));
    case kFmul: return F::out(either<F>(f32_mul, f64_mul)(a, b));
    case kFmadd: return F::out(fused(a, b, c));
    case kFmsub: return F::out(fused(a, b, minus(c)));
    case kFnmsub: return F::out(fused(minus(a), b, c));
    case kFnmadd: return F::out(fused(minus(a), b, minus(c)));
    case kFdiv: return F::out(either<F>(f32_div, f64_div)(a, b));
    case kFsqrt: return F::out(either<F>(f32_sqrt, f64_sqrt)(a));
    case kFcvtFormat: return F::out(F::from_other(operation.a));
    case kFcvtToW: return word_in_register(either<F>(f32_to_i32, f64_to_i32)(a, mode, true));
    case kFcvtToWu: return word_in_register(either<F>(f32_to_ui32, f64_to_ui32)(a, mode, true));
    case kFcvtToL: return either<F>(f32_to_i64, f64_to_i64)(a, mode, true);
    case kFcvtToLu: return either<F>(f32_to_ui64, f64_to_ui64)(a, mode, true);
    case kFcvtFromW: return F::out(either<F>(i32_to_f32, i32_to_f64)(integer));
    case kFcvtFromWu: return F::out(either<F>(ui32_to_f32, ui32_to_f64)(integer));
    case kFcvtFromL: return F::out(either<F>(i64_to_f32, i64_to_f64)(integer));
    case kFcvtFromLu: return F::out(either<F>(ui64_to_f32, ui64_to_f64)(integer));
    case kFsgnj: return F::out({(a.v & ~F::kSign) | (b.v & F::kSign)});
    case kFsgnjn: return F::out({(a.v & ~F::kSign) | (~b.v & F::kSign)});
    case kFsgnjx: return F::out({a.v ^ (b.v & F::kSign)});
    case kFmin: return F::out(extreme<F>(a, b, false));
    case kFmax: return F::out(extreme<F>(a, b, true));
    case kFle: return either<F>(f32_le, f64_le)(a, b) ? 1 : 0;
    case kFlt: return either<F>(f32_lt, f64_lt)(a, b) ? 1 : 0;
    case kFeq: return either<F>(f32_eq, f64_eq)(a, b) ? 1 : 0;
    case kFclass: return either<F>(f32_classify, f64_classify)(a);
    case kFmvToInteger: return operation.bytes == 4 ? word_in_register(integer) : integer;
    default: return F::out({static_cast<decltype(a.v)>(integer)});
  }
  // clang-format on
}

}  // namespace

// SoftFloat numbers its modes and flags as RISC-V does.
isa::FloatResult softfloat_result(const FloatCase& operation) {
  softfloat_roundingMode = static_cast<std::uint8_t>(operation.rounding);
  softfloat_exceptionFlags = 0;
  const std::uint64_t value =
      operation.bytes == 4 ? register_after<SoftSingle>(operation) : register_after<SoftDouble>(operation);
  return {value, softfloat_exceptionFlags};
}

}  // namespace vp::test
