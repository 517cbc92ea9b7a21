#include "platform/instruments/gdb/processor.h"

#include <bit>

#include "models/isa/execute.h"

namespace vp::gdb {

std::optional<std::uint64_t> Processor::read_register(unsigned number) const {
  if (number < kPcRegister) return state_.x.at(number);
  if (number == kPcRegister) return state_.pc;
  if (number >= kFirstCsrRegister) return read_system_register(number);
  return is_hart() ? std::optional(state_.x.at(number - kFirstFloatRegister + isa::kF0)) : std::nullopt;
}

bool Processor::rewind_to_fault() {
  if (fault_) state_ = *fault_;
  return fault_.has_value();
}

isa::Instruction Processor::retire(Address pc, std::uint32_t bits, unsigned length, unsigned rd, std::uint64_t value) {
  const isa::Instruction instruction = isa::decode(bits, isa_);
  const std::uint64_t a = state_.x.at(instruction.rs1);
  const std::uint64_t b = state_.x.at(instruction.rs2);
  const bool jumps = instruction.unit == isa::Unit::kBranch &&
                     (register_bytes() == 8 ? isa::is_taken(instruction.op, a, b)
                                            : isa::is_taken<std::uint32_t>(instruction.op, a, b));
  state_.pc = truncated(jumps ? isa::target_of(instruction, pc, a) : pc + length);
  if (rd != 0) state_.x.at(rd) = value;
  if (instruction.op == isa::Op::kMret || instruction.op == isa::Op::kSret) --trap_depth_;
  return instruction;
}

void Processor::enter_trap(Address pc, bool is_interrupt) {
  state_.pc = pc;
  if (!is_interrupt && !fault_) fault_ = state_;
  ++trap_depth_;
}

isa::Instruction Processor::next_instruction() {
  std::array<std::uint8_t, 4> bytes{};
  read_memory(pc(), bytes);
  return isa::decode(std::bit_cast<std::uint32_t>(bytes), isa_);
}

Processor::Refusal Processor::skip_instruction() {
  return write_register(kPcRegister, pc() + next_instruction().length());
}

Access Processor::next_access() {
  using isa::Op;
  const isa::Instruction instruction = next_instruction();
  const Op op = instruction.op;
  if (op < Op::kLoad || op > Op::kAmoMaxu) return {};
  return {.address = truncated(state_.x.at(instruction.rs1) + instruction.imm),
          .bytes = instruction.bytes,
          .reads = op != Op::kStore && op != Op::kStoreConditional,
          .writes = op >= Op::kStore && op != Op::kLoadReserved,
          .atomic = op >= Op::kLoadReserved};
}

}  // namespace vp::gdb
