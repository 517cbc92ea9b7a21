#pragma once

#include <memory>

#include "models/monitor/apmu_logic.h"

namespace vp {

/// The APMU of rtl/apmu.
std::unique_ptr<ApmuLogic> make_verilated_apmu(const ApmuConfig& config, PeTrace& trace);

}  // namespace vp
