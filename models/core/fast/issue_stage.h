#pragma once

#include <bit>

#include "models/core/fast/fpu.h"
#include "models/core/fast/load_store_unit.h"
#include "models/core/fast/rival_writers.h"

namespace vp::cva6 {

/// From the divider's start until its result (serdiv): a step for each bit by which the dividend is longer.
inline std::uint8_t division_cycles(isa::Op op, std::uint64_t a, std::uint64_t b) {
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
  IssueStage(Window& window, LoadStoreUnit& lsu, Fpu& fpu) : window_(window), lsu_(lsu), fpu_(fpu) {}

  /// The branch that was issued in the last cycle, or null. It lasts through this one.
  const Resolution* take_resolution() {
    if (!resolving_.valid) return nullptr;
    resolved_ = resolving_;
    resolving_.valid = false;
    return &resolved_;
  }
  /// A system instruction keeps all units but the memory's and the FPU busy until it reaches the commit stage.
  void on_system_instruction_at_commit() { system_pending_ = false; }
  void flush() {
    system_pending_ = false;
    divider_free_ = 0;
    doomed_ = 0;
  }

  /// `oldest` is Window::committed at the start of the cycle. `cancelled`: the front end is being flushed.
  [[gnu::always_inline]] void step(CycleState& cycle, unsigned oldest, bool cancelled) {
    if (cycle.now < divider_free_) cycle.moved();
    if (window_.issued == window_.decoded || window_.issued - oldest == Window::kScoreboardEntries) return;
    Slot& slot = window_[window_.issued];
    const Decoded& instruction = slot.instruction;
    Operands operands{instruction.imm, instruction.rd != 0 ? instruction.rd : kSink, instruction.rs1, instruction.rs2};
    if (doomed_ != 0 || slot.traps() || instruction.unit == isa::Unit::kFloat) [[unlikely]] {
      find_operands(cycle, oldest, operands);
    }
    Cycle operands_ready = std::max(window_.ready[instruction.rs1], window_.ready[instruction.rs2]);
    if (instruction.has_rs3) [[unlikely]] {
      operands_ready = std::max(operands_ready, window_.ready[isa::kF0 + instruction.imm]);
    }
    const bool stalls = operands_ready > cycle.now;
    if (stalls) cycle.signal(VP_EVU_ISSUE_STALL);
    if (cancelled || (cycle.now < result_bus_free_ && !is_multiplier(instruction.unit))) return;
    slot.cell = operands.result;
    slot.wrote = false;
    slot.access = kNoAccess;
    if (slot.traps()) [[unlikely]] {
      write_constant(cycle, slot, instruction.imm);
      window_.write_back(slot, cycle.now + 1, cycle.now + 1);
    } else if (stalls || (window_.awaited >> instruction.rd & 1) != 0 || !execute(cycle, slot, operands)) {
      return;
    }
    doomed_ += doomed_ != 0 || slot.traps() ? 1 : 0;
    window_.awaited |= 1ULL << instruction.rd & ~1ULL;
    ++window_.issued;
    cycle.moving_for(2);
  }

  /// After the front end has described the instructions.
  void describe(auto& key, CycleState& cycle) {
    key(system_pending_, doomed_, resolving_.valid);
    key.when(resolving_.valid, resolving_.mispredicted, resolving_.taken, resolving_.trains, resolving_.pc,
             resolving_.next);
    key.deadline(result_bus_free_, cycle.now);
    key.deadline(divider_free_, cycle.now);
    if (key.kRestores) window_.forget_writers();
    for (unsigned count = window_.committed; count != window_.issued; ++count) {
      Slot& slot = window_[count];
      key(slot.cell, slot.wrote);
      key.deadline(slot.done, cycle.now);
      cycle.describe_access(key, slot.access);
      // Behind a trap, these two are worked out anew in each cycle.
      if (doomed_ != 0) continue;
      key.deadline(window_.ready[slot.instruction.rd], cycle.now);
      if (key.kRestores) window_.awaited |= 1ULL << slot.instruction.rd & ~1ULL;
    }
  }

 private:
  static bool is_multiplier(isa::Unit unit) { return unit == isa::Unit::kMultiplier || unit == isa::Unit::kDivider; }

  void find_operands(CycleState& cycle, unsigned oldest, Operands& operands) {
    const Slot& slot = window_[window_.issued];
    operands.c = slot.instruction.rs3();
    if ((doomed_ != 0 || slot.traps()) && operands.result != kSink) operands.result = kSpare + doomed_;
    if (doomed_ == 0) return;
    const Sources sources = choose_among_writers(cycle, window_, oldest);
    for (Cell* cell : {&operands.a, &operands.b, &operands.c}) *cell = sources[*cell];
  }

  [[gnu::always_inline]] static void write_constant(CycleState& cycle, Slot& slot, std::uint64_t value) {
    if (slot.cell == kSink) return;
    cycle.data([value, cell = std::uint64_t{slot.claim_cell()}](Datapath& data) { data.registers.write(cell, value); });
  }

  /// Returns false if the instruction's unit is busy.
  [[gnu::always_inline]] bool execute(CycleState& cycle, Slot& slot, const Operands& operands) {
    const Decoded& instruction = slot.instruction;
    const Cycle now = cycle.now;
    if (instruction.unit >= isa::Unit::kLoad && instruction.unit <= isa::Unit::kAtomic) {
      if (!lsu_.ready()) return false;
      window_.write_back(slot, kNever, kNever);
      lsu_.issue(cycle, slot, operands.a, operands.b);
      return true;
    }
    if (instruction.unit == isa::Unit::kFloat) return fpu_.issue(cycle, slot, operands);
    if (system_pending_ || now < divider_free_) return false;
    if (instruction.unit == isa::Unit::kAlu) [[likely]] {
      compute(cycle, slot, operands);
      window_.write_back(slot, now + 1, now + 2);
    } else if (instruction.unit == isa::Unit::kBranch) {
      resolve(cycle, slot, operands);
      write_constant(cycle, slot, slot.pc + instruction.length());
      window_.write_back(slot, now + 1, now + 2);
    } else if (instruction.unit == isa::Unit::kMultiplier) {
      result_bus_free_ = now + 2;
      multiply(cycle, slot, operands);
      window_.write_back(slot, now + 2, now + 3);
      cycle.moving_for(3);
    } else if (instruction.unit == isa::Unit::kDivider) {
      result_bus_free_ = now + 2;
      divider_free_ = now + 2 + divide(cycle, slot, operands);
      window_.write_back(slot, divider_free_ - 1, divider_free_);
    } else {
      system_pending_ = true;
      keep_for_commit(cycle, slot, operands);
      window_.write_back(slot, kNever, now + 2);
    }
    return true;
  }

  [[gnu::always_inline]] static void compute(CycleState& cycle, Slot& slot, const Operands& operands) {
    if (slot.instruction.op == isa::Op::kAuipc) return write_constant(cycle, slot, slot.pc + operands.imm);
    slot.claim_cell();
    with_constant<isa::Op::kAdd, isa::Op::kSraw>(slot.instruction.op, [&](auto op) {
      constexpr isa::Op kOp = op;
      if (operands.b == 0) {
        return cycle.data([operands](Datapath& data) {
          const isa::Instruction instruction{.imm = operands.imm, .op = kOp};
          data.registers.write(operands.result, isa::alu<std::uint64_t>(instruction, 0, data.registers[operands.a], 0));
        });
      }
      cycle.data([operands](Datapath& data) {
        Registers& registers = data.registers;
        registers.write(operands.result,
                        isa::alu<std::uint64_t>({.op = kOp}, 0, registers[operands.a], registers[operands.b]));
      });
    });
  }

  static void multiply(CycleState& cycle, Slot& slot, const Operands& operands) {
    slot.claim_cell();
    with_constant<isa::Op::kMul, isa::Op::kMulw>(slot.instruction.op, [&](auto op) {
      cycle.data([operands](Datapath& data) {
        Registers& registers = data.registers;
        registers.write(operands.result,
                        isa::multiply(decltype(op)::value, registers[operands.a], registers[operands.b]));
      });
    });
  }

  /// Returns its cycles.
  static Cycle divide(CycleState& cycle, Slot& slot, const Operands& operands) {
    return cycle.data(
        [op = slot.instruction.op, a = operands.a, b = operands.b, cell = slot.claim_cell()](Datapath& data) {
          const std::uint64_t dividend = data.registers[a];
          const std::uint64_t divisor = data.registers[b];
          data.registers.write(cell, isa::divide(op, dividend, divisor));
          return division_cycles(op, dividend, divisor);
        });
  }

  static void keep_for_commit(CycleState& cycle, Slot& slot, const Operands& operands) {
    const bool is_csr = slot.instruction.is_csr_access();
    cycle.data([bits = slot.instruction.bits, is_csr, a = operands.a, b = operands.b,
                cell = slot.claim_cell()](Datapath& data) {
      const std::uint64_t operand = is_csr ? isa::csr_operand({.bits = bits}, data.registers[a]) : data.registers[a];
      data.system_operands.push({operand, data.registers[b]});
      data.registers.write(cell, operand);
    });
  }

  [[gnu::always_inline]] void resolve(CycleState& cycle, const Slot& slot, const Operands& operands) {
    const Decoded& instruction = slot.instruction;
    Resolution& branch = resolving_ = {.valid = true, .taken = true, .pc = slot.pc};
    if (instruction.is_conditional_branch()) {
      branch.taken = with_constant<isa::Op::kBeq, isa::Op::kBgeu>(instruction.op, [&](auto op) {
        return cycle.data([a = operands.a, b = operands.b](Datapath& data) {
          return isa::is_taken(decltype(op)::value, data.registers[a], data.registers[b]);
        });
      });
      branch.next = slot.pc + (branch.taken ? instruction.imm : static_cast<int>(instruction.length()));
      branch.mispredicted = branch.taken != (slot.predicted == Flow::kBranch);
      branch.trains = Flow::kBranch;
    } else if (instruction.op == isa::Op::kJalr) {
      branch.next = cycle.data([operands](Datapath& data) {
        return isa::target_of<Address>({.imm = operands.imm, .op = isa::Op::kJalr}, 0, data.registers[operands.a]);
      });
      branch.mispredicted = slot.predicted == Flow::kNone || slot.target != branch.next;
      if (branch.mispredicted && slot.predicted != Flow::kReturn) branch.trains = Flow::kIndirect;
    }
  }

  Window& window_;
  LoadStoreUnit& lsu_;
  Fpu& fpu_;
  Resolution resolving_;
  Resolution resolved_;
  bool system_pending_ = false;
  /// The first instruction to issue with a trap, and all behind it: how many. None will commit.
  std::uint8_t doomed_ = 0;
  /// Until then only the multiplier and the divider can take an instruction, since they share a result bus.
  Cycle result_bus_free_ = 0;
  /// The cycle after a division's result.
  Cycle divider_free_ = 0;
};

}  // namespace vp::cva6
