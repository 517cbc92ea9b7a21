#pragma once

#include <memory>

#include "models/monitor/apmu_logic.h"
#include "models/monitor/spu_logic.h"

// Make the RTL or the twin, as a config's fidelity says.

namespace vp {

std::unique_ptr<ApmuLogic> make_apmu_logic(const ApmuConfig& config, PeTrace& trace);
std::unique_ptr<SpuLogic> make_spu_logic(Block& owner, const SpuConfig& config, SpuCounts& counts);

}  // namespace vp
