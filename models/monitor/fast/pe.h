#pragma once

#include <array>
#include <cstdint>

#include "models/isa/decode_cache.h"
#include "models/monitor/fast/counter_bank.h"
#include "models/monitor/fast/pe_csrs.h"
#include "models/monitor/fast/pe_prefetcher.h"

namespace vp {

struct PeInstruction : isa::Instruction {
  explicit PeInstruction(std::uint32_t bits = 0);
  /// Its 32-bit form.
  std::uint32_t expanded;
};

/// One execution of an instruction.
struct PeStep {
  PeInstruction instruction;
  std::uint32_t pc = 0;
  /// The values of rs1 and rs2.
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  /// For rd, even if that is x0. Of a conditional branch, 1 if it is taken.
  std::uint32_t result = 0;

  std::uint32_t address() const { return a + instruction.imm; }
  /// A counter instruction's index or mask.
  std::uint32_t counter_operand() const { return a + (instruction.op == isa::Op::kCounterWrite ? instruction.imm : b); }
};

/// The twin of vp_pe.sv and vp_pe_data_router.sv: Ibex's two stages and its controller, cycle by cycle.
class Pe {
 public:
  using Registers = std::array<std::uint32_t, 32>;

  struct Inputs {
    bool hold = false;
    /// The bus has the scratchpad in this cycle.
    bool ispm_busy = false;
    bool dspm_busy = false;
    std::uint32_t boot_address = 0;
  };

  /// What happened in a cycle.
  struct Effects {
    bool retired = false;
    bool trapped = false;
    /// What retired has jumped to itself or to a lower address.
    bool went_back = false;
    CounterMask cleared = 0;
    /// At most one counter, which gets written_value().
    CounterMask written = 0;
  };

  /// With the data, all that matters of a PE that starts an instruction.
  struct Control {
    PeInstruction instruction;
    std::uint32_t pc = 0;
    unsigned fault_after = 0;
    PePrefetcher prefetcher;

    bool is_same(const Control& other) const {
      return pc == other.pc && instruction.bits == other.instruction.bits && fault_after == other.fault_after &&
             prefetcher == other.prefetcher;
    }
  };
  /// What the instructions that a PeReplay runs can change.
  struct Data {
    Registers registers{};
    PeCsrs::Counters counters{};
  };

  /// Where a load or store waits for answer().
  enum class Target : std::uint8_t { kNone, kRegisters, kManager };

  Pe(const Scratchpad& ispm, Scratchpad& dspm, const CounterBank& bank, Errata errata)
      : dspm_(dspm), bank_(bank), prefetcher_(ispm, errata) {}

  const Effects& step(const Inputs& inputs);
  std::uint32_t written_value() const { return current_->b; }
  /// What last retired or trapped. Ask for its commit in that cycle.
  const PeStep& last() const { return *last_; }
  PeCommit commit() const;

  Target target() const { return target_; }
  const WordAccess& access() const { return access_; }
  /// After the step of the cycle in which the access is served.
  void answer(std::uint32_t data, bool error);

  /// Held, asleep or blocked, and only its inputs or the counters in waits_for() can change more than cycle counts.
  bool is_still(bool hold) const { return (state_ != State::kRun || blocked_) && has_settled(hold); }
  CounterMask waits_for() const { return blocked_ ? current_->counter_operand() : 0; }
  /// In place of steps while it is still.
  void stand_still(Cycle cycles);
  /// Sets the PE's state in `status`.
  void describe(bool hold, PeStatus& status) const;

  /// For a debugger: sets a register or kPeProgramCounter. False in the states of PeEdit::kBusy.
  bool edit(unsigned number, std::uint32_t value);

  /// The PE's part of a state. False if there is none now.
  bool save(bool hold, ApmuState& state) const;
  void restore(const ApmuState& state);

  /// The next cycle is the first of an instruction, and no hold has begun.
  bool starts_instruction() const { return valid_ && age_ == 0 && state_ == State::kRun && !hold_latched_; }
  /// Only then.
  Control control() const { return {current_->instruction, current_->pc, fault_after_, prefetcher_.essence()}; }
  void set_control(const Control& control) {
    current_->instruction = control.instruction;
    current_->pc = control.pc;
    fault_after_ = control.fault_after;
    prefetcher_ = control.prefetcher;
  }
  Data data() const { return {x_, counters()}; }
  void set_data(const Data& data) {
    x_ = data.registers;
    csrs_.counters() = data.counters;
  }
  void count(PeCsrs::Increments counts) {
#pragma GCC unroll 16
    for (unsigned index = 0; index < PeCsrs::kNumCounters; ++index) csrs_.counters()[index] += counts[index];
  }
  /// Between the two cycles of a `cnt.rd`.
  void replace_result(std::uint32_t value) { current_->result = value; }

  Registers& registers() { return x_; }
  const Registers& registers() const { return x_; }
  const PeCsrs& csrs() const { return csrs_; }
  const PeCsrs::Counters& counters() const { return csrs_.counters(); }
  /// In place of the steps of `turns` turns of a loop, each of which adds this much.
  void repeat(const Registers& registers, const PeCsrs::Counters& counters, std::uint64_t turns);

 private:
  /// Ibex's controller, without the states that nothing here can tell apart. kJump is a debugger's.
  enum class State : std::uint8_t { kRun, kReset, kBootSet, kFlush, kSleep, kJump };

  bool is_booting() const { return state_ == State::kReset || state_ == State::kBootSet; }
  bool has_settled(bool hold) const;
  /// The bits that end a `cnt.wfp` or `cnt.wfo`.
  CounterMask awaited_bits() const;

  void steer(const Inputs& inputs, bool hold);
  void flush();
  void take_instruction();
  void redirect(std::uint32_t pc);

  // These run one cycle of the current instruction. It leaves by retire(), unless it goes on to a flush.
  void execute(bool dspm_busy);
  void execute_branch();
  void execute_arithmetic(Cycle cycles, PeCsrs::Event wait, std::uint32_t result);
  void execute_counter();
  void execute_access(bool dspm_busy);
  void execute_system();
  void execute_csr();
  void execute_illegal();

  void request_word(bool dspm_busy);
  void retire(std::uint32_t result);
  void retire_and_flush(std::uint32_t result);
  void raise(std::uint32_t cause, std::uint32_t tval);

  Scratchpad& dspm_;
  const CounterBank& bank_;
  PePrefetcher prefetcher_;
  State state_ = State::kReset;
  bool hold_latched_ = false;
  bool redirected_ = false;
  std::uint32_t jump_target_ = 0;
  Effects effects_;

  /// The current and the last instruction take these in turns, which saves a copy.
  std::array<PeStep, 2> steps_;
  /// The second stage, and how many cycles its instruction has had.
  bool valid_ = false;
  PeStep* current_ = steps_.data();
  Cycle age_ = 0;
  unsigned fault_after_ = PePrefetcher::kNoFault;
  /// Its counter instruction has acted, or else could not in the last cycle.
  bool acted_ = false;
  bool blocked_ = false;
  /// What the flush will do, and then what it did.
  std::optional<PeTrap> trap_;
  const PeStep* last_ = steps_.data();
  std::uint8_t last_privilege_ = 0;

  /// A load or store, which is of two words if it straddles them.
  unsigned words_ = 0;
  unsigned requested_ = 0;
  unsigned answered_ = 0;
  std::uint64_t loaded_ = 0;
  std::optional<std::uint32_t> faulty_address_;
  Target target_ = Target::kNone;
  WordAccess access_;

  Registers x_{};
  PeCsrs csrs_;
  isa::DecodeCache<PeInstruction, VP_ISPM_SIZE> decoded_;
};

}  // namespace vp
