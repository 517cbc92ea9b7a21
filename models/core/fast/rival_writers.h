#pragma once

#include "models/core/fast/window.h"

namespace vp::cva6 {

/// An instruction that traps in decode issues without waiting for its register, which may then have several writers in
/// the scoreboard. Until the flush, this sets `registers` to what the scoreboard shows the next instruction to issue.
/// `oldest` is Window::committed at the start of the cycle, and `entry_zero` any count that has the first entry.
void choose_among_writers(const Window& window, unsigned oldest, unsigned entry_zero, Cycle now, Registers& registers);

}  // namespace vp::cva6
