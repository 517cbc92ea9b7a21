#pragma once

#include <cstdint>

#include "platform/sim/run_plan.h"

namespace vp::test {

enum class StreamKind {
  /// Up to four harts, with interrupts, counters, and stale caches and TLBs.
  kTimed,
  /// One hart, whose results depend on no timing and on the size of no cache.
  kTimeless,
};

/// A random program on a memory system with random timings. It is a row of episodes: machine mode draws a privilege
/// mode, translation, protection, delegation and caches, and runs random instructions under them. Only
/// code that runs again is replayed, so the row can have several `rounds`.
RunPlan random_stream(unsigned seed, StreamKind kind, unsigned rounds = 1);

}  // namespace vp::test
