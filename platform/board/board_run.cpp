#include "platform/board/board_run.h"

#include <fstream>

#include "platform/instruments/regulation/tokens.h"

namespace vp::board {

void add_regulation(BoardRun& run, const PollTable& polls, unsigned cores) {
  const Description& description = run.description;
  for (unsigned core = 0; core < cores; ++core) {
    run.result.cores[core].regulation =
        polls.regulation(core, description.regulator, description.budgets[core], run.result);
  }
}

void add_periods(BoardRun& run, const std::filesystem::path& folder, unsigned cores) {
  RunResult& result = run.result;
  std::ifstream log(folder / "regulator.csv");
  const auto periods = sort_periods(log, result.measured_from, result.measured_from + result.measured_cycles);
  for (unsigned core = 0; core < cores; ++core) result.cores[core].periods = periods[core];
}

void add_bandwidth(BoardRun& run) {
  const RegulatorConfig& regulator = run.description.regulator;
  const double peak_tokens = peak_token_rate(regulator) * static_cast<double>(run.result.measured_cycles);
  for (CoreResult& core : run.result.cores) {
    core.bandwidth_percent = peak_tokens > 0 ? 100 * tokens_spent(regulator, core.measured) / peak_tokens : 0;
  }
}

CoreTally tally_of(const std::array<std::uint64_t, VP_NUM_COSTS>& requests) {
  return {.llc_reads = requests[VP_LLC_READS],
          .llc_writes = requests[VP_LLC_WRITES],
          .mem_reads = requests[VP_MEM_READS],
          .mem_writes = requests[VP_MEM_WRITES]};
}

}  // namespace vp::board
