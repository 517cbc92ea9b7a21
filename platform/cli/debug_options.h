#pragma once

#include <cstdint>
#include <string_view>

#include "platform/cli/run_options.h"

namespace vp {

/// Reads FROM:TO, of which either may be left out. Both throw InputError.
CycleWindow parse_window(std::string_view option, std::string_view text);
std::uint16_t parse_port(std::string_view option, std::string_view text);

/// Gives the debugging options to the runs that --run names, or else to all. Throws InputError.
void apply_debug_options(const RunOptions& options, Experiment& experiment);

}  // namespace vp
