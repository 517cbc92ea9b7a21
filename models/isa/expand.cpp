#include <array>

#include "models/isa/encoding.h"
#include "models/isa/instruction.h"

namespace vp::isa {
namespace {

constexpr std::uint32_t kNone = 0;
constexpr std::uint32_t kEbreakBits = 0x00100073;
constexpr std::uint32_t kArithmeticShift = 0x400;

std::uint32_t r_type(unsigned opcode, unsigned funct3, unsigned funct7, unsigned rd, unsigned rs1, unsigned rs2) {
  return funct7 << 25 | rs2 << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode;
}

std::uint32_t i_type(unsigned opcode, unsigned funct3, unsigned rd, unsigned rs1, std::uint32_t imm) {
  return imm << 20 | r_type(opcode, funct3, 0, rd, rs1, 0);
}

std::uint32_t store_of(unsigned funct3, unsigned base, unsigned source, std::uint32_t offset,
                       unsigned opcode = kOpcodeStore) {
  return r_type(opcode, funct3, field(offset, 11, 5), field(offset, 4, 0), base, source);
}

/// The fields of a compressed instruction.
struct Compressed {
  /// Bits `high` to `low`, moved to start at bit `to`.
  std::uint32_t move(unsigned high, unsigned low, unsigned to) const { return field(bits, high, low) << to; }
  std::uint32_t sign_from(unsigned to) const { return field(bits, 12, 12) != 0 ? ~0U << to : 0; }
  std::uint32_t imm() const { return sign_from(5) | move(6, 2, 0); }
  std::uint32_t shift() const { return move(12, 12, 5) | move(6, 2, 0); }
  unsigned rd() const { return field(bits, 11, 7); }
  unsigned rs2() const { return field(bits, 6, 2); }
  unsigned short_rs1() const { return 8 + field(bits, 9, 7); }
  unsigned short_rs2() const { return 8 + field(bits, 4, 2); }

  std::uint32_t jump(unsigned link) const {
    const std::uint32_t offset = sign_from(11) | move(11, 11, 4) | move(10, 9, 8) | move(8, 8, 10) | move(7, 7, 6) |
                                 move(6, 6, 7) | move(5, 3, 1) | move(2, 2, 5);
    return field(offset, 20, 20) << 31 | field(offset, 10, 1) << 21 | field(offset, 11, 11) << 20 |
           field(offset, 19, 12) << 12 | link << 7 | kOpcodeJal;
  }

  std::uint32_t branch() const {
    const std::uint32_t offset = sign_from(8) | move(11, 10, 3) | move(6, 5, 6) | move(4, 3, 1) | move(2, 2, 5);
    return r_type(kOpcodeBranch, field(bits, 13, 13), field(offset, 12, 12) << 6 | field(offset, 10, 5),
                  field(offset, 4, 1) << 1 | field(offset, 11, 11), short_rs1(), 0);
  }

  std::uint32_t bits;
  bool rv64;
};

std::uint32_t expand_quadrant0(const Compressed& c) {
  const std::uint32_t word_offset = c.move(12, 10, 3) | c.move(6, 6, 2) | c.move(5, 5, 6);
  const std::uint32_t double_offset = c.move(12, 10, 3) | c.move(6, 5, 6);
  switch (field(c.bits, 15, 13)) {
    case 0: {
      const std::uint32_t imm = c.move(12, 11, 4) | c.move(10, 7, 6) | c.move(6, 6, 2) | c.move(5, 5, 3);
      return imm == 0 ? kNone : i_type(kOpcodeOpImm, 0, c.short_rs2(), kSp, imm);
    }
    case 1:
      return c.rv64 ? i_type(kOpcodeLoadFp, 3, c.short_rs2(), c.short_rs1(), double_offset) : kNone;
    case 2:
      return i_type(kOpcodeLoad, 2, c.short_rs2(), c.short_rs1(), word_offset);
    case 3:
      return c.rv64 ? i_type(kOpcodeLoad, 3, c.short_rs2(), c.short_rs1(), double_offset) : kNone;
    case 5:
      return c.rv64 ? store_of(3, c.short_rs1(), c.short_rs2(), double_offset, kOpcodeStoreFp) : kNone;
    case 6:
      return store_of(2, c.short_rs1(), c.short_rs2(), word_offset);
    case 7:
      return c.rv64 ? store_of(3, c.short_rs1(), c.short_rs2(), double_offset) : kNone;
    default:
      return kNone;
  }
}

std::uint32_t expand_arithmetic(const Compressed& c) {
  const unsigned rd = c.short_rs1();
  const unsigned kind = field(c.bits, 11, 10);
  if (kind < 2)
    return c.rv64 || c.shift() < 32 ? i_type(kOpcodeOpImm, 5, rd, rd, kind * kArithmeticShift | c.shift()) : kNone;
  if (kind == 2) return i_type(kOpcodeOpImm, 7, rd, rd, c.imm());
  const unsigned which = field(c.bits, 6, 5);
  const unsigned funct7 = which == 0 ? 0x20 : 0;
  if (field(c.bits, 12, 12) != 0)
    return c.rv64 && which < 2 ? r_type(kOpcodeOp32, 0, funct7, rd, rd, c.short_rs2()) : kNone;
  constexpr std::array<unsigned, 4> kSubXorOrAnd = {0, 4, 6, 7};
  return r_type(kOpcodeOp, kSubXorOrAnd[which], funct7, rd, rd, c.short_rs2());
}

std::uint32_t expand_quadrant1(const Compressed& c) {
  switch (field(c.bits, 15, 13)) {
    case 0:
      return i_type(kOpcodeOpImm, 0, c.rd(), c.rd(), c.imm());
    case 1:
      if (!c.rv64) return c.jump(kRa);
      return c.rd() == 0 ? kNone : i_type(kOpcodeOpImm32, 0, c.rd(), c.rd(), c.imm());
    case 2:
      return i_type(kOpcodeOpImm, 0, c.rd(), 0, c.imm());
    case 3:
      if (c.imm() == 0) return kNone;
      if (c.rd() != kSp) return c.imm() << 12 | c.rd() << 7 | kOpcodeLui;
      return i_type(kOpcodeOpImm, 0, kSp, kSp,
                    c.sign_from(9) | c.move(6, 6, 4) | c.move(5, 5, 6) | c.move(4, 3, 7) | c.move(2, 2, 5));
    case 4:
      return expand_arithmetic(c);
    case 5:
      return c.jump(0);
    default:
      return c.branch();
  }
}

std::uint32_t expand_jump_or_add(const Compressed& c) {
  const bool second = field(c.bits, 12, 12) != 0;
  if (c.rs2() != 0) return r_type(kOpcodeOp, 0, 0, c.rd(), second ? c.rd() : 0, c.rs2());
  if (c.rd() == 0) return second ? kEbreakBits : kNone;
  return i_type(kOpcodeJalr, 0, second ? kRa : 0, c.rd(), 0);
}

std::uint32_t expand_quadrant2(const Compressed& c) {
  // Of a doubleword.
  const std::uint32_t load_offset = c.move(12, 12, 5) | c.move(6, 5, 3) | c.move(4, 2, 6);
  const std::uint32_t store_offset = c.move(12, 10, 3) | c.move(9, 7, 6);
  switch (field(c.bits, 15, 13)) {
    case 0:
      return c.rv64 || c.shift() < 32 ? i_type(kOpcodeOpImm, 1, c.rd(), c.rd(), c.shift()) : kNone;
    case 1:
      return c.rv64 ? i_type(kOpcodeLoadFp, 3, c.rd(), kSp, load_offset) : kNone;
    case 2:
      return c.rd() == 0 ? kNone
                         : i_type(kOpcodeLoad, 2, c.rd(), kSp, c.move(12, 12, 5) | c.move(6, 4, 2) | c.move(3, 2, 6));
    case 3:
      return c.rd() == 0 || !c.rv64 ? kNone : i_type(kOpcodeLoad, 3, c.rd(), kSp, load_offset);
    case 4:
      return expand_jump_or_add(c);
    case 6:
      return store_of(2, kSp, c.rs2(), c.move(12, 9, 2) | c.move(8, 7, 6));
    case 7:
      return c.rv64 ? store_of(3, kSp, c.rs2(), store_offset) : kNone;
    default:
      return c.rv64 ? store_of(3, kSp, c.rs2(), store_offset, kOpcodeStoreFp) : kNone;
  }
}

}  // namespace

std::uint32_t expand(std::uint16_t bits, Isa isa) {
  const Compressed compressed{bits, isa == Isa::kRv64Gc};
  if (bits % 4 == 0) return expand_quadrant0(compressed);
  return bits % 4 == 1 ? expand_quadrant1(compressed) : expand_quadrant2(compressed);
}

}  // namespace vp::isa
