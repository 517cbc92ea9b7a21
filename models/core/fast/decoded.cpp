#include "models/core/fast/decoded.h"

#include "models/isa/encoding.h"

namespace vp::cva6 {
namespace {

using isa::Op;
using isa::Unit;

bool is_link(unsigned reg) { return reg == 1 || reg == 5; }

Kind kind_of(const isa::Instruction& instruction) {
  switch (instruction.unit) {
    case Unit::kLoad:
      return Kind::kLoad;
    case Unit::kStore:
    case Unit::kAtomic:
      return Kind::kStore;
    case Unit::kBranch:
      if (is_link(instruction.rd)) return Kind::kCall;
      return instruction.op == Op::kJalr && instruction.rd == 0 ? Kind::kReturn : Kind::kBranch;
    case Unit::kFloat:
      return Kind::kFloat;
    case Unit::kSystem:
      return Kind::kOther;
    default:
      return Kind::kInteger;
  }
}

/// Where the registers that issue waits for are not the ISA's. `imm` becomes what the instruction leaves in its
/// register if it traps.
void decode_float(Decoded& decoded, unsigned opcode) {
  if (decoded.unit != Unit::kFloat) {
    // A load or store of no known width counts as one of an integer.
    if (decoded.op == Op::kIllegal) {
      decoded.rd %= isa::kF0;
      decoded.rs2 %= isa::kF0;
    }
    return;
  }
  const unsigned funct5 = isa::field(decoded.bits, 31, 27);
  const unsigned second = isa::field(decoded.bits, 24, 20);
  const std::int32_t immediate = static_cast<std::int32_t>(decoded.bits) >> 20;
  if (opcode != isa::kOpcodeOpFp) {
    decoded.has_rs3 = true;
    decoded.imm = funct5;
  } else if (funct5 == isa::kFunct5Add || funct5 == isa::kFunct5Sub) {
    decoded.imm = second;
  } else if (funct5 == isa::kFunct5Sqrt) {
    decoded.rs2 = second;
  } else if (funct5 == isa::kFunct5Format) {
    decoded.imm = immediate;
  } else if (funct5 == isa::kFunct5ToInteger || funct5 == isa::kFunct5FromInteger) {
    // The integer's format is taken for the number of a register, as is the operand of fclass.
    decoded.rs2 = second;
    decoded.imm = immediate;
  } else if (const unsigned funct3 = isa::field(decoded.bits, 14, 12);
             funct5 == isa::kFunct5MoveToInteger && funct3 != 0) {
    decoded.rs2 = decoded.rs1 % isa::kF0;
    if (funct3 > 1) decoded.rs1 = decoded.rs2;
  }
}

}  // namespace

Decoded::Decoded(std::uint32_t word) : isa::Instruction(isa::decode(word, isa::Isa::kRv64Gc)), kind(kind_of(*this)) {
  constexpr std::uint32_t kCompressedEbreak = 0x9002;
  constexpr std::uint32_t kCompressedJumpToZero = 0x8002;
  const unsigned opcode = isa::field(compressed() ? isa::expand(bits, isa::Isa::kRv64Gc) : bits, 6, 0);
  // Issue waits for the register that the low bits of a CSR's number would name.
  if (opcode == isa::kOpcodeSystem) rs2 = isa::field(bits, 24, 20);
  if (opcode == isa::kOpcodeSystem && op == Op::kIllegal) rs1 = isa::field(bits, 19, 15);
  // These are set aside for packed floating point, which the core lacks.
  if (opcode == isa::kOpcodeOp && isa::field(bits, 31, 30) == 2) rd = rs1 = rs2 = 0;
  needs_fpu = is_float();
  if (needs_fpu) decode_float(*this, opcode);
  may_trap = needs_fpu || op >= Op::kSfenceVma;
  is_float_or_writes_sp = needs_fpu || rd == isa::kSp;

  // The scan looks at few bits, so it takes some illegal encodings for jumps, and c.ebreak for a call.
  if (opcode == isa::kOpcodeBranch) flow = Flow::kBranch;
  if (opcode == isa::kOpcodeJal) flow = Flow::kJump;
  if (opcode == isa::kOpcodeJalr)
    flow = is_link(rs1) && (compressed() ? rd == 0 : rs1 != rd) ? Flow::kReturn : Flow::kIndirect;
  if (bits == kCompressedEbreak || bits == kCompressedJumpToZero) flow = Flow::kIndirect;
  pushes_return = bits == kCompressedEbreak || (unit == Unit::kBranch && is_link(rd));
}

}  // namespace vp::cva6
