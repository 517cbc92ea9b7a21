#include "platform/instruments/diagnosis/run_state.h"

#include <fmt/core.h>

#include <bitset>

#include "models/isa/instruction.h"
#include "platform/guest/trap_text.h"
#include "platform/sim/pe_place.h"

namespace vp {
namespace {

/// One round, or nothing if the last instruction has not come before.
std::vector<isa::Instruction> last_round(const RecentInstructions& commits) {
  const std::vector<RecentInstructions::Entry> entries = commits.oldest_first();
  std::vector<isa::Instruction> round;
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    if (!round.empty() && entry->pc == entries.back().pc) return round;
    round.insert(round.begin(), isa::decode(entry->instruction, isa::Isa::kRv64Gc));
  }
  return {};
}

/// A hart's last instructions are a loop that stores nothing and carries no value from one round to the next, so that
/// only something from outside can end it.
bool is_spin_loop(const RecentInstructions& commits) {
  const std::vector<isa::Instruction> round = last_round(commits);
  std::bitset<isa::kRegisters> changing;
  for (const isa::Instruction& instruction : round) {
    if (instruction.unit == isa::Unit::kStore || instruction.unit == isa::Unit::kAtomic) return false;
    changing[instruction.rd] = instruction.rd != 0;
  }
  // A register settles within so many rounds, unless it depends on itself.
  for (std::size_t rounds = 0; rounds < round.size(); ++rounds) {
    for (const isa::Instruction& instruction : round) {
      changing[instruction.rd] = instruction.rd != 0 && (changing[instruction.rs1] || changing[instruction.rs2] ||
                                                         changing[instruction.rs3()]);
    }
  }
  return !round.empty() && changing.none();
}

}  // namespace

bool RunState::idles(unsigned hart) const {
  if (!harts[hart].waiting()) return is_spin_loop(harts[hart].commits());
  return !soc.core(hart).tile.timer_interrupt_enabled() || soc.clint.timer_due(hart) == kNever;
}

bool RunState::resume_overdue(unsigned core) const {
  if (halted_for(core) == 0) return false;
  // A period at the peak rate takes 100 / share periods to pay off. A short period overshoots by the halt's delay.
  constexpr double kMargin = 8;
  constexpr Cycle kShortestPeriod = 2000;
  constexpr double kLargestShare = 25;
  const RegulatorConfig& regulator = plan.config.part<RegulatorConfig>();
  const double periods = kMargin * 100 / std::min(regulator.shares[core], kLargestShare) + regulator.window;
  return static_cast<double>(halted_for(core)) >
             periods * static_cast<double>(std::max(regulation.polling_cycles(), kShortestPeriod)) &&
         halted_for(core) > 2 * harts[core].longest_wait();
}

std::string RunState::code_on_pe(Address pc) const {
  return plan.firmware ? pe_code_text(soc.apmu, pc, *plan.firmware, plan.loadables) : code(pc);
}

std::string RunState::place_on_pe(Address pc) const {
  return plan.firmware ? pe_place(soc.apmu, pc, *plan.firmware, plan.loadables) : place(pc);
}

std::string RunState::describe(const Trap& trap) const {
  return fmt::format(
      "{}{} at {}",
      needs_fpu(trap.cause, trap.tval) ? "floating point with the FPU off or in an invalid rounding mode, an " : "",
      cause_text(trap.cause, trap.tval), place(trap.pc));
}

}  // namespace vp
