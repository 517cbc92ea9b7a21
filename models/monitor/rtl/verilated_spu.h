#pragma once

#include <memory>

#include "models/monitor/spu_logic.h"

namespace vp {

/// The SPU of rtl/spu.
std::unique_ptr<SpuLogic> make_verilated_spu(Block& owner, const SpuConfig& config, SpuCounts& counts);

}  // namespace vp
