#include "platform/instruments/diagnosis/hangs.h"

#include <fmt/core.h>

#include <algorithm>

namespace vp {
namespace {

/// The cycle until which a hart is known to be busy, or to be waiting for something that will come.
Cycle alive_until(const RunState& run, unsigned hart) {
  Cycle until = run.harts[hart].last_commit();
  const Cycle alarm = run.soc.clint.timer_due(hart);
  if (run.soc.core(hart).tile.timer_interrupt_enabled() && alarm != kNever) until = std::max(until, alarm);
  return std::max(until, run.regulation.expected_until(hart));
}

}  // namespace

bool halted_for_good(const RunState& run, unsigned core) {
  return run.plan.firmware && run.halted_for(core) >= run.plan.config.idle_cycles && run.resume_overdue(core);
}

bool ends_when_halted(const RunState& run, unsigned core) {
  return run.plan.config.bare_harts == 0 && core == run.plan.config.victim();
}

std::optional<std::string> find_hang(const RunState& run) {
  const Cycle patience = run.plan.config.idle_cycles;
  const std::vector<unsigned> harts = run.started_harts();
  const auto is_inert = [&run](unsigned hart) {
    const HartWatch& watch = run.harts[hart];
    return watch.traps().parked() || (watch.waiting() && alive_until(run, hart) == watch.last_commit());
  };
  for (const unsigned hart : harts) {
    if (run.harts[hart].traps().parked() && std::ranges::all_of(harts, is_inert)) return Diagnosis(run).trap_loop(hart);
    if (run.simulation.deadlocked(hart)) return Diagnosis(run).deadlock(hart);
    if (halted_for_good(run, hart) && ends_when_halted(run, hart)) {
      return fmt::format(
          "core {}, which is measured, has been halted for {} cycles; raise idle_cycles if that is meant to be", hart,
          patience);
    }
  }
  const bool asleep =
      std::ranges::all_of(run.harts, [](const HartWatch& hart) { return hart.waiting() || hart.instructions() == 0; });
  // A deadlocked twin leaves the clock idle too. It is found in the same cycle as the RTL's deadlock, which does not.
  if (asleep && run.soc.clock.idle()) return "all harts are asleep, and nothing can wake them";
  const auto is_alive = [&](unsigned hart) {
    return run.now() - std::min(run.now(), alive_until(run, hart)) < patience;
  };
  if (std::ranges::any_of(harts, is_alive)) return std::nullopt;
  if (run.soc.clock.idle()) return "a hart is stalled, and nothing in the SoC can move any more";
  return fmt::format("{} for {} cycles; raise idle_cycles if that is meant to be",
                     asleep ? "all harts have been asleep" : "no hart has made progress", patience);
}

}  // namespace vp
