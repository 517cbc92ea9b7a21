#pragma once

#include "models/core/config.h"
#include "models/core/tile.h"

namespace vp {

/// The tile in C++: the same cycles as rtl/tile, and other sizes of caches and TLBs. It sleeps whenever nothing moves.
std::unique_ptr<Tile> make_fast_tile(const sc_core::sc_module_name& name, Clock& clock, unsigned hart,
                                     const TileConfig& config, const ReplayConfig& replay);

}  // namespace vp
