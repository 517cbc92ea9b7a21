#include "models/core/fast/commit_stage.h"

namespace vp::cva6 {

using isa::Op;

namespace {

bool is_fence(Op op) { return op >= Op::kFence && op <= Op::kSfenceVma; }

}  // namespace

void CommitStage::finish_retiring(const CycleState& cycle, const Slot& slot, bool wanted) {
  if (slot.instruction.kind == Kind::kFloat) {
    parts_.csrs.commit_float(slot.float_flags);
  } else if (slot.instruction.rd >= isa::kF0) {
    parts_.csrs.commit_float(0);
  }
  // A write to sp is always told, so that a stack can be watched at little cost.
  if (!wanted && slot.instruction.rd != isa::kSp) return;
  const Commit commit{.pc = slot.pc,
                      .instruction = slot.instruction.bits,
                      .privilege = parts_.csrs.mode().privilege,
                      .rd = slot.instruction.rd,
                      .rd_value = slot.result,
                      .is_load = slot.instruction.kind == Kind::kLoad,
                      .load_address = slot.address};
  parts_.observers.tell(&CoreObserver::on_commit, commit, cycle.now);
}

CommitStage::Outcome CommitStage::step_gated(CycleState& cycle) {
  if (std::exchange(roused_, false) && wait_ != Wait::kRunning) {
    wait_ = wait_ == Wait::kEntering ? Wait::kRunning : Wait::kLeaving;
  }
  Outcome outcome = restart_ == kNever ? step_ports<true>(cycle) : Outcome{};
  unbuffered_store_ = false;
  if (restart_ != kNever && outcome.special == nullptr) outcome.restart = std::exchange(restart_, kNever);
  return outcome;
}

bool CommitStage::passes_gate(const Slot& slot) {
  const bool is_interrupt = slot.traps() && (slot.cause & Slot::kInterrupt) != 0;
  if (restart_ == kNever && !is_interrupt) gate_->before_commit(slot.pc, slot.cause == isa::kBreakpoint);
  return restart_ == kNever;
}

CommitStage::Outcome CommitStage::commit_special_gated(CycleState& cycle, Slot& slot) {
  const bool is_atomic = slot.instruction.unit == isa::Unit::kAtomic;
  const bool ends = slot.traps() || (is_atomic ? parts_.cache.atomic_done() : !fence_waits(slot.instruction.op));
  if (ends && !passes_gate(slot)) return {};
  const Outcome outcome = commit_special(cycle, slot);
  if (ends && outcome.special == nullptr) gate_->after_commit();
  return outcome;
}

bool CommitStage::fence_waits(Op op) const {
  return is_fence(op) && (parts_.lsu.stores().has_committed() || !parts_.cache.stores_done());
}

bool CommitStage::waits(CycleState& cycle) {
  if (wait_ != Wait::kWaiting) parts_.observers.tell(&CoreObserver::on_wait, wait_ == Wait::kEntering, cycle.now);
  if (wait_ == Wait::kLeaving) {
    wait_ = Wait::kRunning;
    return false;
  }
  wait_ = parts_.csrs.mode().wakes ? Wait::kLeaving : Wait::kWaiting;
  if (wait_ == Wait::kLeaving) cycle.moved();
  return true;
}

CommitStage::Outcome CommitStage::commit_special(CycleState& cycle, Slot& slot) {
  if (slot.traps()) return take_trap(cycle, slot);
  return slot.instruction.unit == isa::Unit::kAtomic ? commit_atomic(cycle, slot) : commit_system(cycle, slot);
}

CommitStage::Outcome CommitStage::take_trap(CycleState& cycle, const Slot& slot) {
  cycle.signal(VP_EVU_TRAP);
  parts_.observers.tell(&CoreObserver::on_trap, Trap{slot.pc, CsrFile::mcause_of(slot.cause), slot.address}, cycle.now);
  return {.restart = parts_.csrs.trap_vector(slot.cause), .special = &slot};
}

CommitStage::Outcome CommitStage::commit_atomic(CycleState& cycle, Slot& slot) {
  const AtomicAccess& atomic = *parts_.lsu.atomic();
  if (!parts_.cache.atomic_done()) {
    if (!parts_.lsu.stores().has_committed()) parts_.cache.offer(atomic);
    return {};
  }
  slot.result = isa::loaded(slot.instruction, parts_.cache.atomic_word() >> 8 * (atomic.address % kBeatBytes));
  retire(cycle, slot);
  const bool stored_operand = atomic.op == Op::kStoreConditional || atomic.op == Op::kAmoAdd ||
                              atomic.op == Op::kAmoOr || atomic.op == Op::kAmoXor;
  if (atomic.op == Op::kAmoSwap || (stored_operand && slot.result == 0)) report_store(cycle, slot, atomic);
  return {.restart = slot.pc + 4};
}

CommitStage::Outcome CommitStage::commit_system(CycleState& cycle, Slot& slot) {
  const Decoded& instruction = slot.instruction;
  Outcome outcome{.special = &slot};
  if (instruction.is_csr_access()) {
    const std::optional<std::uint64_t> value = parts_.csrs.read(instruction, parts_.counts.at(cycle.now));
    if (!value) {
      slot.cause = isa::kIllegalInstruction;
      slot.address = instruction.bits;
      return take_trap(cycle, slot);
    }
    csr_operand_ = slot.result;
    parts_.registers.write_back(slot, *value, cycle.now + 1, cycle.now);
    if (instruction.op == Op::kCsrRead) outcome.special = nullptr;
    if (instruction.op != Op::kCsrRead && CsrFile::write_flushes(instruction.imm)) outcome.restart = slot.pc + 4;
  }
  parts_.issue.on_system_instruction_at_commit();

  if (is_fence(instruction.op)) {
    if (fence_waits(instruction.op)) return {};
    outcome.restart = slot.pc + 4;
    if (instruction.op == Op::kSfenceVma) cycle.signal(VP_EVU_TLB_FLUSH);
  }
  if (instruction.op == Op::kWfi && !parts_.csrs.mode().wakes) wait_ = Wait::kEntering;
  retire(cycle, slot);
  if (instruction.op == Op::kMret || instruction.op == Op::kSret) {
    cycle.signal(VP_EVU_TRAP_RETURN);
    parts_.observers.tell(&CoreObserver::on_trap_return, cycle.now);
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
  if (gate_ != nullptr) gate_->after_commit();
}

}  // namespace vp::cva6
