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
  /// The file's path.
  std::string source;
  TraceInfo info;
  Observation observation;
};

/// DATA..., --map, and the options of the test, as they were typed.
struct DataOptions {
  std::vector<std::string> data;
  std::vector<std::string> map;
  bool exact = false;
  bool no_windows = false;
  std::optional<std::string> level;
  std::optional<std::string> region;
  std::optional<std::string> in_flight;
  std::optional<std::string> tolerance;

  void declare(CommandLine& line);

  /// Leaves `observations` and `flows` to the caller. Throws InputError.
  CheckOptions check_options() const;

  /// One for each file, and for each run of a results folder. Warnings go to `err`. Throws InputError.
  std::vector<ObservedTrace> read(const std::vector<std::string>& counters, std::ostream& err) const;
};

}  // namespace vp::cone
