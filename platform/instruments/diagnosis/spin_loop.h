#pragma once

#include "models/bus/recent_instructions.h"

namespace vp {

/// A hart's last instructions are a loop that stores nothing and carries no value from one round to the next, so that
/// only something from outside can end it.
bool is_spin_loop(const RecentInstructions& commits);

}  // namespace vp
