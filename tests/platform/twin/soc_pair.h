#pragma once

#include <map>
#include <string>

#include "models/core/replay_counts.h"
#include "platform/sim/run_plan.h"
#include "platform/sim/run_result.h"

namespace vp::test {

inline void operator+=(ReplayCounts& sum, const ReplayCounts& more) {
  sum = {sum.stepped + more.stepped,     sum.replayed + more.replayed, sum.checked + more.checked,
         sum.rollbacks + more.rollbacks, sum.flushes + more.flushes,   sum.compiled + more.compiled};
}

struct LockStep {
  /// Empty if there is none. Otherwise the first, with what led up to it.
  std::string difference;
  /// Of the first run, which is the reference.
  RunResult result;
  /// How often it took each exception and each interrupt, by mcause.
  std::map<std::uint64_t, std::size_t> traps{};
  /// Its commits of F and D.
  std::size_t floats = 0;
  /// Of the second run, over all cores.
  ReplayCounts replay{};
};

enum class Compared {
  /// Every commit, store, trap, sleep, bus phase and EVU packet of each core, with its cycle.
  kCycles,
  /// The same without commits and stores, whose observer would keep a fast core from running ahead. In their place: the
  /// last commits and stores before each trap and sleep, and at each stop of the clock those and the counters.
  kCyclesUnwatched,
  /// Only the commits, stores and traps, whenever they happen.
  kResults,
};

/// Runs `plan` on one SoC and then on the other. `evu_codes` are put into the EVUs' slots unless they are 0, one to a
/// byte.
LockStep compare_socs(RunPlan plan, const SocConfig& expected, const SocConfig& found, Compared compared,
                      std::uint32_t evu_codes = 0);

SocConfig with_tiles(SocConfig soc, Fidelity fidelity);

/// Compares the cycles of RTL tiles and fast ones.
LockStep run_in_lock_step(const RunPlan& plan, std::uint32_t evu_codes = 0);
LockStep run_in_lock_step(const RunConfig& config, std::uint32_t evu_codes = 0);

}  // namespace vp::test
