#include "platform/instruments/diagnosis/diagnosis.h"

#include <fmt/format.h>

#include <bit>

#include "models/isa/csr_numbers.h"
#include "models/isa/disassemble.h"
#include "platform/counters/counter_text.h"

namespace vp {
namespace {

bool is_halted(const RunState& run, unsigned hart) { return run.plan.firmware && run.halts[hart].halted_since(); }

template <typename Code>
void add_last_instructions(const RecentInstructions& commits, isa::Isa isa, const Code& code,
                           std::vector<std::string>& lines) {
  for (const auto& [pc, cycle, instruction] : commits.oldest_first()) {
    lines.push_back(fmt::format("    {:#x}  {:<26} {}", pc, isa::disassemble(instruction, pc, isa), code(pc)));
  }
}

std::string function_at(const RunState& run, Address pc) {
  for (const Image& image : run.plan.images) {
    if (const std::optional<std::string> label = image.locate(pc)) return label->substr(0, label->rfind("+0x"));
  }
  return fmt::format("{:#x}", pc);
}

std::string hart_state(const RunState& run, unsigned hart) {
  const HartWatch& watch = run.harts[hart];
  if (const auto& loop = watch.traps().loop()) return "trapped, " + run.describe(loop->first);
  // A hart may have been restored asleep.
  if (watch.instructions() == 0 && !watch.waiting())
    return "has not yet committed an instruction, " + run.place(*run.plan.starts[hart]);
  constexpr Cycle kLongStall = 1000;
  std::string state = "running";
  if (run.now() > watch.last_commit() + kLongStall) state = fmt::format("stalled since cycle {}", watch.last_commit());
  if (watch.waiting()) state = fmt::format("asleep in wfi since cycle {}", watch.last_commit());
  if (is_halted(run, hart)) {
    return fmt::format("halted since cycle {}, {}", *run.halts[hart].halted_since(),
                       run.place(run.csr(hart, run.plan.driver_code ? isa::csr::kSepc : isa::csr::kMepc)));
  }
  state += ", " + run.place(watch.instructions() != 0 ? watch.last_pc() : run.soc.core(hart).tile.pc());
  if (const std::optional<Trap>& trap = watch.traps().open_trap())
    state += "; has not returned from " + run.describe(*trap);
  if (const std::optional<std::uint64_t> word = watch.ignored_tohost())
    state += fmt::format("; stored {:#x} to tohost, but only (code << 1) | 1 ends a run", *word);
  return state;
}

std::optional<std::string> awaited_by_hart(const RunState& run, unsigned hart) {
  const HartWatch& watch = run.harts[hart];
  const Tile& tile = run.soc.core(hart).tile;
  if (is_halted(run, hart)) return "the PE to resume it";
  if (watch.waiting()) {
    const std::string names = interrupt_names(run.csr(hart, isa::csr::kMie));
    if (names.empty()) return "an interrupt, and mie enables none";
    if (!tile.timer_interrupt_enabled()) return fmt::format("its {} interrupt", names);
    const Cycle alarm = run.soc.clint.timer_due(hart);
    return fmt::format("its {} interrupt; the timer is {}", names,
                       alarm == kNever ? "not set" : fmt::format("due in cycle {}", alarm));
  }
  if (const std::optional<LinkWatch::Request> request = watch.link().open_request(run.soc.clock.elapsed())) {
    return fmt::format("the response to its {} {:#x}, sent in cycle {}", request->write ? "write to" : "read of",
                       request->address, request->sent);
  }
  if (run.simulation.deadlocked(hart) && tile.stores_committed() != tile.stores_performed())
    return "its data cache to take a buffered store";
  return std::nullopt;
}

void add_hart(const RunState& run, unsigned hart, std::vector<std::string>& lines) {
  if (sleeps_in_rom(run, hart)) {
    lines.push_back(fmt::format("hart {}: asleep in the boot ROM", hart));
    lines.push_back("  waits for " + awaited_in_rom(run, hart));
    return;
  }
  lines.push_back(fmt::format("hart {}: {}", hart, hart_state(run, hart)));
  if (const std::optional<std::string> awaited = awaited_by_hart(run, hart)) lines.push_back("  waits for " + *awaited);
  // The halt handler is always the same.
  const HartWatch& watch = run.harts[hart];
  add_last_instructions(
      is_halted(run, hart) ? watch.commits_before_interrupt() : watch.commits(), isa::Isa::kRv64Gc,
      [&run](Address pc) { return run.code(pc); }, lines);
}

void add_pe(const RunState& run, std::vector<std::string>& lines) {
  const PeStatus pe = run.soc.apmu.pe_status();
  if (!run.plan.firmware && pe.held) return;
  std::string state = pe.held ? "held" : "running";
  if (pe.wait == PeWait::kInterrupt) state = "asleep in wfi";
  if (pe.wait == PeWait::kHung) state = fmt::format("hung on its access to {:#x}", pe.hung_at);
  if (pe.wait == PeWait::kPending || pe.wait == PeWait::kOverflow) {
    state = fmt::format("waiting in {} for the counters {:#x}", pe.wait == PeWait::kPending ? "cnt.wfp" : "cnt.wfo",
                        pe.wait_mask);
  }
  lines.push_back(fmt::format("PE: {}, {}", state, run.place_on_pe(pe.pc)));
  if (pe.wait == PeWait::kInterrupt) lines.emplace_back("  waits for an interrupt, and none reaches the PE");
  for (std::uint32_t left = pe.wait_mask; left != 0; left &= left - 1) {
    const unsigned counter = std::countr_zero(left);
    lines.push_back(
        fmt::format("  waits for counter {}, which is at {} and counts {}", counter,
                    run.counter_register(counter, VP_COUNTER_VALUE) & VP_COUNTER_VALUE_MASK,
                    event_sel_text(run.counter_register(counter, VP_COUNTER_EVENT_SEL), run.soc.topology())));
  }
  add_last_instructions(
      run.pe.commits(), isa::Isa::kRv32ImcCounters, [&run](Address pc) { return run.code_on_pe(pc); }, lines);
}

std::vector<std::string> likely_causes(const RunState& run, bool is_fault) {
  std::vector<std::string> causes;
  for (const unsigned hart : run.started_harts()) {
    if (!run.simulation.deadlocked(hart)) continue;
    causes.push_back(fmt::format(
        "hart {} is awake and waits for no bus, yet commits nothing; that is a fault of the core, not of the program",
        hart));
  }
  if (const std::optional<std::string> jump = lost_after_rom(run)) causes.push_back(*jump);
  if (is_fault || !causes.empty()) return causes;

  causes = forgotten_halts(run);
  if (const std::optional<std::string> warm_up = unfinished_warm_up(run)) causes.push_back(*warm_up);
  std::ranges::move(interrupt_storms(run), std::back_inserter(causes));
  // Firmware may have done its work, and then holds up only a hart that waits.
  const std::vector<unsigned> harts = run.started_harts();
  if (std::ranges::any_of(harts, [&run](unsigned hart) { return run.idles(hart) && !sleeps_in_rom(run, hart); })) {
    if (const std::optional<std::string> wait = endless_wait(run)) causes.push_back(*wait);
  }
  std::ranges::move(blocked_interrupts(run), std::back_inserter(causes));
  // A program may leave harts in the ROM for good, so they explain only what nothing else does.
  const auto in_trouble = [&run](unsigned hart) {
    return run.harts[hart].traps().open_exception() || run.interrupts[hart].storm(run.now());
  };
  const std::optional<std::string> in_rom = left_in_rom(run);
  if (in_rom && std::ranges::none_of(harts, in_trouble)) causes.push_back(*in_rom);
  return causes;
}

}  // namespace

std::string floating_point_warning(const RunState& run, unsigned hart) {
  const Trap& trap = *run.harts[hart].fpu_trap();
  return fmt::format(
      "hart {} trapped at the floating-point instruction {:#x} at {}: the FPU is off, or the rounding mode is invalid; "
      "start-up code turns it on with `li t0, 0x2000; csrs mstatus, t0`",
      hart, trap.tval, run.place(trap.pc));
}

std::string activity_of(const RunState& run) {
  std::vector<std::string> words(run.soc.cores(), "off");
  for (const unsigned hart : run.started_harts()) {
    const HartWatch& watch = run.harts[hart];
    const Address pc = watch.instructions() != 0 ? watch.last_pc() : *run.plan.starts[hart];
    words[hart] = function_at(run, pc) + "()";
    if (watch.waiting()) words[hart] = is_halted(run, hart) ? "halted" : "wfi";
    if (sleeps_in_rom(run, hart)) words[hart] = "ROM";
  }
  return fmt::to_string(fmt::join(words, ", "));
}

void add_state(const RunState& run, bool is_fault, std::vector<std::string>& lines) {
  for (const unsigned hart : run.started_harts()) add_hart(run, hart, lines);
  add_pe(run, lines);
  for (const std::string& cause : likely_causes(run, is_fault)) lines.push_back("likely cause: " + cause);
}

}  // namespace vp
