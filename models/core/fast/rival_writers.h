#pragma once

#include "models/core/fast/cycle_state.h"

namespace vp::cva6 {

/// For each register, where the next instruction to issue finds its value.
using Sources = std::array<Cell, isa::kRegisters>;

/// An instruction that traps in decode issues without waiting for its register, which may then have several writers in
/// the scoreboard. Until the flush, this sets `window` to what the scoreboard shows the next instruction to issue.
/// `oldest` is Window::committed at the start of the cycle.
Sources choose_among_writers(CycleState& cycle, Window& window, unsigned oldest);

}  // namespace vp::cva6
