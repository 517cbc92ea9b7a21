#include "platform/board/board_run.h"

namespace vp::board {

void add_regulation(BoardRun& run, const PollTable& polls, unsigned cores,
                    std::optional<std::uint64_t> missed_periods) {
  const Description& description = run.description;
  for (unsigned core = 0; core < cores; ++core) {
    Regulation regulation = polls.regulation(core, description.regulator, description.budgets[core], run.result);
    regulation.missed_periods = missed_periods;
    run.result.stats.set(core_path(core, "regulation"), regulation);
  }
}

CoreTally tally_of(const std::array<std::uint64_t, VP_NUM_COSTS>& requests) {
  return {.llc_reads = requests[VP_LLC_READS],
          .llc_writes = requests[VP_LLC_WRITES],
          .mem_reads = requests[VP_MEM_READS],
          .mem_writes = requests[VP_MEM_WRITES]};
}

}  // namespace vp::board
