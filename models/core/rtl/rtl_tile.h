#pragma once

#include "models/core/tile.h"

namespace vp {

/// The Verilated rtl/tile/vp_tile.sv. It sleeps while the core is in `wfi`.
std::unique_ptr<Tile> make_rtl_tile(const sc_core::sc_module_name& name, Clock& clock, unsigned hart);

}  // namespace vp
