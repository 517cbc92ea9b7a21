#pragma once

#include <cstdint>

#include "platform/sim/run_config.h"

namespace vp {

/// regulator.period in cycles of the PE. Throws InputError unless that is a whole number: a rounded period would skew
/// every budget.
std::uint32_t pe_period(const RunConfig& config);

}  // namespace vp
