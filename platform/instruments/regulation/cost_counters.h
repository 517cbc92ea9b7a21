#pragma once

#include "platform/guest/compiler.h"
#include "platform/sim/run_config.h"

namespace vp {

/// Whether a built-in regulator has a row for the DMA engine, after those of the cores.
bool regulates_dma(const RunConfig& config);

/// Where the board's counters do not suffice, allots them to the built-in regulator of a firmware's build. Throws
/// InputError if they are too few.
void allot_cost_counters(const RunConfig& config, CompileJob& job);

}  // namespace vp
