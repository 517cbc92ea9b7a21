// The cores of a scenario that are there to disturb the measured one, and the ways in which they fail to.

#include <fmt/format.h>

#include "platform/instruments/diagnosis/diagnosis.h"

namespace vp {

std::optional<std::string> unfinished_warm_up(const RunState& run) {
  const RunConfig& config = run.plan.config;
  std::vector<std::string> cores;
  bool held_back = false;
  for (const unsigned core : run.simulation.cores_warming_up()) {
    const Cycle halted = run.halts[core].halted_cycles(run.now());
    held_back |= halted != 0;
    cores.push_back(fmt::format("core {} is still warming up{}", core,
                                halted != 0 ? fmt::format(", halted {}% of the time", 100 * halted / run.now()) : ""));
  }
  if (cores.empty()) return std::nullopt;
  return fmt::format("the program of core {} has not begun, because {}; {}", config.victim(),
                     fmt::join(cores, ", and "),
                     held_back ? "give a stressor a larger share or fewer LLC ways to fill, or the run more cycles"
                               : "give a stressor fewer LLC ways to fill, or the run more cycles");
}

std::vector<std::string> parked_co_runners(const RunState& run, const RunResult& result) {
  const RunConfig& config = run.plan.config;
  std::vector<std::string> warnings;
  if (config.bare_harts != 0 || config.boots_linux()) return warnings;
  for (const unsigned core : run.started_harts()) {
    if (core == config.victim() || !run.idles(core) || run.simulation.is_in_stub(core)) continue;
    const HartWatch& watch = run.harts[core];
    const CoreTally& tally = result.cores[core].measured;
    const bool fell_silent = watch.link().last_phase() < result.measured_from + result.measured_cycles / 2;
    if (!fell_silent && tally.llc_reads + tally.llc_writes != 0) continue;
    warnings.push_back(fmt::format(
        "core {} only {} at {}, so it does not contend with core {}; start-up code that is written for one core parks "
        "every hart whose mhartid is not 0",
        core, watch.waiting() ? "sleeps" : "spins", run.place(watch.last_pc()), config.victim()));
  }
  return warnings;
}

}  // namespace vp
