#pragma once

#include <vector>

#include "common/stop_signals.h"
#include "platform/cli/command.h"
#include "platform/cli/run_options.h"
#include "platform/jobs/output_folder.h"
#include "platform/report/report.h"

namespace vp {

/// Simulates each run in a process of its own, and shows their consoles and progress meanwhile.
/// `prepared` is in the order of the runs. Throws Interrupted.
RunOutcomes simulate_runs(const std::vector<ResolvedRun>& runs, const std::vector<PreparedRun>& prepared,
                          const OutputFolder& folder, const RunOptions& options, const Context& context,
                          const StopSignals& signals);

}  // namespace vp
