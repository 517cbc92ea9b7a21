#include <array>

#include "models/isa/encoding.h"
#include "models/isa/instruction.h"

namespace vp::isa {
namespace {

using enum Op;
using OpsByFunct3 = std::array<Op, 8>;

constexpr OpsByFunct3 kPlain = {kAdd, kSll, kSlt, kSltu, kXor, kSrl, kOr, kAnd};
constexpr OpsByFunct3 kAlternate = {kSub, kIllegal, kIllegal, kIllegal, kIllegal, kSra, kIllegal, kIllegal};
constexpr OpsByFunct3 kMultiply = {kMul, kMulh, kMulhsu, kMulhu, kDiv, kDivu, kRem, kRemu};
constexpr OpsByFunct3 kPlainWord = {kAddw, kSllw, kIllegal, kIllegal, kIllegal, kSrlw, kIllegal, kIllegal};
constexpr OpsByFunct3 kAlternateWord = {kSubw, kIllegal, kIllegal, kIllegal, kIllegal, kSraw, kIllegal, kIllegal};
constexpr OpsByFunct3 kMultiplyWord = {kMulw, kIllegal, kIllegal, kIllegal, kDivw, kDivuw, kRemw, kRemuw};
constexpr OpsByFunct3 kBranches = {kBeq, kBne, kIllegal, kIllegal, kBlt, kBge, kBltu, kBgeu};
constexpr unsigned kAlternateFunct7 = 0x20;

class Decoder {
 public:
  Decoder(std::uint32_t bits, Isa isa)
      : word_((bits & 3) == 3 ? bits : expand(bits, isa)), rv64_(isa == Isa::kRv64Gc), result_{.bits = bits} {}

  Instruction decode() {
    switch (field(word_, 6, 0)) {
      case kOpcodeLui:
        return with(kAdd, Unit::kAlu, kRd, word_ & ~0xFFFU);
      case kOpcodeAuipc:
        return with(kAuipc, Unit::kAlu, kRd, word_ & ~0xFFFU);
      case kOpcodeJal:
        return with(
            kJal, Unit::kBranch, kRd,
            sign_from(20) | field(word_, 19, 12) << 12 | field(word_, 20, 20) << 11 | field(word_, 30, 21) << 1);
      case kOpcodeJalr:
        return with(funct3() == 0 ? kJalr : kIllegal, Unit::kBranch, kRd | kRs1, i_immediate());
      case kOpcodeBranch:
        return with(kBranches[funct3()], Unit::kBranch, kRs1 | kRs2,
                    sign_from(12) | field(word_, 7, 7) << 11 | field(word_, 30, 25) << 5 | field(word_, 11, 8) << 1);
      case kOpcodeLoad:
        return load();
      case kOpcodeStore:
        result_.bytes = 1U << funct3() % 4;
        return with(funct3() < (rv64_ ? 4 : 3) ? kStore : kIllegal, Unit::kStore, kRs1 | kRs2, s_immediate());
      case kOpcodeOpImm:
        return with_immediate(kPlain, kAlternate, rv64_ ? 6 : 5);
      case kOpcodeOpImm32:
        return rv64_ ? with_immediate(kPlainWord, kAlternateWord, 5) : result_;
      case kOpcodeOp:
        return with_registers(kPlain, kAlternate, kMultiply);
      case kOpcodeOp32:
        return rv64_ ? with_registers(kPlainWord, kAlternateWord, kMultiplyWord) : result_;
      case kOpcodeAmo:
        return rv64_ ? atomic() : result_;
      case kOpcodeMiscMem:
        return with(funct3() == 0 ? kFence : funct3() == 1 ? kFenceI : kIllegal, Unit::kSystem, 0);
      case kOpcodeSystem:
        return funct3() == 0 ? privileged() : csr_access();
      case kOpcodeLoadFp:
        return rv64_ ? float_access(kLoad, Unit::kLoad, kFd | kRs1, i_immediate()) : counter();
      case kOpcodeStoreFp:
        return rv64_ ? float_access(kStore, Unit::kStore, kRs1 | kFs2, s_immediate()) : result_;
      case kOpcodeMadd:
      case kOpcodeMsub:
      case kOpcodeNmsub:
      case kOpcodeNmadd:
        return rv64_ ? float_among(kFmadd, 4, field(word_, 3, 2), kFd | kFs1 | kFs2) : result_;
      case kOpcodeOpFp:
        return rv64_ ? float_operation() : result_;
      default:
        return result_;
    }
  }

 private:
  enum Registers : unsigned { kRd = 1, kRs1 = 2, kRs2 = 4, kFd = 8, kFs1 = 16, kFs2 = 32 };

  unsigned funct3() const { return field(word_, 14, 12); }
  unsigned funct7() const { return field(word_, 31, 25); }
  std::uint32_t sign_from(unsigned bit) const { return word_ >> 31 != 0 ? ~0U << bit : 0; }
  std::uint32_t i_immediate() const { return sign_from(11) | field(word_, 30, 20); }
  std::uint32_t s_immediate() const { return sign_from(11) | field(word_, 30, 25) << 5 | field(word_, 11, 7); }

  Instruction with(Op op, Unit unit, unsigned registers, std::uint32_t imm = 0) {
    result_.op = op;
    result_.unit = unit;
    result_.imm = static_cast<std::int32_t>(imm);
    if ((registers & kRd) != 0) result_.rd = field(word_, 11, 7);
    if ((registers & kRs1) != 0) result_.rs1 = field(word_, 19, 15);
    if ((registers & kRs2) != 0) result_.rs2 = field(word_, 24, 20);
    if ((registers & kFd) != 0) result_.rd = kF0 + field(word_, 11, 7);
    if ((registers & kFs1) != 0) result_.rs1 = kF0 + field(word_, 19, 15);
    if ((registers & kFs2) != 0) result_.rs2 = kF0 + field(word_, 24, 20);
    return result_;
  }

  Instruction load() {
    const unsigned widest = rv64_ ? 3 : 2;
    const bool is_unsigned = funct3() >= 4;
    result_.bytes = 1U << funct3() % 4;
    const bool legal = funct3() % 4 + (is_unsigned ? 1 : 0) <= widest;
    return with(!legal ? kIllegal : is_unsigned ? kLoadUnsigned : kLoad, Unit::kLoad, kRd | kRs1, i_immediate());
  }

  Instruction with_immediate(const OpsByFunct3& plain, const OpsByFunct3& alternate, unsigned shift_bits) {
    Op op = plain[funct3()];
    if (funct3() % 4 == 1) {
      const unsigned above_shift = field(word_, 31, 20 + shift_bits) << (shift_bits - 5);
      if (above_shift != 0) op = above_shift == kAlternateFunct7 ? alternate[funct3()] : kIllegal;
    }
    return with(op, Unit::kAlu, kRd | kRs1, i_immediate());
  }

  Instruction with_registers(const OpsByFunct3& plain, const OpsByFunct3& alternate, const OpsByFunct3& multiply) {
    constexpr unsigned kAll = kRd | kRs1 | kRs2;
    if (funct7() == 1) return with(multiply[funct3()], funct3() < 4 ? Unit::kMultiplier : Unit::kDivider, kAll);
    return with(funct7() == 0                  ? plain[funct3()]
                : funct7() == kAlternateFunct7 ? alternate[funct3()]
                                               : kIllegal,
                Unit::kAlu, kAll);
  }

  Instruction atomic() {
    constexpr std::array kEveryFourth = {kAmoAdd, kAmoXor, kAmoOr, kAmoAnd, kAmoMin, kAmoMax, kAmoMinu, kAmoMaxu};
    const unsigned funct5 = field(word_, 31, 27);
    Op op = funct5 % 4 == 0 ? kEveryFourth[funct5 / 4] : kIllegal;
    if (funct5 == 1) op = kAmoSwap;
    if (funct5 == 2 && field(word_, 24, 20) == 0) op = kLoadReserved;
    if (funct5 == 3) op = kStoreConditional;
    result_.bytes = 1U << funct3() % 4;
    return with(funct3() == 2 || funct3() == 3 ? op : kIllegal, Unit::kAtomic, kRd | kRs1 | kRs2);
  }

  Instruction float_access(Op op, Unit unit, unsigned registers, std::uint32_t offset) {
    result_.bytes = 1U << funct3() % 4;
    return with(funct3() == 2 || funct3() == 3 ? op : kIllegal, unit, registers, offset);
  }

  /// The operation at `index` among the `count` from `first` on.
  Instruction float_among(Op first, unsigned count, unsigned index, unsigned registers) {
    const unsigned format = field(word_, 26, 25);
    result_.bytes = format == 0 ? 4 : 8;
    with(index < count ? static_cast<Op>(static_cast<unsigned>(first) + index) : kIllegal, Unit::kFloat, registers);
    const bool reserved_rounding =
        result_.rounding() > Rounding::kNearestAway && result_.rounding() != Rounding::kDynamic;
    if (format > 1 || reserved_rounding) result_.op = kIllegal;
    return result_;
  }

  Instruction float_operation() {
    constexpr unsigned kAll = kFd | kFs1 | kFs2;
    const unsigned variant = field(word_, 24, 20);
    // clang-format off
    switch (field(word_, 31, 27)) {
      case kFunct5Add: return float_among(kFadd, 1, 0, kAll);
      case kFunct5Sub: return float_among(kFsub, 1, 0, kAll);
      case kFunct5Mul: return float_among(kFmul, 1, 0, kAll);
      case kFunct5Div: return float_among(kFdiv, 1, 0, kAll);
      case kFunct5Sqrt: return float_among(kFsqrt, 1, variant, kFd | kFs1);
      case kFunct5Sign: return float_among(kFsgnj, 3, funct3(), kAll);
      case kFunct5MinMax: return float_among(kFmin, 2, funct3(), kAll);
      case kFunct5Compare: return float_among(kFle, 3, funct3(), kRd | kFs1 | kFs2);
      case kFunct5Format: return float_among(kFcvtFormat, 1, variant ^ field(word_, 25, 25) ^ 1, kFd | kFs1);
      case kFunct5ToInteger: return float_among(kFcvtToW, 4, variant, kRd | kFs1);
      case kFunct5FromInteger: return float_among(kFcvtFromW, 4, variant, kFd | kRs1);
      case kFunct5MoveToInteger: return float_among(kFmvToInteger, 2, variant << 3 | funct3(), kRd | kFs1);
      case kFunct5MoveFromInteger: return float_among(kFmvFromInteger, 1, variant | funct3(), kFd | kRs1);
      default: return with(kIllegal, Unit::kFloat, kRd | kRs1 | kRs2);
    }
    // clang-format on
  }

  Instruction privileged() {
    constexpr unsigned kSfenceFunct7 = 9;
    if (rv64_ && funct7() == kSfenceFunct7 && field(word_, 11, 7) == 0)
      return with(kSfenceVma, Unit::kSystem, kRs1 | kRs2);
    Op op = kIllegal;
    if (word_ == 0x00000073) op = kEcall;
    if (word_ == 0x00100073) op = kEbreak;
    if (word_ == 0x10200073 && rv64_) op = kSret;
    if (word_ == 0x30200073) op = kMret;
    if (word_ == 0x10500073) op = kWfi;
    return with(op, Unit::kSystem, kRd);
  }

  Instruction csr_access() {
    constexpr std::array kByFunct3 = {kIllegal, kCsrWrite, kCsrSet, kCsrClear};
    Op op = kByFunct3[funct3() % 4];
    if ((op == kCsrSet || op == kCsrClear) && field(word_, 19, 15) == 0) op = kCsrRead;
    return with(op, Unit::kSystem, funct3() < 4 ? kRd | kRs1 : kRd, field(word_, 31, 20));
  }

  Instruction counter() {
    if (funct3() == 0) return with(kCounterRead, Unit::kCounter, kRd | kRs1 | kRs2);
    if (funct3() == 1) return with(kCounterWrite, Unit::kCounter, kRs1 | kRs2, s_immediate());
    if (funct3() != 2 || funct7() > 1) return result_;
    return with(funct7() == 0 ? kWaitPending : kWaitOverflow, Unit::kCounter, kRd | kRs1 | kRs2);
  }

  std::uint32_t word_;
  bool rv64_;
  Instruction result_;
};

}  // namespace

Instruction decode(std::uint32_t word, Isa isa) { return Decoder(first_instruction(word), isa).decode(); }

}  // namespace vp::isa
