#include "models/monitor/forms.h"

#include "models/monitor/fast/fast_apmu.h"
#include "models/monitor/fast/fast_spu.h"
#include "models/monitor/rtl/verilated_apmu.h"
#include "models/monitor/rtl/verilated_spu.h"

namespace vp {

std::unique_ptr<ApmuLogic> make_apmu_logic(const ApmuConfig& config, PeTrace& trace) {
#ifdef VP_MONITOR_HAS_RTL
  if (config.fidelity == Fidelity::kRtl) return make_verilated_apmu(config, trace);
#endif
  check(config.fidelity == Fidelity::kFast, "this build has no RTL");
  return make_fast_apmu(config, trace);
}

std::unique_ptr<SpuLogic> make_spu_logic(Block& owner, const SpuConfig& config, SpuCounts& counts) {
#ifdef VP_MONITOR_HAS_RTL
  if (config.fidelity == Fidelity::kRtl) return make_verilated_spu(owner, config, counts);
#endif
  check(config.fidelity == Fidelity::kFast, "this build has no RTL");
  return make_fast_spu(owner, config, counts);
}

}  // namespace vp
