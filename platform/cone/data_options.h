#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "analysis/check/observation.h"
#include "analysis/check/options.h"
#include "analysis/trace/read_trace.h"
#include "platform/cone/command_line.h"

namespace vp::cone {

struct ObservedTrace {
  /// The file's path; with --by, followed by "[COLUMN=VALUE]".
  std::string source;
  TraceInfo info;
  Observation observation;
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

  /// One for each file, run of a results folder, or workload of --by. Warnings go to `err`. Throws InputError.
  std::vector<ObservedTrace> read(const std::vector<std::string>& counters, std::ostream& err) const;
};

}  // namespace vp::cone
