#pragma once

namespace vp::bench {

/// Prints the time and the memory of a run that is ten times as long as another, and returns whether they meet their
/// targets.
bool measure_long_run();

}  // namespace vp::bench
