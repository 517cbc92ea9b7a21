#include "models/monitor/fast/pe.h"

#include <bit>

#include "models/isa/execute.h"
#include "models/monitor/fast/register_map.h"

namespace vp {
namespace {

using isa::Op;
using isa::Unit;

constexpr isa::Isa kPeIsa = isa::Isa::kRv32ImcCounters;

enum Cause : std::uint32_t {
  kFetchFault = 1,
  kIllegalInstruction = 2,
  kBreakpoint = 3,
  kLoadFault = 5,
  kStoreFault = 7,
  kUserCall = 8,
};

// The states of ibex_multdiv_fast.sv.
constexpr Cycle kMultiplyCycles = 3;
constexpr Cycle kMultiplyHighCycles = 4;
constexpr Cycle kDivideCycles = 37;
constexpr Cycle kDivideByZeroCycles = 2;

}  // namespace

PeInstruction::PeInstruction(std::uint32_t bits)
    : Instruction(isa::decode(bits, kPeIsa)), expanded(compressed() ? isa::expand(bits, kPeIsa) : bits) {}

[[gnu::flatten]] const Pe::Effects& Pe::step(const Inputs& inputs) {
  const bool hold = inputs.hold || hold_latched_;
  const State state = state_;
  const bool was_valid = valid_;
  hold_latched_ = hold && !is_booting();
  effects_ = {};
  redirected_ = false;
  prefetcher_.begin_cycle();

  if (state == State::kRun && was_valid) [[likely]] {
    execute(inputs.dspm_busy);
  } else {
    steer(inputs, hold);
  }
  if (!valid_ && !hold && state != State::kFlush && state != State::kSleep) {
    if (!was_valid) csrs_.count(PeCsrs::kFetchWait);
    if (!redirected_) take_instruction();
  }
  prefetcher_.end_cycle(!hold && state != State::kReset && state != State::kSleep, !inputs.ispm_busy);
  csrs_.count(PeCsrs::kCycle);
  return effects_;
}

void Pe::steer(const Inputs& inputs, bool hold) {
  if (state_ == State::kSleep) return;
  if (state_ == State::kFlush) return flush();
  if (state_ == State::kJump) {
    redirect(jump_target_);
    state_ = State::kRun;
  }
  if (is_booting()) {
    const std::uint32_t address = inputs.boot_address & ~0xFFU;
    csrs_.boot(address);
    redirect(address);
    state_ = state_ == State::kReset ? State::kBootSet : State::kRun;
  }
  if (hold) state_ = State::kReset;
}

void Pe::flush() {
  state_ = State::kRun;
  valid_ = false;
  if (trap_) {
    effects_.trapped = true;
    last_ = current_;
    last_privilege_ = csrs_.privilege();
    redirect(csrs_.enter_trap(*trap_));
  } else if (current_->instruction.op == Op::kMret) {
    redirect(csrs_.leave_trap());
  } else if (current_->instruction.op == Op::kWfi) {
    state_ = State::kSleep;
  }
}

void Pe::take_instruction() {
  PePrefetcher::Fetched fetched;
  if (!prefetcher_.take(fetched)) return;
  valid_ = true;
  age_ = 0;
  fault_after_ = fetched.fault_after;
  if (current_ == last_) current_ = &steps_[current_ == steps_.data() ? 1 : 0];
  current_->pc = fetched.pc;
  current_->instruction = decoded_.at(fetched.pc, fault_after_ == PePrefetcher::kNoFault ? fetched.bits : 0);
}

void Pe::redirect(std::uint32_t pc) {
  prefetcher_.redirect(pc);
  redirected_ = true;
}

void Pe::execute(bool dspm_busy) {
  const PeInstruction& instruction = current_->instruction;
  const std::uint32_t a = current_->a = x_[instruction.rs1];
  const std::uint32_t b = current_->b = x_[instruction.rs2];
  ++age_;
  if (instruction.op == Op::kIllegal) return execute_illegal();
  switch (instruction.unit) {
    case Unit::kAlu:
      return retire(isa::alu(instruction, current_->pc, a, b));
    case Unit::kBranch:
      return execute_branch();
    case Unit::kMultiplier:
      return execute_arithmetic(instruction.op == Op::kMul ? kMultiplyCycles : kMultiplyHighCycles,
                                PeCsrs::kMultiplyWait, isa::multiply(instruction.op, a, b));
    case Unit::kDivider:
      return execute_arithmetic(b == 0 ? kDivideByZeroCycles : kDivideCycles, PeCsrs::kDivideWait,
                                isa::divide(instruction.op, a, b));
    case Unit::kLoad:
    case Unit::kStore:
      return execute_access(dspm_busy);
    case Unit::kCounter:
      return execute_counter();
    default:
      return execute_system();
  }
}

// The one adder decides a branch and then makes its target, but makes a jump's target and then its link.
void Pe::execute_branch() {
  const PeInstruction& instruction = current_->instruction;
  const std::uint32_t target = isa::target_of(instruction, current_->pc, current_->a);
  const bool conditional = instruction.is_conditional_branch();
  if (age_ == 1) {
    csrs_.count(conditional ? PeCsrs::kBranch : PeCsrs::kJump);
    if (!conditional) redirect(target);
    if (!isa::is_taken(instruction.op, current_->a, current_->b)) retire(0);
    return;
  }
  if (conditional) {
    csrs_.count(PeCsrs::kTakenBranch);
    redirect(target);
  }
  effects_.went_back = target <= current_->pc;
  retire(conditional ? 1 : current_->pc + instruction.length());
}

void Pe::execute_arithmetic(Cycle cycles, PeCsrs::Event wait, std::uint32_t result) {
  if (age_ == cycles) return retire(result);
  csrs_.count(wait);
}

CounterMask Pe::awaited_bits() const {
  const PeInstruction& instruction = current_->instruction;
  return (instruction.op == Op::kWaitPending ? bank_.pending() : bank_.overflow()) &
         (x_[instruction.rs1] + x_[instruction.rs2]);
}

void Pe::execute_counter() {
  if (std::exchange(acted_, false)) return retire(current_->result);
  csrs_.count(PeCsrs::kDataWait);
  const Op op = current_->instruction.op;
  const std::uint32_t operand = current_->counter_operand();
  current_->result = 0;
  if (op == Op::kCounterRead) {
    current_->result = bank_.value_or_zero(operand);
  } else if (op == Op::kCounterWrite) {
    effects_.written = counter_bit(operand);
  } else {
    current_->result = awaited_bits();
    blocked_ = current_->result == 0;
    if (op == Op::kWaitPending) effects_.cleared = current_->result;
  }
  acted_ = !blocked_;
}

void Pe::execute_access(bool dspm_busy) {
  const PeInstruction& instruction = current_->instruction;
  const bool stores = instruction.unit == Unit::kStore;
  const unsigned lane = current_->address() % 4;
  if (age_ == 1) {
    csrs_.count(stores ? PeCsrs::kStore : PeCsrs::kLoad);
    words_ = lane + instruction.bytes > 4 ? 2 : 1;
    requested_ = answered_ = 0;
    loaded_ = 0;
    faulty_address_.reset();
  }
  if (answered_ < words_) {
    csrs_.count(PeCsrs::kDataWait);
    if (requested_ == answered_) request_word(dspm_busy);
  } else if (faulty_address_) {
    raise(stores ? kStoreFault : kLoadFault, *faulty_address_);
  } else {
    retire(stores ? 0 : isa::loaded(instruction, static_cast<std::uint32_t>(loaded_ >> 8 * lane)));
  }
}

void Pe::request_word(bool dspm_busy) {
  const unsigned lane = current_->address() % 4;
  const std::uint32_t address = current_->address() - lane + 4 * requested_;
  const bool in_dspm = dspm_.contains(address);
  if (in_dspm && dspm_busy) return;
  const bool stores = current_->instruction.unit == Unit::kStore;
  const unsigned strobes = ((1U << current_->instruction.bytes) - 1) << lane;
  access_ = {.address = address,
             .write = stores,
             .data = std::rotl(current_->b, static_cast<int>(8 * lane)),
             .strobe = static_cast<std::uint8_t>(strobes >> 4 * requested_ & 0xF)};
  ++requested_;
  if (in_dspm) return answer(dspm_.serve(access_), false);
  target_ = apmu_map::is_register(address) ? Target::kRegisters : Target::kManager;
}

void Pe::answer(std::uint32_t data, bool error) {
  if (error && !faulty_address_) faulty_address_ = answered_ == 0 ? current_->address() : access_.address;
  loaded_ |= std::uint64_t{data} << 32 * answered_++;
  target_ = Target::kNone;
}

void Pe::execute_system() {
  const Op op = current_->instruction.op;
  if (current_->instruction.is_csr_access()) return execute_csr();
  if (op == Op::kEcall) return raise(kUserCall + csrs_.privilege(), 0);
  if (op == Op::kEbreak) return raise(kBreakpoint, 0);
  if (op == Op::kMret || op == Op::kWfi) {
    // Ibex counts these as retired even if they then trap.
    retire_and_flush(0);
    const bool forbidden = op == Op::kWfi ? csrs_.forbids_wfi() : csrs_.privilege() != PeCsrs::kMachineMode;
    if (forbidden) raise(kIllegalInstruction, current_->instruction.bits);
  } else if (op == Op::kFenceI && age_ == 1) {
    csrs_.count(PeCsrs::kJump);
    redirect(current_->pc + 4);
  } else {
    retire(0);
  }
}

void Pe::execute_csr() {
  const PeInstruction& instruction = current_->instruction;
  const bool writes = instruction.op != Op::kCsrRead;
  const std::optional<std::uint32_t> old = csrs_.read(instruction.imm, writes);
  if (!old) return raise(kIllegalInstruction, instruction.bits);
  if (!writes) return retire(*old);
  csrs_.write(instruction.imm, isa::csr_written(instruction.op, *old, isa::csr_operand(instruction, current_->a)));
  if (instruction.op != Op::kCsrClear && PeCsrs::flushes(instruction.imm)) return retire_and_flush(*old);
  retire(*old);
}

void Pe::execute_illegal() {
  constexpr std::uint32_t kDret = 0x7B200073;
  if (fault_after_ != PePrefetcher::kNoFault) return raise(kFetchFault, current_->pc + 2 * fault_after_);
  if (current_->instruction.bits == kDret) retire_and_flush(0);  // As an `mret` in user mode.
  raise(kIllegalInstruction, current_->instruction.bits);
}

void Pe::retire(std::uint32_t result) {
  x_[current_->instruction.rd] = current_->result = result;
  x_[0] = 0;
  csrs_.count(PeCsrs::kRetired);
  csrs_.count(PeCsrs::kRetiredCompressed, current_->instruction.compressed() ? 1 : 0);
  effects_.retired = true;
  last_ = current_;
  valid_ = false;
}

void Pe::retire_and_flush(std::uint32_t result) {
  retire(result);
  valid_ = true;
  state_ = State::kFlush;
  trap_.reset();
}

void Pe::raise(std::uint32_t cause, std::uint32_t tval) {
  state_ = State::kFlush;
  trap_ = {.pc = current_->pc, .cause = cause, .tval = tval};
}

PeCommit Pe::commit() const {
  const PeInstruction& instruction = last_->instruction;
  PeCommit commit{.pc = last_->pc,
                  .instruction = instruction.expanded,
                  .compressed = instruction.compressed(),
                  .privilege = csrs_.privilege()};
  if (instruction.op == Op::kStore) commit.store_data = last_->b;
  if (instruction.op >= Op::kLoad && instruction.op <= Op::kStore) commit.memory_address = last_->address();
  if (effects_.trapped) {
    commit.trap = trap_;
    commit.privilege = last_privilege_;
    commit.compressed &= trap_->cause != kFetchFault;
  } else if (instruction.rd != 0) {
    commit.rd = instruction.rd;
    commit.rd_value = last_->result;
  }
  return commit;
}

bool Pe::has_settled(bool hold) const {
  if (state_ == State::kReset) return hold && !hold_latched_ && prefetcher_.still(false);
  if (hold && !hold_latched_) return false;
  if (state_ == State::kSleep) return prefetcher_.still(false);
  return blocked_ && awaited_bits() == 0 && prefetcher_.still(!hold_latched_);
}

void Pe::stand_still(Cycle cycles) {
  csrs_.count(PeCsrs::kCycle, cycles);
  if (blocked_) csrs_.count(PeCsrs::kDataWait, cycles);
}

void Pe::describe(bool hold, PeStatus& status) const {
  const PeInstruction& instruction = current_->instruction;
  status.held = hold && is_booting();
  status.pc = valid_ ? current_->pc : last_->pc;
  if (state_ == State::kSleep && prefetcher_.still(false)) status.wait = PeWait::kInterrupt;
  const bool waits = instruction.op == Op::kWaitPending || instruction.op == Op::kWaitOverflow;
  if (!valid_ || !waits || acted_ || awaited_bits() != 0) return;
  status.wait = instruction.op == Op::kWaitPending ? PeWait::kPending : PeWait::kOverflow;
  status.wait_mask = x_[instruction.rs1] + x_[instruction.rs2];
}

bool Pe::edit(unsigned number, std::uint32_t value) {
  const Unit unit = current_->instruction.unit;
  const bool accesses = valid_ && age_ != 0 && (unit == Unit::kLoad || unit == Unit::kStore);
  if (is_booting() || state_ == State::kFlush || accesses || acted_) return false;
  if (number == kPeProgramCounter) {
    state_ = State::kJump;
    jump_target_ = value & ~1U;
    valid_ = blocked_ = false;
  } else if (number != 0) {
    x_.at(number) = value;
  }
  return true;
}

bool Pe::save(bool hold, ApmuState& state) const {
  PeStatus status;
  describe(hold, status);
  if (!status.held) {
    const Unit unit = current_->instruction.unit;
    const bool has_acted = age_ != 0 && (unit == Unit::kLoad || unit == Unit::kStore || unit == Unit::kCounter);
    const bool can_repeat = status.wait != PeWait::kNone || (valid_ && state_ == State::kRun && !has_acted);
    if (hold || hold_latched_ || !can_repeat) return false;
    state.runs = 1;
    state.pc = status.pc;
  }
  state.registers = x_;
  csrs_.save(state);
  return true;
}

void Pe::restore(const ApmuState& state) {
  x_ = state.registers;
  csrs_.restore(state);
  if (state.runs == 0) return;
  state_ = State::kRun;
  prefetcher_.redirect(state.pc);
}

void Pe::repeat(const Registers& registers, const PeCsrs::Counters& counters, std::uint64_t turns) {
  for (unsigned index = 0; index < registers.size(); ++index) x_[index] += registers[index] * turns;
  for (unsigned index = 0; index < counters.size(); ++index) csrs_.counters()[index] += counters[index] * turns;
}

}  // namespace vp
