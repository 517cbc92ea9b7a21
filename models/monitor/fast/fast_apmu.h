#pragma once

#include <memory>

#include "models/monitor/apmu_logic.h"

namespace vp {

/// The twin of rtl/apmu. It skips the turns of a loop in which the PE only waits.
std::unique_ptr<ApmuLogic> make_fast_apmu(const ApmuConfig& config, PeTrace& trace);

}  // namespace vp
