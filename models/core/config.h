#pragma once

#include "models/bus/fidelity.h"

namespace vp {

/// The defaults are the board's, and the only sizes that the RTL has. All are powers of two.
struct TileConfig {
  Fidelity fidelity = Fidelity::kRtl;
  unsigned icache_bytes = 8 * 1024;
  /// 1 to 8, as for the data cache. A cache has at least two sets.
  unsigned icache_ways = 2;
  unsigned dcache_bytes = 16 * 1024;
  unsigned dcache_ways = 8;
  /// Of each TLB: 2 to 64.
  unsigned tlb_entries = 16;
};

}  // namespace vp
