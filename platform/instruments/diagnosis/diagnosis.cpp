#include "platform/instruments/diagnosis/diagnosis.h"

#include <fmt/format.h>

#include <bit>

#include "common/text.h"
#include "models/isa/csr_numbers.h"
#include "models/isa/disassemble.h"
#include "platform/counters/counter_text.h"
#include "platform/guest/compiler.h"
#include "platform/guest/floating_point.h"
#include "platform/guest/trap_text.h"
#include "platform/instruments/diagnosis/co_runners.h"
#include "platform/instruments/diagnosis/likely_causes.h"

namespace vp {
namespace {

constexpr Address kResetTrapVector = VP_ROM_BASE + 0x40;

template <typename Code>
void add_last_instructions(const RecentInstructions& commits, isa::Isa isa, const Code& code,
                           std::vector<std::string>& lines) {
  for (const auto& [pc, cycle, instruction] : commits.oldest_first()) {
    lines.push_back(fmt::format("    {:#x}  {:<26} {}", pc, isa::disassemble(instruction, pc, isa), code(pc)));
  }
}

std::uint64_t buffered_stores(const Tile& tile) { return tile.stores_committed() - tile.stores_performed(); }

}  // namespace

std::string Diagnosis::describe(const Trap& trap) const {
  return fmt::format("{}{} at {}", needs_fpu(trap.cause, trap.tval) ? "floating point, which is an " : "",
                     cause_text(trap.cause, trap.tval), run_.place(trap.pc));
}

std::string Diagnosis::trap_loop(unsigned hart) const {
  const TrapWatch& traps = run_.harts[hart].traps();
  if (!traps.loop()) return fmt::format("hart {} spins in the handler of: {}", hart, describe(*traps.open_exception()));
  const auto& [first, latest] = *traps.loop();
  std::string sequel;
  if (latest.pc == kResetTrapVector || run_.code(latest.pc).starts_with("unhandled_trap")) {
    sequel = ", and the program has set no handler in mtvec";
  } else if (latest.pc != first.pc || latest.cause != first.cause) {
    sequel = ", and after it nothing but traps, lastly " + describe(latest);
  }
  return fmt::format("hart {} is in a trap loop: {}{}", hart, describe(first), sequel);
}

std::string Diagnosis::unmapped(const UnmappedAccess& access) const {
  const std::string what =
      fmt::format("{} the unmapped address {:#x}", access.write ? "stored to" : "loaded from", access.address);
  const std::string& manager = run_.soc.topology().manager(access.source).name;
  if (manager == Topology::kPe)
    return fmt::format("the PE {} at {}", what, run_.place_on_pe(run_.soc.apmu.pe_status().pc));
  if (access.source >= VP_NUM_CORES) return fmt::format("the bus master '{}' {}", manager, what);
  // A load or an atomic waits at the head of the pipeline, while a store has long committed.
  const auto store = access.write ? run_.harts[access.source].recent_store(access.address) : std::nullopt;
  return fmt::format("hart {} {} at {}", access.source, what,
                     run_.place(store ? store->pc : run_.soc.core(access.source).tile.pc()));
}

std::optional<std::string> Diagnosis::stack_overflow() const {
  for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) {
    const StackWatch& stack = run_.harts[hart].stack();
    if (!stack.overflow()) continue;
    constexpr unsigned kMebibyteShift = 20;
    const Address needed = stack.overflow()->needed_bytes;
    const std::string advice =
        needed >= kProgramBytes - stack.bytes()
            ? "no stack can be that large, so check the sizes of its arrays, and switch stacks with mv"
            : fmt::format("unless a recursion has no end, add -Wl,--defsym=VP_STACK_BYTES={}M to core{}.flags",
                          (needed >> kMebibyteShift) + 1, run_.plan.config.bare_harts != 0 ? 0 : hart);
    return fmt::format("the stack of hart {} overflowed at {}: it needs {} bytes or more, and has {}; {}", hart,
                       run_.place(stack.overflow()->pc), with_commas(needed), with_commas(stack.bytes()), advice);
  }
  return std::nullopt;
}

std::string Diagnosis::deadlock(unsigned hart) const {
  return fmt::format("the pipeline of hart {} is deadlocked at {}", hart, run_.place(run_.soc.core(hart).tile.pc()));
}

std::string Diagnosis::floating_point(unsigned hart) const {
  const Trap& trap = *run_.harts[hart].first_fpu_trap();
  return fmt::format(
      "hart {} met the floating-point instruction {:#x} at {}, and the cores have no FPU; build the program and its "
      "libraries with {}",
      hart, trap.tval, run_.place(trap.pc), compiler_command(Processor::kCore));
}

std::string Diagnosis::activity() const {
  std::vector<std::string> words(VP_NUM_CORES, "off");
  for (const unsigned hart : run_.started_harts()) {
    const HartWatch& watch = run_.harts[hart];
    const Address pc = watch.instructions() != 0 ? watch.last_pc() : *run_.plan.starts[hart];
    words[hart] = run_.function(pc).value_or(fmt::format("{:#x}", pc)) + "()";
    if (watch.waiting()) words[hart] = is_halted(hart) ? "halted" : "wfi";
    if (sleeps_in_rom(run_, hart)) words[hart] = "ROM";
  }
  return fmt::to_string(fmt::join(words, ", "));
}

std::string Diagnosis::hart_state(unsigned hart) const {
  const HartWatch& watch = run_.harts[hart];
  if (const auto& loop = watch.traps().loop()) return "trapped, " + describe(loop->first);
  if (watch.instructions() == 0) return "has not yet committed an instruction, " + run_.place(*run_.plan.starts[hart]);
  constexpr Cycle kLongStall = 1000;
  std::string state = "running";
  if (run_.now() > watch.last_commit() + kLongStall) state = fmt::format("stalled since cycle {}", watch.last_commit());
  if (watch.waiting()) state = fmt::format("asleep in wfi since cycle {}", watch.last_commit());
  if (is_halted(hart)) {
    return fmt::format("halted since cycle {}, {}", *run_.halts[hart].halted_since(),
                       run_.place(run_.csr(hart, isa::csr::kMepc)));
  }
  state += ", " + run_.place(watch.last_pc());
  if (const std::optional<Trap>& trap = watch.traps().open_trap())
    state += "; has not returned from " + describe(*trap);
  if (const std::optional<std::uint64_t> value = watch.ignored_tohost()) {
    state += fmt::format("; stored {:#x} to tohost, but only (code << 1) | 1 ends a run", *value);
  }
  return state;
}

std::optional<std::string> Diagnosis::awaited_by_hart(unsigned hart) const {
  const HartWatch& watch = run_.harts[hart];
  const Tile& tile = run_.soc.core(hart).tile;
  if (is_halted(hart)) return "the PE to resume it";
  if (watch.waiting()) {
    const std::string names = interrupt_names(run_.csr(hart, isa::csr::kMie));
    if (names.empty()) return "an interrupt, and mie enables none";
    if (!tile.timer_interrupt_enabled()) return fmt::format("its {} interrupt", names);
    const Cycle alarm = run_.soc.clint.timer_due(hart);
    return fmt::format("its {} interrupt; the timer is {}", names,
                       alarm == kNever ? "not set" : fmt::format("due in cycle {}", alarm));
  }
  if (const std::optional<LinkWatch::Request> request = watch.link().open_request()) {
    return fmt::format("the response to its {} {:#x}, sent in cycle {}", request->write ? "write to" : "read of",
                       request->address, request->sent);
  }
  if (run_.simulation.deadlocked(hart) && buffered_stores(tile) != 0) return "its data cache to take a buffered store";
  return std::nullopt;
}

void Diagnosis::add_hart(unsigned hart, std::vector<std::string>& lines) const {
  if (sleeps_in_rom(run_, hart)) {
    lines.push_back(fmt::format("hart {}: asleep in the boot ROM", hart));
    lines.push_back("  waits for " + awaited_in_rom(run_, hart));
    return;
  }
  lines.push_back(fmt::format("hart {}: {}", hart, hart_state(hart)));
  if (const std::optional<std::string> awaited = awaited_by_hart(hart)) lines.push_back("  waits for " + *awaited);
  // The halt handler is always the same.
  const HartWatch& watch = run_.harts[hart];
  add_last_instructions(
      is_halted(hart) ? watch.commits_before_interrupt() : watch.commits(), isa::Isa::kRv64Imac,
      [this](Address pc) { return run_.code(pc); }, lines);
}

void Diagnosis::add_pe(std::vector<std::string>& lines) const {
  const PeStatus pe = run_.soc.apmu.pe_status();
  if (!run_.plan.firmware && pe.held) return;
  std::string state = pe.held ? "held" : "running";
  if (pe.wait == PeWait::kInterrupt) state = "asleep in wfi";
  if (pe.wait == PeWait::kHung) state = fmt::format("hung on its access to {:#x}", pe.hung_at);
  if (pe.wait == PeWait::kPending || pe.wait == PeWait::kOverflow) {
    state = fmt::format("waiting in {} for the counters {:#x}", pe.wait == PeWait::kPending ? "cnt.wfp" : "cnt.wfo",
                        pe.wait_mask);
  }
  lines.push_back(fmt::format("PE: {}, {}", state, run_.place_on_pe(pe.pc)));
  if (pe.wait == PeWait::kInterrupt) lines.emplace_back("  waits for an interrupt, and none reaches the PE");
  for (std::uint32_t left = pe.wait_mask; left != 0; left &= left - 1) {
    const unsigned counter = std::countr_zero(left);
    lines.push_back(
        fmt::format("  waits for counter {}, which is at {} and counts {}", counter,
                    run_.counter_register(counter, VP_COUNTER_VALUE) & VP_COUNTER_VALUE_MASK,
                    event_sel_text(run_.counter_register(counter, VP_COUNTER_EVENT_SEL), run_.soc.topology())));
  }
  add_last_instructions(
      run_.pe.commits(), isa::Isa::kRv32ImcCounters, [this](Address pc) { return run_.code_on_pe(pc); }, lines);
}

std::vector<std::string> Diagnosis::likely_causes(bool is_fault) const {
  std::vector<std::string> causes;
  for (const unsigned hart : run_.started_harts()) {
    if (!run_.simulation.deadlocked(hart)) continue;
    causes.push_back(fmt::format(
        "hart {} has met a fault of upstream CVA6, which can deadlock when a load directly follows a faulting or "
        "misaligned access while older stores are buffered; avoid that access, or put a fence before it",
        hart));
  }
  if (const std::optional<std::string> jump = lost_after_rom(run_)) causes.push_back(*jump);
  if (is_fault || !causes.empty()) return causes;

  causes = forgotten_halts(run_);
  if (const std::optional<std::string> warm_up = unfinished_warm_up(run_)) causes.push_back(*warm_up);
  std::ranges::move(interrupt_storms(run_), std::back_inserter(causes));
  // Firmware may have done its work, and then holds up only a hart that waits.
  const std::vector<unsigned> harts = run_.started_harts();
  if (std::ranges::any_of(harts, [this](unsigned hart) { return run_.idles(hart) && !sleeps_in_rom(run_, hart); })) {
    if (const std::optional<std::string> wait = endless_wait(run_)) causes.push_back(*wait);
  }
  std::ranges::move(blocked_interrupts(run_), std::back_inserter(causes));
  // A program may leave harts in the ROM for good, so they explain only what nothing else does.
  const auto in_trouble = [this](unsigned hart) {
    return run_.harts[hart].traps().open_exception() || run_.interrupts[hart].storm(run_.now());
  };
  const std::optional<std::string> in_rom = left_in_rom(run_);
  if (in_rom && std::ranges::none_of(harts, in_trouble)) causes.push_back(*in_rom);
  return causes;
}

void Diagnosis::add_state(bool is_fault, std::vector<std::string>& lines) const {
  for (const unsigned hart : run_.started_harts()) add_hart(hart, lines);
  add_pe(lines);
  for (const std::string& cause : likely_causes(is_fault)) lines.push_back("likely cause: " + cause);
}

}  // namespace vp
