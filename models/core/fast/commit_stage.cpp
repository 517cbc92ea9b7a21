#include "models/core/fast/commit_stage.h"

namespace vp::cva6 {

using isa::Op;

namespace {

bool is_fence(Op op) { return op >= Op::kFence && op <= Op::kSfenceVma; }

void commit_float(CycleState& cycle, bool has_flags) {
  const bool changes = cycle.data([has_flags](Datapath& data) {
    data.committed_flags = has_flags ? data.float_flags.pop() : 0;
    return data.csrs.is_changed_by_float(data.committed_flags);
  });
  if (changes) cycle.outside([](Datapath& data) { data.csrs.commit_float(data.committed_flags); });
}

/// A stack is watched at little cost: an instruction that makes sp from sp is told only if it leaves the range.
bool moves_stack(CycleState& cycle, const Decoded& instruction) {
  if (instruction.rd != isa::kSp) return false;
  return instruction.rs1 != isa::kSp ||
         cycle.data([](Datapath& data) { return data.tile.observers.want_stack_pointer(data.registers[isa::kSp]); });
}

/// The fields of a CSR instruction that the CSRs look at.
struct CsrAccess {
  isa::Instruction instruction() const { return {.imm = number, .op = op}; }

  std::uint16_t number = 0;
  Op op = Op::kIllegal;
  Cell cell = kSink;
};

CsrAccess csr_access_of(const Slot& slot) {
  return {static_cast<std::uint16_t>(slot.instruction.imm), slot.instruction.op, slot.cell};
}

}  // namespace

void CommitStage::finish_retiring(CycleState& cycle, const Slot& slot) {
  const Decoded& instruction = slot.instruction;
  if (instruction.kind == Kind::kFloat || instruction.rd >= isa::kF0)
    commit_float(cycle, instruction.kind == Kind::kFloat);
  if (!cycle.commits_wanted && !moves_stack(cycle, instruction)) return;
  const bool is_load = instruction.kind == Kind::kLoad;
  cycle.commits_wanted =
      cycle.outside([rd = instruction.rd, is_load, age = is_load ? cycle.age_of(slot.access) : Age{0}](Datapath& data) {
        const RecentInstructions::Entry& last = data.history.commits.last();
        return data.tell(&CoreObserver::on_commit, Commit{.pc = last.pc,
                                                          .instruction = static_cast<std::uint32_t>(last.instruction),
                                                          .privilege = data.csrs.mode().privilege,
                                                          .rd = rd,
                                                          .rd_value = data.registers[rd],
                                                          .is_load = is_load,
                                                          .load_address = is_load ? data.accesses[age].address : 0});
      });
}

void CommitStage::tell_of_store(CycleState& cycle) {
  cycle.commits_wanted = cycle.outside([](Datapath& data) {
    return data.tell(&CoreObserver::on_store, data.history.store(data.history.store_count - 1));
  });
}

CommitStage::Outcome CommitStage::step_gated(CycleState& cycle) {
  if (std::exchange(roused_, false) && wait_ != Wait::kRunning) {
    wait_ = wait_ == Wait::kEntering ? Wait::kRunning : Wait::kLeaving;
  }
  Outcome outcome = restart_ == kNever ? step_ports<true>(cycle) : Outcome{};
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
  if (wait_ == Wait::kFrozen) return true;
  if (wait_ != Wait::kWaiting) {
    cycle.commits_wanted = cycle.outside(
        [entering = wait_ == Wait::kEntering](Datapath& data) { return data.tell(&CoreObserver::on_wait, entering); });
  }
  if (wait_ == Wait::kLeaving) {
    wait_ = Wait::kRunning;
    return false;
  }
  wait_ = cycle.mode.wakes ? Wait::kLeaving : Wait::kWaiting;
  if (wait_ == Wait::kLeaving) cycle.moved();
  return true;
}

CommitStage::Outcome CommitStage::commit_special(CycleState& cycle, Slot& slot) {
  if (slot.traps()) return take_trap(cycle, slot);
  return slot.instruction.unit == isa::Unit::kAtomic ? commit_atomic(cycle, slot) : commit_system(cycle, slot);
}

CommitStage::Outcome CommitStage::take_trap(CycleState& cycle, const Slot& slot) {
  cycle.signal(VP_EVU_TRAP);
  if (slot.access != kNoAccess) {
    cycle.data([age = cycle.age_of(slot.access)](Datapath& data) { data.trap_value = data.accesses[age].tval; });
  } else {
    cycle.data([tval = slot.tval](Datapath& data) { data.trap_value = tval; });
  }
  cycle.commits_wanted = cycle.outside([pc = slot.pc, cause = CsrFile::mcause_of(slot.cause)](Datapath& data) {
    return data.tell(&CoreObserver::on_trap, Trap{pc, cause, data.trap_value});
  });
  return {.restart = cycle.data([cause = slot.cause](Datapath& data) { return data.csrs.trap_vector(cause); }),
          .special = &slot};
}

CommitStage::Outcome CommitStage::commit_atomic(CycleState& cycle, Slot& slot) {
  const AtomicAccess& atomic = parts_.lsu.atomic();
  if (!parts_.cache.atomic_done()) {
    if (!parts_.lsu.stores().has_committed()) parts_.cache.offer(atomic);
    return {};
  }
  const bool read_zero =
      cycle.data([age = cycle.age_of(slot.access), bytes = atomic.bytes, cell = slot.cell](Datapath& data) {
        const Address lane = data.accesses[age].physical % kBeatBytes;
        data.registers.write(cell, isa::loaded({.op = Op::kLoad, .bytes = bytes}, data.uncached_word >> 8 * lane));
        return data.registers[cell] == 0;
      });
  retire(cycle, slot);
  const bool stored_operand = atomic.op == Op::kStoreConditional || atomic.op == Op::kAmoAdd ||
                              atomic.op == Op::kAmoOr || atomic.op == Op::kAmoXor;
  if (atomic.op == Op::kAmoSwap || (stored_operand && read_zero)) {
    cycle.data([](Datapath& data) { ++data.stores_taken; });  // It has not come through the store buffer.
    commit_store(cycle, slot);
  }
  return {.restart = slot.pc + 4};
}

CommitStage::Outcome CommitStage::commit_system(CycleState& cycle, Slot& slot) {
  const Decoded& instruction = slot.instruction;
  Outcome outcome{.special = &slot};
  if (instruction.is_csr_access()) {
    const bool is_legal = cycle.data([access = csr_access_of(slot)](Datapath& data) {
      const std::optional<std::uint64_t> value = data.csrs.read(access.instruction(), data.counts_at(data.now));
      if (value) data.registers.write(access.cell, data.csr_value = *value);
      return value.has_value();
    });
    if (!is_legal) {
      slot.cause = isa::kIllegalInstruction;
      slot.tval = instruction.bits;
      return take_trap(cycle, slot);
    }
    parts_.window.write_back(slot, cycle.now + 1, cycle.now);
    if (instruction.op == Op::kCsrRead) outcome.special = nullptr;
    if (instruction.op != Op::kCsrRead && CsrFile::write_flushes(instruction.imm)) outcome.restart = slot.pc + 4;
  }
  parts_.issue.on_system_instruction_at_commit();

  if (is_fence(instruction.op)) {
    if (fence_waits(instruction.op)) return {};
    outcome.restart = slot.pc + 4;
    if (instruction.op == Op::kSfenceVma) cycle.signal(VP_EVU_TLB_FLUSH);
  }
  if (instruction.op == Op::kWfi && !cycle.mode.wakes) wait_ = Wait::kEntering;
  cycle.data([](Datapath& data) { data.committing = data.system_operands.pop(); });
  retire(cycle, slot);
  if (instruction.op == Op::kMret || instruction.op == Op::kSret) {
    cycle.signal(VP_EVU_TRAP_RETURN);
    cycle.commits_wanted = cycle.outside([](Datapath& data) { return data.tell(&CoreObserver::on_trap_return); });
    outcome.restart = cycle.data([op = instruction.op](Datapath& data) { return data.csrs.return_address(op); });
  }
  return outcome;
}

void CommitStage::finish(CycleState& cycle, const Slot& slot) {
  const Op op = slot.instruction.op;
  if (slot.traps()) {
    cycle.outside(
        [pc = slot.pc, cause = Address{slot.cause}](Datapath& data) { data.csrs.trap(pc, cause, data.trap_value); });
  } else if (op == Op::kMret || op == Op::kSret) {
    cycle.outside([op](Datapath& data) { data.csrs.trap_return(op); });
  } else if (slot.instruction.is_csr_access()) {
    cycle.outside([access = csr_access_of(slot)](Datapath& data) {
      data.csrs.write(access.instruction(), data.committing.a, data.csr_value, data.counts_at(data.now + 1));
    });
  }
  cycle.mode = cycle.data([](Datapath& data) { return data.csrs.mode(); });
  if (gate_ != nullptr) gate_->after_commit();
}

}  // namespace vp::cva6
