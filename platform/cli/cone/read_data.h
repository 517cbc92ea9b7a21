#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "analysis/check/observation.h"
#include "analysis/trace/read_trace.h"
#include "platform/cli/cone/data_options.h"

namespace vp::cone {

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

}  // namespace vp::cone
