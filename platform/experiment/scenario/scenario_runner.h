#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platform/experiment/progress.h"
#include "platform/experiment/run_store.h"
#include "platform/report/report.h"

namespace vp {

/// A scenario as the command line asks for it.
struct ScenarioRequest {
  Experiment experiment;
  /// For --fidelity both: the same on the twins.
  std::optional<Experiment> fast{};
  std::filesystem::path out{};
  /// The command line that gives the same results.
  std::string command{};
  std::size_t jobs = 1;
};

/// Builds the programs, and prints the notices. `runs` begins with the experiment's.
std::vector<PreparedRun> prepare_experiment(const Experiment& experiment, const std::vector<ResolvedRun>& runs,
                                            const Simulator& simulator, const Terminal& terminal);

/// Prepares all runs, simulates those that `out` does not hold already, and publishes the results there. Throws
/// InputError and Interrupted.
Report run_scenario(const ScenarioRequest& request, const Simulator& simulator, const RunStore& store,
                    const Terminal& terminal);

/// The twins of --fidelity both included.
std::vector<RunReport> simulated_runs(const Report& report);
/// For standard error: warnings, runs that did not finish, failed expectations and refuted models.
void print_problems(const Report& report, std::ostream& err);

}  // namespace vp
