#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "analysis/check/observation.h"
#include "analysis/trace/read_trace.h"
#include "platform/cone/data_options.h"

namespace vp::cone {

struct ObservedTrace {
  /// The file's path; with --by, followed by "[COLUMN=VALUE]".
  std::string source;
  TraceInfo info;
  Observation observation;
};

/// A model's counters, in its order.
using CounterList = std::vector<std::string>;
/// One for each file, run of a results folder, or workload of --by.
using Traces = std::vector<ObservedTrace>;

/// The same observations for each list, as they are read for that list alone. In a file that holds only the counters
/// of other lists, its own are unmeasured. Warnings go to `err`. Throws InputError.
std::vector<Traces> read_data(const DataOptions& options, const std::vector<CounterList>& lists, std::ostream& err);

}  // namespace vp::cone
