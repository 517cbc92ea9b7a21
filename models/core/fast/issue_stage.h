#pragma once

#include <bit>

#include "models/core/fast/branch_predictor.h"
#include "models/core/fast/fpu.h"
#include "models/core/fast/load_store_unit.h"
#include "models/core/fast/rival_writers.h"

namespace vp::cva6 {

/// From the divider's start until its result (serdiv): a step for each bit by which the dividend is longer.
inline Cycle division_cycles(isa::Op op, std::uint64_t a, std::uint64_t b) {
  a = isa::division_operand(op, a);
  b = isa::division_operand(op, b);
  if (isa::divides_signed(op) && isa::as_signed(a) < 0) a = ~a << 1 | (~a == 0 ? 1 : 0);
  if (isa::divides_signed(op) && isa::as_signed(b) < 0) b = ~b;
  const int steps = b == 0 ? 64 : std::countl_zero(b) - std::countl_zero(a);
  return steps < 0 ? 1 : steps + 2;
}

/// In-order issue, and the units whose timing is known at once (scoreboard, issue_read_operands, ex_stage).
class IssueStage {
 public:
  IssueStage(Window& window, Registers& registers, LoadStoreUnit& lsu, Fpu& fpu)
      : window_(window), registers_(registers), lsu_(lsu), fpu_(fpu) {}

  /// The branch that was issued in the last cycle, or null. It lasts through this one.
  const Resolution* take_resolution() { return std::exchange(resolving_, nullptr); }
  /// A system instruction keeps all units but the memory's and the FPU busy until it reaches the commit stage.
  void on_system_instruction_at_commit() { system_pending_ = false; }
  void flush() {
    system_pending_ = false;
    divider_free_ = 0;
    behind_trap_ = false;
    entry_zero_ = window_.issued;
  }
  /// The cycle after a division's result.
  Cycle divider_free() const { return divider_free_; }

  /// `oldest` is Window::committed at the start of the cycle. `cancelled`: the front end is being flushed.
  [[gnu::always_inline]] void step(CycleState& cycle, unsigned oldest, bool cancelled) {
    if (window_.issued == window_.decoded || window_.issued - oldest == Window::kScoreboardEntries) return;
    if (behind_trap_) [[unlikely]] {
      choose_among_writers(window_, oldest, entry_zero_, cycle.now, registers_);
    }
    Slot& slot = window_[window_.issued];
    const Decoded& instruction = slot.instruction;
    Cycle operands_ready = std::max(registers_.ready[instruction.rs1], registers_.ready[instruction.rs2]);
    if (instruction.has_rs3) [[unlikely]] {
      operands_ready = std::max(operands_ready, registers_.ready[isa::kF0 + instruction.imm]);
    }
    const bool stalls = operands_ready > cycle.now;
    if (stalls) cycle.signal(VP_EVU_ISSUE_STALL);
    if (cancelled || (cycle.now == multiplier_start_ && !is_multiplier(instruction.unit))) return;
    if (slot.traps()) [[unlikely]] {
      registers_.write_back(slot, instruction.imm, cycle.now + 1, cycle.now + 1);
      behind_trap_ = true;
    } else if (stalls || (registers_.awaited >> instruction.rd & 1) != 0 || !execute(cycle, slot)) {
      return;
    }
    registers_.awaited |= 1ULL << instruction.rd & ~1ULL;
    ++window_.issued;
    cycle.moving_for(2);
  }

 private:
  static bool is_multiplier(isa::Unit unit) { return unit == isa::Unit::kMultiplier || unit == isa::Unit::kDivider; }

  /// Returns false if the instruction's unit is busy.
  [[gnu::always_inline]] bool execute(CycleState& cycle, Slot& slot) {
    const Decoded& instruction = slot.instruction;
    const Cycle now = cycle.now;
    const std::uint64_t a = registers_.latest[instruction.rs1];
    const std::uint64_t b = registers_.latest[instruction.rs2];
    if (instruction.unit >= isa::Unit::kLoad && instruction.unit <= isa::Unit::kAtomic) {
      if (!lsu_.ready()) return false;
      slot.address = a + instruction.imm;
      registers_.write_back(slot, 0, kNever, kNever);
      lsu_.issue(slot, slot.address, instruction.unit == isa::Unit::kLoad ? instruction.imm : b);
      return true;
    }
    if (instruction.unit == isa::Unit::kFloat) return fpu_.issue(slot);
    if (system_pending_ || now < divider_free_) return false;
    if (instruction.unit == isa::Unit::kAlu) [[likely]] {
      registers_.write_back(slot, isa::alu(instruction, slot.pc, a, b), now + 1, now + 2);
    } else if (instruction.unit == isa::Unit::kBranch) {
      resolve(slot, a, b);
      registers_.write_back(slot, slot.pc + instruction.length(), now + 1, now + 2);
    } else if (instruction.unit == isa::Unit::kMultiplier) {
      multiplier_start_ = now + 1;
      registers_.write_back(slot, isa::multiply(instruction.op, a, b), now + 2, now + 3);
      cycle.moving_for(3);
    } else if (instruction.unit == isa::Unit::kDivider) {
      multiplier_start_ = now + 1;
      divider_free_ = now + 2 + division_cycles(instruction.op, a, b);
      registers_.write_back(slot, isa::divide(instruction.op, a, b), divider_free_ - 1, divider_free_);
    } else {
      system_pending_ = true;
      slot.address = b;
      registers_.write_back(slot, instruction.is_csr_access() ? isa::csr_operand(instruction, a) : a, kNever, now + 2);
    }
    return true;
  }

  void resolve(const Slot& slot, std::uint64_t a, std::uint64_t b) {
    const Decoded& instruction = slot.instruction;
    const bool taken = isa::is_taken(instruction.op, a, b);
    Resolution& branch = branches_[window_.issued % 2];
    resolving_ = &branch;
    branch = {.taken = taken,
              .pc = slot.pc,
              .next = taken ? isa::target_of(instruction, slot.pc, a) : slot.pc + instruction.length()};
    if (instruction.is_conditional_branch()) {
      branch.mispredicted = taken != (slot.predicted == Flow::kBranch);
      branch.trains = Flow::kBranch;
    } else if (instruction.op == isa::Op::kJalr && (slot.predicted == Flow::kNone || slot.target != branch.next)) {
      branch.mispredicted = true;
      if (slot.predicted != Flow::kReturn) branch.trains = Flow::kIndirect;
    }
  }

  Window& window_;
  Registers& registers_;
  LoadStoreUnit& lsu_;
  Fpu& fpu_;
  const Resolution* resolving_ = nullptr;
  std::array<Resolution, 2> branches_;
  bool system_pending_ = false;
  /// An instruction that trapped in decode has issued.
  bool behind_trap_ = false;
  /// Window::issued at the last flush, when the scoreboard went back to its first entry.
  unsigned entry_zero_ = 0;
  /// In this cycle only the multiplier and the divider can take an instruction, since they share a result bus.
  Cycle multiplier_start_ = kNever;
  Cycle divider_free_ = 0;
};

}  // namespace vp::cva6
