#pragma once

#include "models/core/core_state.h"

class Vvp_tile;

// A Verilated core's state, between two edges. It is reached through Verilator's own variables, since DPI or public
// signals would slow down every cycle. Of a flip-flop, that is its input: what the next edge will store.

namespace vp {

/// The scoreboard has an instruction.
bool has_instruction(const Vvp_tile& rtl);
/// Whether the next cycle is one of a `wfi`, in which nothing commits.
bool will_wait(const Vvp_tile& rtl);
void make_wait(Vvp_tile& rtl);

/// All but `waiting`, of a core that has not committed lately. The last `slept` edges were left out.
CoreState read_core_state(const Vvp_tile& rtl, Cycle slept);
/// All but `pc`, before the first edge after reset.
void write_core_state(Vvp_tile& rtl, const CoreState& state);

}  // namespace vp
