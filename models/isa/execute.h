#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "models/isa/encoding.h"
#include "models/isa/instruction.h"

// What instructions compute. `Word` is a register: std::uint64_t or std::uint32_t.

namespace vp::isa {

template <typename Word>
constexpr std::make_signed_t<Word> as_signed(Word value) {
  return static_cast<std::make_signed_t<Word>>(value);
}

template <typename Word>
constexpr Word extend_word(std::uint32_t value) {
  return static_cast<Word>(as_signed(value));
}

template <typename Word>
constexpr Word immediate(const Instruction& instruction) {
  return static_cast<Word>(instruction.imm);
}

/// For Unit::kAlu. `a` and `b` are the values of rs1 and rs2.
template <typename Word>
[[gnu::always_inline]] constexpr Word alu(const Instruction& instruction, Word pc, Word a, Word b) {
  b += immediate<Word>(instruction);
  const unsigned shift = b % std::numeric_limits<Word>::digits;
  const auto low = static_cast<std::uint32_t>(a);
  // clang-format off
  switch (instruction.op) {
    case Op::kAdd: return a + b;
    case Op::kSub: return a - b;
    case Op::kSlt: return as_signed(a) < as_signed(b) ? 1 : 0;
    case Op::kSltu: return a < b ? 1 : 0;
    case Op::kXor: return a ^ b;
    case Op::kOr: return a | b;
    case Op::kAnd: return a & b;
    case Op::kSll: return a << shift;
    case Op::kSrl: return a >> shift;
    case Op::kSra: return as_signed(a) >> shift;
    case Op::kAddw: return extend_word<Word>(a + b);
    case Op::kSubw: return extend_word<Word>(a - b);
    case Op::kSllw: return extend_word<Word>(low << shift % 32);
    case Op::kSrlw: return extend_word<Word>(low >> shift % 32);
    case Op::kSraw: return extend_word<Word>(as_signed(low) >> shift % 32);
    default: return pc + b;
  }
  // clang-format on
}

/// For Unit::kMultiplier.
template <typename Word>
constexpr Word multiply(Op op, Word a, Word b) {
  using Wide = std::conditional_t<sizeof(Word) == sizeof(std::uint32_t), std::uint64_t, __uint128_t>;
  if (op == Op::kMul) return a * b;
  if (op == Op::kMulw) return extend_word<Word>(a * b);
  const Wide wide_a = op == Op::kMulhu ? a : static_cast<Wide>(as_signed(a));
  const Wide wide_b = op == Op::kMulh ? static_cast<Wide>(as_signed(b)) : b;
  return static_cast<Word>(wide_a * wide_b >> std::numeric_limits<Word>::digits);
}

constexpr bool divides_signed(Op op) { return op == Op::kDiv || op == Op::kRem || op == Op::kDivw || op == Op::kRemw; }

/// A divider's operand: the register, or its low word extended.
template <typename Word>
constexpr Word division_operand(Op op, Word value) {
  if (op < Op::kDivw) return value;
  return divides_signed(op) ? extend_word<Word>(value) : static_cast<std::uint32_t>(value);
}

/// For Unit::kDivider.
template <typename Word>
constexpr Word divide(Op op, Word a, Word b) {
  a = division_operand(op, a);
  b = division_operand(op, b);
  Word quotient = ~Word{0};
  if (b != 0 && !divides_signed(op)) quotient = a / b;
  if (b != 0 && divides_signed(op)) quotient = as_signed(b) == -1 ? 0 - a : as_signed(a) / as_signed(b);
  const bool remainder = op == Op::kRem || op == Op::kRemu || op == Op::kRemw || op == Op::kRemuw;
  const Word result = remainder ? a - quotient * b : quotient;
  return op < Op::kDivw ? result : extend_word<Word>(result);
}

/// For Unit::kBranch. Jumps always are.
template <typename Word>
constexpr bool is_taken(Op op, Word a, Word b) {
  // clang-format off
  switch (op) {
    case Op::kBeq: return a == b;
    case Op::kBne: return a != b;
    case Op::kBlt: return as_signed(a) < as_signed(b);
    case Op::kBge: return as_signed(a) >= as_signed(b);
    case Op::kBltu: return a < b;
    case Op::kBgeu: return a >= b;
    default: return true;
  }
  // clang-format on
}

template <typename Word>
constexpr Word target_of(const Instruction& instruction, Word pc, Word a) {
  return ((instruction.op == Op::kJalr ? a : pc) + immediate<Word>(instruction)) & ~Word{1};
}

/// What a load or an atomic writes to rd. Its bytes are the lowest of `data`.
template <typename Word>
constexpr Word loaded(const Instruction& instruction, Word data) {
  const unsigned unused = std::numeric_limits<Word>::digits - 8 * instruction.bytes;
  return instruction.op == Op::kLoadUnsigned ? data << unused >> unused : as_signed<Word>(data << unused) >> unused;
}

/// A CSR instruction's operand: the value `a` of rs1, or the constant in its place.
template <typename Word>
constexpr Word csr_operand(const Instruction& instruction, Word a) {
  return field(instruction.bits, 14, 14) != 0 ? field(instruction.bits, 19, 15) : a;
}

template <typename Word>
constexpr Word csr_written(Op op, Word old, Word operand) {
  return op == Op::kCsrSet ? old | operand : op == Op::kCsrClear ? old & ~operand : operand;
}

}  // namespace vp::isa
