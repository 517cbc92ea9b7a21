#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/cycle.h"
#include "platform/sim/stats.h"
#include "platform/soc/latency_parts.h"
#include "platform/soc/link_result.h"

// What a run gives. register.cpp says what each field means.

namespace vp {

enum class RunStatus { kFinished, kFailed, kHung, kLimit };
std::string_view to_string(RunStatus status);

/// The simulator's own counts for one core over some span, independent of the APMU.
struct CoreTally {
  std::uint64_t instructions = 0;
  Cycle halted_cycles = 0;
  std::uint64_t llc_reads = 0;
  std::uint64_t llc_writes = 0;
  std::uint64_t mem_reads = 0;
  std::uint64_t mem_writes = 0;
  double mean_read_latency = 0;
  Cycle worst_read_latency = 0;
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
  /// Of the measured region. Only series.json has them.
  ReadLatencies read_latencies{};
};

struct RunResult {
  RunStatus status = RunStatus::kFinished;
  std::uint64_t exit_code = 0;
  Cycle cycles = 0;
  Cycle measured_cycles = 0;
  /// Where the measured region begins. Only series.json has it.
  Cycle measured_from = 0;
  double host_seconds = 0;
  bool reused = false;
  /// Unless the run finished: one line that says what happened, then lines of detail such as each hart's PC.
  std::vector<std::string> diagnosis;
  std::vector<std::string> warnings;
  std::vector<CoreResult> cores = std::vector<CoreResult>(VP_BOARD_CORES);
  /// It commits no instructions, and is halted while it is paused.
  std::optional<CoreResult> dma;
  LinkResult link;
  Stats stats;

  /// Those whose traffic is tallied: the cores, and then the DMA engine if there is one.
  unsigned managers() const { return cores.size() + (dma ? 1 : 0); }
  const CoreResult& manager(unsigned index) const { return index < cores.size() ? cores[index] : dma.value(); }
  /// Of one of its figures.
  std::string path_of(unsigned index, const std::string& name) const {
    return index < cores.size() ? core_path(index, name) : "dma." + name;
  }
};

VP_JSON_FIELDS(LatencyParts<double>, ccu_wait, path, llc, dram)
/// As in results.json.
void to_json(Json& json, const RunResult& result);
void from_json(const Json& json, RunResult& result);

}  // namespace vp
