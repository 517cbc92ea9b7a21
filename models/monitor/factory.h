#pragma once

#include <memory>

#include "models/monitor/apmu_logic.h"
#include "models/monitor/spu_logic.h"

// Make the RTL or the twin, as a config's fidelity says.

namespace vp {

std::unique_ptr<ApmuLogic> make_apmu_logic(const ApmuConfig& config, PeTrace& trace);
std::unique_ptr<SpuLogic> make_spu_logic(SpuOutlet& outlet, const SpuConfig& config, SpuCounts& counts);

// These are in rtl/ and fast/.

/// The APMU of rtl/apmu.
std::unique_ptr<ApmuLogic> make_verilated_apmu(const ApmuConfig& config, PeTrace& trace);
/// The SPU of rtl/spu.
std::unique_ptr<SpuLogic> make_verilated_spu(SpuOutlet& outlet, const SpuConfig& config, SpuCounts& counts);
/// The twin of rtl/apmu. It counts late, runs the PE ahead, and skips the turns of a loop in which that only waits.
std::unique_ptr<ApmuLogic> make_fast_apmu(const ApmuConfig& config, PeTrace& trace);
/// The twin of rtl/spu. It works once for each request and response, and never looks at pins.
std::unique_ptr<SpuLogic> make_fast_spu(SpuOutlet& outlet, const SpuConfig& config, SpuCounts& counts);

}  // namespace vp
