#pragma once

#include <memory>

#include "models/memory/llc_block.h"

namespace vp {

/// The last-level cache of rtl/llc. Its geometry and timing are LlcConfig's defaults.
std::unique_ptr<LlcBlock> make_verilated_llc(const sc_core::sc_module_name& name, Clock& clock);

}  // namespace vp
