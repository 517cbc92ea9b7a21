#include "models/monitor/factory.h"

#include "models/bus/pairing.h"

namespace vp {

std::unique_ptr<ApmuLogic> make_apmu_logic(const ApmuConfig& config, PeTrace& trace) {
  return make_at(
      config.fidelity, [&] { return make_verilated_apmu(config, trace); },
      [&] { return make_fast_apmu(config, trace); });
}

std::unique_ptr<SpuLogic> make_spu_logic(SpuOutlet& outlet, const SpuConfig& config, SpuCounts& counts) {
  return make_at(
      config.fidelity, [&] { return make_verilated_spu(outlet, config, counts); },
      [&] { return make_fast_spu(outlet, config, counts); });
}

}  // namespace vp
