#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/scenario/scenario.h"
#include "platform/sim/run_config.h"

namespace vp {

/// What the command line changes in a scenario, as the user typed it.
struct Overrides {
  /// KEY=VALUE or runs.NAME.KEY=VALUE.
  std::vector<std::string> assignments{};
  /// For the runs that have firmware, or for the run of --program: pe.firmware, and then pe.sources.
  std::vector<std::string> firmware{};
  /// These three are for every run.
  std::optional<std::string> max_cycles{};
  std::optional<std::string> sample_cycles{};
  std::optional<std::string> profile{};
  /// Empty for all. The baseline comes along.
  std::vector<std::string> selected_runs{};
  /// In place of all that the scenario says about any block's form.
  std::optional<Setting> fidelity{};
  /// False in a build without RTL: `fast` is then the default, and a request for `rtl` is an error.
  bool has_rtl = true;

  /// Published figures then no longer apply.
  bool changes_experiment() const { return !assignments.empty() || !firmware.empty(); }
};

struct ResolvedRun {
  std::string name;
  RunConfig config{};
  /// The command line gave the run other firmware than the scenario does.
  bool firmware_replaced = false;
  /// The same for the functions to profile.
  bool functions_replaced = false;
};

/// A scenario with the command line applied: all that is to be simulated and checked.
struct Experiment {
  Scenario scenario;
  /// The configuration before any run's own overrides.
  RunConfig base{};
  /// The selected runs, in the scenario's order.
  std::vector<ResolvedRun> runs{};
  std::vector<std::string> notices{};
  /// Each `params.*` setting, to check once the programs are built.
  std::vector<Setting> parameters{};

  /// "rtl" or "fast" if every block of every run has that form, and else "mixed".
  std::string_view fidelity() const;
  /// Null if the run was not selected.
  const ResolvedRun* find_run(std::string_view name) const;
};

/// Each of these wins over those before it: the default, the scenario's base, the run's table, --fidelity, --set KEY,
/// --set runs.NAME.KEY, and the options --pe, --max-cycles, --sample and --profile. Throws InputError.
Experiment resolve(Scenario scenario, const Overrides& overrides);

}  // namespace vp
