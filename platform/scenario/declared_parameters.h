#pragma once

#include <set>
#include <string>
#include <vector>

#include "platform/scenario/scenario.h"

namespace vp {

/// Throws InputError for a `params.*` setting whose name is not among those that the programs declare. If the command
/// line has dropped runs or replaced firmware, one from a file gets a notice instead.
std::vector<std::string> check_parameters(const std::vector<Setting>& settings, const std::set<std::string>& names,
                                          bool runs_changed);

}  // namespace vp
