#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "analysis/check/observation.h"
#include "analysis/check/options.h"
#include "analysis/model/family.h"
#include "analysis/trace/read_trace.h"
#include "common/command_line.h"
#include "platform/cli/command.h"
#include "platform/experiment/validate/cone_inputs.h"

// The subcommands of `vp cone`, and the options and the reading of data that they share.

namespace vp::cone {

/// The names in the values of a repeated option, each of which may be a list with commas.
std::vector<std::string> names_in(const std::vector<std::string>& lists);

/// MODEL, -D and --feature.
struct ModelOptions {
  std::string model;
  std::vector<std::string> defines;
  /// Each may be a list with commas.
  std::vector<std::string> features;

  /// MODEL and -D. Call it before declaring other arguments by position.
  void declare(CommandLine& line);
  void declare_features(CommandLine& line);

  Family load() const;
  /// The member that --feature chose. Lint's warnings go to `err`.
  Model choose(const Family& family, std::ostream& err) const;
};

/// DATA..., --map, --by, and the options of the test, as they were typed.
struct DataOptions {
  std::vector<std::string> data;
  std::vector<std::string> map;
  std::optional<std::string> by;
  bool exact = false;
  bool no_windows = false;
  std::optional<std::string> level;
  std::optional<std::string> region;
  std::optional<std::string> in_flight;
  std::optional<std::string> tolerance;

  void declare(CommandLine& line);

  /// Leaves `observations` and `flows` to the caller. Throws InputError.
  CheckOptions check_options() const;
};

struct ObservedTrace {
  /// The file's path; with --by, followed by "[COLUMN=VALUE]".
  std::string source;
  TraceInfo info;
  Observation observation;
  /// False, with no samples, if only the counters of other lists were found.
  bool was_read = true;
};

/// A model's counters, in its order.
using CounterList = std::vector<std::string>;
/// One for each file, run of a results folder, or workload of --by.
using Traces = std::vector<ObservedTrace>;

/// How many share the error level.
std::size_t count_read(const Traces& traces);

/// The same observations for each list, as they are read for that list alone. Warnings go to `err`. Throws InputError.
std::vector<Traces> read_data(const DataOptions& options, const std::vector<CounterList>& lists, std::ostream& err);

// Each takes the arguments after its name, and may throw InputError.
ExitCode check_command(const Arguments& arguments, const Context& context);
ExitCode constraints_command(const Arguments& arguments, const Context& context);
ExitCode draw_command(const Arguments& arguments, const Context& context);
ExitCode explore_command(const Arguments& arguments, const Context& context);

}  // namespace vp::cone
