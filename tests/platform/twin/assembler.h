#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "models/isa/encoding.h"
#include "platform/guest/image.h"

namespace vp::test {

// clang-format off
enum Csr : unsigned {
  kFflags = 0x001, kFrm = 0x002, kFcsr = 0x003,
  kSstatus = 0x100, kSie = 0x104, kStvec = 0x105, kScounteren = 0x106, kSscratch = 0x140, kSepc = 0x141,
  kScause = 0x142, kStval = 0x143, kSip = 0x144, kSatp = 0x180,
  kMstatus = 0x300, kMisa = 0x301, kMedeleg = 0x302, kMideleg = 0x303, kMie = 0x304, kMtvec = 0x305,
  kMcounteren = 0x306, kMscratch = 0x340, kMepc = 0x341, kMcause = 0x342, kMtval = 0x343, kMip = 0x344,
  kPmpcfg0 = 0x3A0, kPmpaddr0 = 0x3B0, kIcacheOn = 0x700, kDcacheOn = 0x701, kMcycle = 0xB00, kCycle = 0xC00,
  kMhartid = 0xF14,
};
inline constexpr std::uint64_t kStatusSie = 1 << 1;
inline constexpr std::uint64_t kStatusMie = 1 << 3;
inline constexpr std::uint64_t kStatusSpie = 1 << 5;
inline constexpr std::uint64_t kStatusMpie = 1 << 7;
inline constexpr std::uint64_t kStatusSpp = 1 << 8;
inline constexpr std::uint64_t kStatusMpp = 1 << 11;
inline constexpr std::uint64_t kStatusFs = 1 << 13;
inline constexpr std::uint64_t kStatusMprv = 1 << 17;
inline constexpr std::uint64_t kStatusSum = 1 << 18;
inline constexpr std::uint64_t kStatusMxr = 1 << 19;
inline constexpr std::uint64_t kStatusTvm = 1 << 20;
inline constexpr std::uint64_t kStatusTw = 1 << 21;
inline constexpr std::uint64_t kStatusTsr = 1 << 22;
enum Word : std::uint32_t {
  kEcall = 0x73, kEbreak = 0x100073, kSret = 0x10200073, kMret = 0x30200073, kWfi = 0x10500073, kFence = 0x0FF0000F,
  kFenceI = 0x100F, kSfenceVma = 0x12000073, kCompressedNop = 0x1, kCompressedEbreak = 0x9002,
};
// clang-format on

// The values of funct3.
enum Alu : unsigned { kAdd = 0, kShiftLeft = 1, kShiftRight = 5, kAnd = 7 };
enum Condition : unsigned { kEqual = 0, kUnequal = 1, kLess = 4, kNotLess = 5 };
enum Width : unsigned { kByte, kHalfWord, kFullWord, kDoubleWord };
enum CsrOp : unsigned { kCsrWrite = 1, kCsrSet, kCsrClear };

/// RV64GC machine code, with encoders of its own so that it shares no mistake with the decoder under test.
class Assembler {
 public:
  explicit Assembler(Address base) : base_(base) {}

  Address here() const { return base_ + bytes_.size(); }
  Image::Segment segment() const { return {base_, bytes_.size(), bytes_, true}; }

  /// Two bytes if it is compressed.
  void emit(std::uint32_t bits) {
    const Address at = here();
    bytes_.resize(bytes_.size() + size_of(bits));
    replace(at, bits);
  }
  void replace(Address at, std::uint32_t bits) {
    for (unsigned byte = 0; byte < size_of(bits); ++byte) bytes_[at - base_ + byte] = bits >> 8 * byte;
  }
  void align(Address bytes) {
    while (here() % bytes != 0) emit(kCompressedNop);
  }

  static std::uint32_t r_type(unsigned opcode, unsigned funct3, unsigned funct7, unsigned rd, unsigned rs1,
                              unsigned rs2) {
    return funct7 << 25 | rs2 << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode;
  }
  static std::uint32_t i_type(unsigned opcode, unsigned funct3, unsigned rd, unsigned rs1, std::uint32_t imm) {
    return imm << 20 | r_type(opcode, funct3, 0, rd, rs1, 0);
  }
  static std::uint32_t branch_bits(unsigned condition, unsigned rs1, unsigned rs2, std::uint32_t by) {
    return r_type(isa::kOpcodeBranch, condition, move(by, 12, 12, 6) | move(by, 10, 5, 0),
                  move(by, 4, 1, 1) | move(by, 11, 11, 0), rs1, rs2);
  }
  static std::uint32_t jump_bits(unsigned link, std::uint32_t by) {
    return move(by, 20, 20, 31) | move(by, 10, 1, 21) | move(by, 11, 11, 20) | move(by, 19, 12, 12) | link << 7 |
           isa::kOpcodeJal;
  }
  /// `rs1` is one of x8 to x15.
  static std::uint32_t compressed_branch_bits(bool unless_zero, unsigned rs1, std::uint32_t by) {
    return (unless_zero ? 0xE001 : 0xC001) | move(by, 8, 8, 12) | move(by, 4, 3, 10) | move(rs1, 2, 0, 7) |
           move(by, 7, 6, 5) | move(by, 2, 1, 3) | move(by, 5, 5, 2);
  }
  static std::uint32_t compressed_jump_bits(std::uint32_t by) {
    return 0xA001 | move(by, 11, 11, 12) | move(by, 4, 4, 11) | move(by, 9, 8, 9) | move(by, 10, 10, 8) |
           move(by, 6, 6, 7) | move(by, 7, 7, 6) | move(by, 3, 1, 3) | move(by, 5, 5, 2);
  }

  void op(Alu alu, unsigned rd, unsigned rs1, unsigned rs2) { emit(r_type(isa::kOpcodeOp, alu, 0, rd, rs1, rs2)); }
  void op_imm(Alu alu, unsigned rd, unsigned rs1, std::uint32_t imm) {
    emit(i_type(isa::kOpcodeOpImm, alu, rd, rs1, imm));
  }
  void load(unsigned width, unsigned rd, unsigned base, std::uint32_t offset = 0, unsigned opcode = isa::kOpcodeLoad) {
    emit(i_type(opcode, width, rd, base, offset));
  }
  void store(unsigned width, unsigned source, unsigned base, std::uint32_t offset = 0,
             unsigned opcode = isa::kOpcodeStore) {
    emit(r_type(opcode, width, move(offset, 11, 5, 0), move(offset, 4, 0, 0), base, source));
  }
  void csr(unsigned csr_op, unsigned rd, unsigned number, unsigned rs1) {
    emit(i_type(isa::kOpcodeSystem, csr_op, rd, rs1, number));
  }
  void jump(unsigned link, Address target) { emit(jump_bits(link, target - here())); }
  void jump_register(unsigned link, unsigned base, std::uint32_t offset = 0) {
    emit(i_type(isa::kOpcodeJalr, 0, link, base, offset));
  }
  /// Over what `skipped` emits.
  template <typename Emit>
  void branch_over(unsigned condition, unsigned rs1, unsigned rs2, const Emit& skipped) {
    over([=](std::uint32_t by) { return branch_bits(condition, rs1, rs2, by); }, skipped);
  }
  /// The same for the instruction that `encode` makes of a distance.
  template <typename Encode, typename Emit>
  void over(const Encode& encode, const Emit& skipped) {
    const Address at = here();
    emit(encode(0));
    skipped();
    replace(at, encode(here() - at));
  }

  void constant(unsigned rd, std::uint64_t value) {
    const auto low = static_cast<std::int64_t>(value << 52) >> 52;
    const auto high = static_cast<std::int64_t>(value - low);
    if (high == 0) return op_imm(kAdd, rd, 0, low);
    if (high == static_cast<std::int32_t>(high)) {
      emit(static_cast<std::uint32_t>(high) | rd << 7 | isa::kOpcodeLui);
    } else {
      const int zeros = std::countr_zero(value - low);
      constant(rd, high >> zeros);
      op_imm(kShiftLeft, rd, rd, zeros);
    }
    if (low != 0) op_imm(kAdd, rd, rd, low);
  }
  /// Relative to the PC, in 8 bytes.
  void address(unsigned rd, Address target) {
    const auto distance = static_cast<std::uint32_t>(target - here());
    emit(((distance + 0x800) & ~0xFFFU) | rd << 7 | isa::kOpcodeAuipc);
    op_imm(kAdd, rd, rd, distance);
  }

 private:
  static unsigned size_of(std::uint32_t bits) { return bits % 4 == 3 ? 4 : 2; }
  static std::uint32_t move(std::uint32_t bits, unsigned high, unsigned low, unsigned to) {
    return isa::field(bits, high, low) << to;
  }

  Address base_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace vp::test
