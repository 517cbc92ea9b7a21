#pragma once

#include <memory>

#include "models/monitor/spu_logic.h"

namespace vp {

/// The twin of rtl/spu. It works once for each request and response, and never looks at pins.
std::unique_ptr<SpuLogic> make_fast_spu(Block& owner, const SpuConfig& config, SpuCounts& counts);

}  // namespace vp
