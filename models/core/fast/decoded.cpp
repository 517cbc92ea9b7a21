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
    case Unit::kSystem:
      return Kind::kOther;
    default:
      return Kind::kInteger;
  }
}

}  // namespace

Decoded::Decoded(std::uint32_t word) : isa::Instruction(isa::decode(word, isa::Isa::kRv64Imac)), kind(kind_of(*this)) {
  if (is_float()) {
    static_cast<isa::Instruction&>(*this) = {.bits = bits};
    return;
  }
  constexpr std::uint32_t kCompressedEbreak = 0x9002;
  constexpr std::uint32_t kCompressedJumpToZero = 0x8002;
  const unsigned opcode = isa::field(compressed() ? isa::expand(bits, isa::Isa::kRv64Imac) : bits, 6, 0);
  // Issue waits for the register that the low bits of a CSR's number would name.
  if (opcode == isa::kOpcodeSystem) rs2 = isa::field(bits, 24, 20);

  // The scan looks at few bits, so it takes some illegal encodings for jumps, and c.ebreak for a call.
  if (opcode == isa::kOpcodeBranch) flow = Flow::kBranch;
  if (opcode == isa::kOpcodeJal) flow = Flow::kJump;
  if (opcode == isa::kOpcodeJalr)
    flow = is_link(rs1) && (compressed() ? rd == 0 : rs1 != rd) ? Flow::kReturn : Flow::kIndirect;
  if (bits == kCompressedEbreak || bits == kCompressedJumpToZero) flow = Flow::kIndirect;
  pushes_return = bits == kCompressedEbreak || (unit == Unit::kBranch && is_link(rd));
}

}  // namespace vp::cva6
