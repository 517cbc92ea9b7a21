#pragma once

#include <cstdint>
#include <vector>

#include "models/monitor/config.h"
#include "tests/support/rng.h"

// Programs that fill an ISPM, as halfwords. Each makes sense from any boot address.

namespace vp::test {

/// Any instruction, legal or not, with a handler that goes on after each trap.
std::vector<std::uint16_t> random_instructions(Rng& rng, const ApmuConfig& config);

/// Loops that wait for a time or a counter, of which some can be skipped and some only look so.
std::vector<std::uint16_t> random_loops(Rng& rng, const ApmuConfig& config);

/// One long loop, mostly of what the twin replays: arithmetic, the DSPM, calls, and readings of counters.
std::vector<std::uint16_t> random_polls(Rng& rng, const ApmuConfig& config);

}  // namespace vp::test
