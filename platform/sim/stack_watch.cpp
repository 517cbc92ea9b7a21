#include "platform/sim/stack_watch.h"

#include "models/isa/instruction.h"
#include "platform/guest/symbols.h"

namespace vp {

StackWatch::StackWatch(const RunPlan& plan, unsigned hart) {
  if (!plan.starts[hart] || plan.programs[hart] >= plan.images.size()) return;
  const Image& program = plan.images[plan.programs[hart]];
  const auto top = program.find(symbols::kStackTop);
  const auto stride = program.find("__stack_stride");
  const auto size = program.find("__stack_bytes");
  if (!program.find("__harts") || !top || !stride || !size) return;
  top_ = top->address - hart * stride->address;
  limit_ = top_ - size->address;
}

bool StackWatch::follow(const Commit& commit) {
  const bool was_on_stack = on_stack_;
  // An address that is being made may pass through the stack, and auipc and lui are its first step.
  constexpr std::uint32_t kUpperImmediateMask = 0x5F;
  constexpr std::uint32_t kUpperImmediate = 0x17;
  on_stack_ = commit.rd_value - limit_ <= bytes() && (commit.instruction & kUpperImmediateMask) != kUpperImmediate;
  // A frame of 2 GiB or more takes sp below 0.
  if (!was_on_stack || static_cast<std::int64_t>(commit.rd_value - limit_) >= 0 || overflow_) return false;

  // A frame is made by arithmetic on sp, and a switch of stacks by a move, a load or a swap.
  const isa::Instruction instruction = isa::decode(commit.instruction, isa::Isa::kRv64Gc);
  if (instruction.unit != isa::Unit::kAlu || (instruction.rs1 != isa::kSp && instruction.rs2 != isa::kSp)) return false;
  overflow_ = {commit.pc, top_ - commit.rd_value};
  return true;
}

}  // namespace vp
