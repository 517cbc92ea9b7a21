#pragma once

#include <cstdint>
#include <vector>

// Enough of an RV32 assembler for programs whose every cycle a test must know.

namespace vp::test::rv32 {

using Word = std::uint32_t;

/// Instructions, which nest: `Code{li(1, 5), add(2, 1, 1)}`.
struct Code {
  explicit Code(Word word) : words{word} {}
  Code(std::initializer_list<Code> parts) {
    for (const Code& part : parts) *this += part;
  }
  Code& operator+=(const Code& part) {
    words.insert(words.end(), part.words.begin(), part.words.end());
    return *this;
  }
  std::vector<Word> words;
};

inline Code r_type(Word opcode, Word funct3, Word funct7, Word rd, Word rs1, Word rs2) {
  return Code(funct7 << 25 | rs2 << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode);
}
inline Code i_type(Word opcode, Word funct3, Word rd, Word rs1, Word imm) {
  return Code(imm << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode);
}
inline Code s_type(Word opcode, Word funct3, Word rs1, Word rs2, Word imm) {
  return r_type(opcode, funct3, imm >> 5 & 0x7F, imm & 0x1F, rs1, rs2);
}

inline Code addi(Word rd, Word rs1, int imm) { return i_type(0x13, 0, rd, rs1, imm); }
inline Code nop() { return addi(0, 0, 0); }
/// Always two instructions.
inline Code li(Word rd, Word value) {
  return {Code(((value + 0x800) & 0xFFFFF000) | rd << 7 | 0x37), i_type(0x13, 0, rd, rd, value & 0xFFF)};
}
inline Code mul(Word rd, Word rs1, Word rs2) { return r_type(0x33, 0, 1, rd, rs1, rs2); }
inline Code mulh(Word rd, Word rs1, Word rs2) { return r_type(0x33, 1, 1, rd, rs1, rs2); }
inline Code lw(Word rd, Word base, int offset = 0) { return i_type(0x03, 2, rd, base, offset); }
inline Code lbu(Word rd, Word base, int offset = 0) { return i_type(0x03, 4, rd, base, offset); }
inline Code lhu(Word rd, Word base, int offset = 0) { return i_type(0x03, 5, rd, base, offset); }
inline Code sb(Word source, Word base, int offset = 0) { return s_type(0x23, 0, base, source, offset); }
inline Code sh(Word source, Word base, int offset = 0) { return s_type(0x23, 1, base, source, offset); }
inline Code sw(Word source, Word base, int offset = 0) { return s_type(0x23, 2, base, source, offset); }
inline Code jr(Word base) { return i_type(0x67, 0, 0, base, 0); }
inline Code jump(int offset) {
  const auto imm = static_cast<Word>(offset);
  return Code((imm >> 20 & 1) << 31 | (imm >> 1 & 0x3FF) << 21 | (imm >> 11 & 1) << 20 | (imm & 0xFF000) | 0x6F);
}
inline Code spin() { return jump(0); }
/// A branch to the next instruction.
inline Code branch(bool taken) { return s_type(0x63, taken ? 0 : 1, 0, 0, 4); }
inline Code wfi() { return Code(0x10500073); }
inline Code mret() { return Code(0x30200073); }

inline constexpr Word kMstatus = 0x300;
inline constexpr Word kMtvec = 0x305;
inline constexpr Word kMcountinhibit = 0x320;
inline constexpr Word kMepc = 0x341;
inline constexpr Word kMcycle = 0xB00;
inline constexpr Word kMinstret = 0xB02;
inline constexpr Word kDataWaitCycles = 0xB03;
inline constexpr Word kLastEventCounter = 0xB0C;
inline constexpr Word kMhartid = 0xF14;
inline Code csrr(Word rd, Word csr) { return i_type(0x73, 2, rd, 0, csr); }
inline Code csrw(Word csr, Word rs1) { return i_type(0x73, 1, 0, rs1, csr); }

inline Code cnt_rd(Word rd, Word rs1, Word rs2 = 0) { return r_type(0x07, 0, 0, rd, rs1, rs2); }
inline Code cnt_wr(Word index, Word value, int offset = 0) { return s_type(0x07, 1, index, value, offset); }
inline Code cnt_wfp(Word rd, Word rs1, Word rs2 = 0) { return r_type(0x07, 2, 0, rd, rs1, rs2); }
inline Code cnt_wfo(Word rd, Word rs1, Word rs2 = 0) { return r_type(0x07, 2, 1, rd, rs1, rs2); }

}  // namespace vp::test::rv32
