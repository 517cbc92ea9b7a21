#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "firmware/sdk/include/vp/dma_regs.h"
#include "platform/guest/compiler.h"
#include "platform/guest/trap_text.h"
#include "platform/instruments/diagnosis/diagnosis.h"

namespace vp {
namespace {

constexpr Address kResetTrapVector = VP_ROM_BASE + 0x40;

std::string trap_loop(const RunState& run, unsigned hart) {
  const TrapWatch& traps = run.harts[hart].traps();
  const Trap cause = traps.loop() ? traps.loop()->first : *traps.open_exception();
  const std::string advice = time_csr_advice(cause.cause, cause.tval);
  if (!traps.loop()) return fmt::format("hart {} spins in the handler of: {}{}", hart, run.describe(cause), advice);
  const auto& [first, latest] = *traps.loop();
  std::string sequel;
  if (latest.pc == kResetTrapVector || run.code(latest.pc).starts_with("unhandled_trap")) {
    sequel = ", and the program has set no handler in mtvec";
  } else if (latest.pc != first.pc || latest.cause != first.cause) {
    sequel = ", and after it nothing but traps, lastly " + run.describe(latest);
  }
  return fmt::format("hart {} is in a trap loop: {}{}{}", hart, run.describe(first), sequel, advice);
}

std::string unmapped(const RunState& run, const UnmappedAccess& access) {
  const std::string what =
      fmt::format("{} the unmapped address {:#x}", access.write ? "stored to" : "loaded from", access.address);
  const std::string& manager = run.soc.topology().manager(access.source).name;
  if (manager == Topology::kPe)
    return fmt::format("the PE {} at {}", what, run.place_on_pe(run.soc.apmu.pe_status().pc));
  if (access.source >= run.soc.cores()) return fmt::format("the bus master '{}' {}", manager, what);
  // A load or an atomic waits at the head of the pipeline, while a store has long committed.
  const auto store = access.write ? run.harts[access.source].recent_store(access.address) : std::nullopt;
  return fmt::format("hart {} {} at {}", access.source, what,
                     run.place(store ? store->pc : run.soc.core(access.source).tile.pc()));
}

std::optional<std::string> stack_overflow(const RunState& run) {
  for (unsigned hart = 0; hart < run.soc.cores(); ++hart) {
    const StackWatch& stack = run.harts[hart].stack();
    if (!stack.overflow()) continue;
    constexpr unsigned kMebibyteShift = 20;
    const Address needed = stack.overflow()->needed_bytes;
    const std::string advice =
        needed >= kProgramBytes - stack.bytes()
            ? "no stack can be that large, so check the sizes of its arrays, and switch stacks with mv"
            : fmt::format("unless a recursion has no end, add -Wl,--defsym=VP_STACK_BYTES={}M to core{}.flags",
                          (needed >> kMebibyteShift) + 1, run.plan.config.bare_harts != 0 ? 0 : hart);
    return fmt::format("the stack of hart {} overflowed at {}: it needs {} bytes or more, and has {}; {}", hart,
                       run.place(stack.overflow()->pc), with_commas(needed), with_commas(stack.bytes()), advice);
  }
  return std::nullopt;
}

bool dma_will_interrupt(const RunState& run) {
  if (!run.soc.topology().has_port("dma")) return false;
  return (run.soc.peek32(VP_DMA_BASE + VP_DMA_STATUS) & VP_DMA_BUSY) != 0 &&
         (run.soc.peek32(VP_DMA_BASE + VP_DMA_CONTROL) & (VP_DMA_INTERRUPTS | VP_DMA_REPEATS)) == VP_DMA_INTERRUPTS;
}

/// 0 if none will come.
Cycle timer_interrupt_at(const RunState& run, unsigned hart) {
  const Cycle alarm = run.soc.clint.timer_due(hart);
  return run.soc.core(hart).tile.timer_interrupt_enabled() && alarm != kNever ? alarm : 0;
}

/// The cycle until which a hart is known to be busy, or to be waiting for something that will come.
Cycle alive_until(const RunState& run, unsigned hart) {
  Cycle until = dma_will_interrupt(run) ? run.now() : run.harts[hart].last_commit();
  until = std::max(until, timer_interrupt_at(run, hart));
  if (run.console != nullptr) until = std::max(until, run.console->awaited_until());
  return std::max(until, run.regulation.expected_until(hart));
}

std::optional<std::string> find_hang(const RunState& run) {
  const Cycle patience = run.plan.config.idle_cycles;
  const std::vector<unsigned> harts = run.started_harts();
  const auto is_inert = [&run](unsigned hart) {
    const HartWatch& watch = run.harts[hart];
    // An interrupt is taken some cycles after it is raised.
    constexpr Cycle kMargin = 256;
    if (watch.parked()) return timer_interrupt_at(run, hart) + kMargin <= run.now();
    return watch.waiting() && alive_until(run, hart) == watch.last_commit();
  };
  for (const unsigned hart : harts) {
    if (run.harts[hart].parked() && std::ranges::all_of(harts, is_inert)) return trap_loop(run, hart);
    if (run.simulation.deadlocked(hart))
      return fmt::format("the pipeline of hart {} is deadlocked at {}", hart, run.place(run.soc.core(hart).tile.pc()));
    if (halted_for_good(run, hart) && ends_when_halted(run, hart)) {
      return fmt::format(
          "core {}, which is measured, has been halted for {} cycles; raise idle_cycles if that is meant to be", hart,
          patience);
    }
  }
  const bool asleep =
      std::ranges::all_of(run.harts, [](const HartWatch& hart) { return hart.waiting() || hart.instructions() == 0; });
  // A deadlocked twin leaves the clock idle too. It is found in the same cycle as the RTL's deadlock, which does not.
  const bool awaits_input = run.console != nullptr && run.console->awaited_until() == run.now();
  if (asleep && run.soc.clock.idle() && !awaits_input) return "all harts are asleep, and nothing can wake them";
  const auto is_alive = [&](unsigned hart) {
    return run.now() - std::min(run.now(), alive_until(run, hart)) < patience;
  };
  if (std::ranges::any_of(harts, is_alive)) return std::nullopt;
  if (run.soc.clock.idle()) return "a hart is stalled, and nothing in the SoC can move any more";
  return fmt::format("{} for {} cycles; raise idle_cycles if that is meant to be",
                     asleep ? "all harts have been asleep" : "no hart has made progress", patience);
}

}  // namespace

bool halted_for_good(const RunState& run, unsigned core) {
  return run.plan.firmware && run.halted_for(core) >= run.plan.config.idle_cycles && run.resume_overdue(core);
}

bool ends_when_halted(const RunState& run, unsigned core) {
  return run.plan.has_halt_handler() && core == run.plan.config.victim();
}

std::optional<Ending> find_ending(const RunState& run) {
  if (const auto overflow = stack_overflow(run)) return Ending{RunStatus::kHung, *overflow};
  if (run.simulation.unmapped) return Ending{RunStatus::kHung, unmapped(run, *run.simulation.unmapped)};
  for (unsigned hart = 0; hart < run.soc.cores(); ++hart) {
    if (run.harts[hart].traps().loop()) return Ending{RunStatus::kHung, trap_loop(run, hart)};
  }
  if (const auto hang = find_hang(run)) return Ending{RunStatus::kHung, *hang, /*is_fault=*/false};
  return std::nullopt;
}

}  // namespace vp
