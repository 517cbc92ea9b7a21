#include "models/core/fast/commit_stage.h"

namespace vp::cva6 {

using isa::Op;

void CommitStage::report_commit(const Beat& beat, const Slot& slot) {
  const Commit commit{.pc = slot.pc,
                      .instruction = slot.instruction.bits,
                      .privilege = parts_.csrs.mode().privilege,
                      .rd = slot.instruction.rd,
                      .rd_value = slot.result,
                      .is_load = slot.instruction.kind == Kind::kLoad,
                      .load_address = slot.address};
  parts_.observers.tell(&CoreObserver::on_commit, commit, beat.now);
}

bool CommitStage::waits(Beat& beat) {
  if (wait_ != Wait::kWaiting) parts_.observers.tell(&CoreObserver::on_wait, wait_ == Wait::kEntering, beat.now);
  if (wait_ == Wait::kLeaving) {
    wait_ = Wait::kRunning;
    return false;
  }
  wait_ = parts_.csrs.mode().wakes ? Wait::kLeaving : Wait::kWaiting;
  if (wait_ == Wait::kLeaving) beat.moved();
  return true;
}

CommitStage::Outcome CommitStage::commit_special(Beat& beat, Slot& slot) {
  if (slot.traps()) return take_trap(beat, slot);
  return slot.instruction.unit == isa::Unit::kAtomic ? commit_atomic(beat, slot) : commit_system(beat, slot);
}

CommitStage::Outcome CommitStage::take_trap(Beat& beat, const Slot& slot) {
  beat.signal(VP_EVU_TRAP);
  parts_.observers.tell(&CoreObserver::on_trap, Trap{slot.pc, CsrFile::mcause_of(slot.cause), slot.address}, beat.now);
  return {.restart = parts_.csrs.trap_vector(slot.cause), .special = &slot};
}

CommitStage::Outcome CommitStage::commit_atomic(Beat& beat, Slot& slot) {
  const AtomicAccess& atomic = *parts_.lsu.atomic();
  if (!parts_.cache.atomic_done()) {
    if (!parts_.lsu.stores().has_committed()) parts_.cache.offer(atomic);
    return {};
  }
  slot.result = isa::loaded(slot.instruction, parts_.cache.atomic_word() >> 8 * (atomic.address % kBeatBytes));
  retire(beat, slot);
  const bool stored_operand = atomic.op == Op::kStoreConditional || atomic.op == Op::kAmoAdd ||
                              atomic.op == Op::kAmoOr || atomic.op == Op::kAmoXor;
  if (atomic.op == Op::kAmoSwap || (stored_operand && slot.result == 0)) report_store(beat, slot, atomic);
  return {.restart = slot.pc + 4};
}

CommitStage::Outcome CommitStage::commit_system(Beat& beat, Slot& slot) {
  const Decoded& instruction = slot.instruction;
  Outcome outcome{.special = &slot};
  if (instruction.is_csr_access()) {
    const std::optional<std::uint64_t> value = parts_.csrs.read(instruction, parts_.counts.at(beat.now));
    if (!value) {
      slot.cause = isa::kIllegalInstruction;
      slot.address = instruction.bits;
      return take_trap(beat, slot);
    }
    csr_operand_ = slot.result;
    parts_.registers.write_back(slot, *value, beat.now + 1, beat.now);
    if (instruction.op == Op::kCsrRead) outcome.special = nullptr;
    if (instruction.op != Op::kCsrRead && CsrFile::write_flushes(instruction.imm)) outcome.restart = slot.pc + 4;
  }
  parts_.issue.on_system_instruction_at_commit();

  if (instruction.op >= Op::kFence && instruction.op <= Op::kSfenceVma) {
    if (parts_.lsu.stores().has_committed() || !parts_.cache.stores_done()) return {};
    outcome.restart = slot.pc + 4;
    if (instruction.op == Op::kSfenceVma) beat.signal(VP_EVU_TLB_FLUSH);
  }
  if (instruction.op == Op::kWfi && !parts_.csrs.mode().wakes) wait_ = Wait::kEntering;
  retire(beat, slot);
  if (instruction.op == Op::kMret || instruction.op == Op::kSret) {
    beat.signal(VP_EVU_TRAP_RETURN);
    parts_.observers.tell(&CoreObserver::on_trap_return, beat.now);
    outcome.restart = parts_.csrs.return_address(instruction.op);
  }
  return outcome;
}

void CommitStage::finish(const Slot& slot, Cycle now) {
  const Op op = slot.instruction.op;
  if (slot.traps()) {
    parts_.csrs.trap(slot.pc, slot.cause, slot.address);
  } else if (op == Op::kMret || op == Op::kSret) {
    parts_.csrs.trap_return(op);
  } else if (slot.instruction.is_csr_access()) {
    parts_.csrs.write(slot.instruction, csr_operand_, slot.result, parts_.counts.at(now + 1));
  }
}

}  // namespace vp::cva6
