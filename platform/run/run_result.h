#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/cycle.h"

namespace vp {

enum class RunStatus {
  kFinished,
  /// The guest's code was not 0, or its result differs from the host's.
  kFailed,
  /// A trap loop, an access to an unmapped address, or all harts asleep for good.
  kHung,
  kLimit,
};

/// The simulator's own counts for one core over some span, independent of the APMU.
struct CoreTally {
  std::uint64_t instructions = 0;
  /// Cycles asleep in the handler of an external interrupt, which is how a core is halted.
  Cycle halted_cycles = 0;
  /// Requests to DRAM addresses that left the core.
  std::uint64_t llc_reads = 0;
  std::uint64_t llc_writes = 0;
  /// Refills and evictions that the core caused.
  std::uint64_t mem_reads = 0;
  std::uint64_t mem_writes = 0;
  /// Of those llc_reads that were answered, from request to last beat. Both are 0 if there were none.
  double mean_read_latency = 0;
  Cycle worst_read_latency = 0;
};

/// One core under a regulator that keeps a log.
struct Regulation {
  /// Tokens per period.
  std::int64_t budget = 0;
  /// The weighted tally of the measured region over the budget for that time: 1 is the whole budget.
  double budget_used = 0;
  /// Over the whole run: the halts that took effect, the bucket's lowest level as a positive number of tokens (0 if it
  /// was never negative), and the longest time from the APMU raising a halt until the core slept.
  std::uint64_t halts = 0;
  std::int64_t deepest_debt = 0;
  Cycle worst_halt_delay = 0;
};

struct CoreResult {
  CoreTally whole_run;
  CoreTally measured;
  /// The weighted tally of the measured region, in percent of the peak rate: comparable with the core's share.
  double bandwidth_percent = 0;
  std::optional<Regulation> regulation;
};

struct RunResult {
  RunStatus status = RunStatus::kFinished;
  /// What the guest stored to tohost, shifted down; 0 if it never did.
  std::uint64_t exit_code = 0;
  Cycle cycles = 0;
  /// The region that the workload marked, or else the whole run.
  Cycle measured_cycles = 0;
  /// The time of the simulation itself.
  double host_seconds = 0;
  std::array<CoreResult, VP_NUM_CORES> cores;
  /// Unless the run finished: one line that says what happened, then lines of detail such as each hart's PC.
  std::vector<std::string> diagnosis;
  /// What makes a figure doubtful, although the run went on.
  std::vector<std::string> warnings;
};

}  // namespace vp
