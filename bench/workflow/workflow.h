#pragma once

// Each prints its figures, and returns whether they meet the target.

namespace vp::bench {

/// From saving the firmware guide's policy.c until ./vp has printed the study's table.
bool measure_edit_loop();
/// The time and the memory of a run that is ten times as long as another.
bool measure_long_run();

}  // namespace vp::bench
