#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/cycle.h"
#include "platform/firmware/firmware_result.h"
#include "platform/instruments/profile/profile_result.h"
#include "platform/instruments/regulation/regulation_result.h"
#include "platform/sim/periods.h"
#include "platform/soc/latency_parts.h"
#include "platform/soc/link_result.h"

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
  /// They add up to the mean.
  LatencyParts<double> read_latency_parts{};
};

/// How many reads took how long, in bins from latency 0.
struct ReadLatencies {
  Cycle bin_cycles = 1;
  std::vector<std::uint64_t> reads;
};

struct CoreResult {
  CoreTally whole_run;
  CoreTally measured;
  /// The weighted tally of the measured region, in percent of the peak rate: comparable with the core's share.
  double bandwidth_percent = 0;
  std::optional<Regulation> regulation;
  /// Under a regulator: the polling periods of the measured region.
  std::optional<Periods> periods{};
  /// Of the measured region. Only series.json has them.
  ReadLatencies read_latencies{};
};

struct RunResult {
  RunStatus status = RunStatus::kFinished;
  /// What the guest stored to tohost, shifted down; 0 if it never did.
  std::uint64_t exit_code = 0;
  Cycle cycles = 0;
  /// The region that the workload marked, or else the whole run.
  Cycle measured_cycles = 0;
  /// Where that begins. Only series.json has it.
  Cycle measured_from = 0;
  /// The time of the simulation itself.
  double host_seconds = 0;
  /// It was not simulated again: nothing that decides it had changed since the last time.
  bool reused = false;
  std::array<CoreResult, VP_NUM_CORES> cores;
  std::optional<FirmwareResult> firmware;
  FirmwareMetrics metrics;
  std::optional<ProfileResult> profile;
  FunctionResults functions;
  LinkResult link;
  /// Unless the run finished: one line that says what happened, then lines of detail such as each hart's PC.
  std::vector<std::string> diagnosis;
  /// What makes a figure doubtful, although the run went on.
  std::vector<std::string> warnings;
};

// One list of fields for each type serves both for writing results.json and for reading a result back.

template <typename Visit>
void visit_fields(CoreTally& tally, const Visit& visit) {
  visit("instructions", tally.instructions);
  visit("halted_cycles", tally.halted_cycles);
  visit("llc_reads", tally.llc_reads);
  visit("llc_writes", tally.llc_writes);
  visit("mem_reads", tally.mem_reads);
  visit("mem_writes", tally.mem_writes);
  visit("mean_read_latency", tally.mean_read_latency);
  visit("worst_read_latency", tally.worst_read_latency);
  visit("read_latency_parts", tally.read_latency_parts);
}

template <typename Visit>
void visit_fields(CoreResult& core, const Visit& visit) {
  visit_fields(core.whole_run, visit);
  visit("measured", core.measured);
  visit("bandwidth_percent", core.bandwidth_percent);
  visit("regulation", core.regulation);
  visit("periods", core.periods);
}

template <typename Visit>
void visit_fields(RunResult& result, const Visit& visit) {
  visit("status", result.status);
  visit("exit_code", result.exit_code);
  visit("cycles", result.cycles);
  visit("measured_cycles", result.measured_cycles);
  visit("host_seconds", result.host_seconds);
  visit("reused", result.reused);
  visit("diagnosis", result.diagnosis);
  visit("warnings", result.warnings);
  visit("cores", result.cores);
  visit("firmware", result.firmware);
  visit("metrics", result.metrics);
  visit("profile", result.profile);
  visit("functions", result.functions);
  visit_fields(result.link, visit);
}

}  // namespace vp
