#pragma once

#include <cstddef>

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

/// How the host simulates the fast cores and the PE, which changes no cycle.
struct ReplayConfig {
  bool enabled = true;
  bool checked = false;
  /// For the recordings. A SoC shares it among its cores.
  std::size_t bytes = std::size_t{96} << 20;
};

}  // namespace vp
