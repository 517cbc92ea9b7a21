#pragma once

#include <cstdint>

#include "models/bus/cycle.h"

namespace vp {

/// How the host got through a core's cycles, of which those asleep cost nothing. No result depends on it.
struct ReplayCounts {
  Cycle stepped = 0;
  /// With those that were rolled back.
  Cycle replayed = 0;
  /// Both replayed and stepped, and found to leave the same state.
  Cycle checked = 0;
  std::uint64_t rollbacks = 0;
  /// Of the graph.
  std::uint64_t flushes = 0;
  /// Operations that have become the host's code.
  std::uint64_t compiled = 0;
};

}  // namespace vp
