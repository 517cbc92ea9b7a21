#pragma once

#include <string>
#include <vector>

#include "platform/guest/image.h"
#include "platform/run/run_config.h"

namespace vp {

/// Writes the `regulator.*` keys and the cores' shares into firmware that declares them, and returns the names of those
/// that it does not. Throws InputError if the firmware could not work with them.
std::vector<std::string> set_regulator_parameters(Image& firmware, const RunConfig& config);

}  // namespace vp
