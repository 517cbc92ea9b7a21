#pragma once

#include <string>
#include <vector>

#include "common/command_line.h"
#include "platform/scenario/experiment.h"

namespace vp {

void declare_debug_options(CommandLine& line, DebugConfig& debug);

/// Gives them to the runs that are `named`, or to all if none is. Throws InputError.
void apply_debug_options(const DebugConfig& debug, const std::vector<std::string>& named, bool both_fidelities,
                         Experiment& experiment);

}  // namespace vp
