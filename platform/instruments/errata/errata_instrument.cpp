#include "platform/instruments/errata/errata_instrument.h"

#include <fmt/core.h>

#include "models/monitor/errata.h"
#include "platform/instruments/errata/errata_watch.h"
#include "platform/soc/soc.h"

namespace vp {
namespace {

class ErrataInstrument final : public Instrument {
 public:
  ErrataInstrument(Soc& soc, const RunPlan& plan)
      : plan_(plan), watch_(soc.apmu, plan.firmware ? &*plan.firmware : nullptr, plan.loadables, plan.images) {
    if (plan.config.soc.apmu.errata) return;
    for (unsigned hart = 0; hart < VP_NUM_CORES; ++hart) soc.core(hart).tile.add_observer(watch_.watch_core(hart));
  }

  void serve() override { watch_.serve(); }

  void finish(RunResult& result) override {
    for (std::string& warning : watch_.finish()) result.warnings.push_back(std::move(warning));
    if (std::optional<std::string> hang = watch_.hang()) result.warnings.push_back(std::move(*hang));
    const Errata errata(plan_.config.soc.apmu.errata);
    for (const CounterSpec& spec : plan_.sampled.specs) {
      if (!spec.operation || errata.obeyed(spec.operation->opcode) == spec.operation->opcode) continue;
      result.warnings.push_back(fmt::format(
          "the sampled counter '{}' is wrong: with apmu.errata = true, its operation has the board's bug", spec.name));
    }
  }

 private:
  const RunPlan& plan_;
  ErrataWatch watch_;
};

}  // namespace

std::unique_ptr<Instrument> make_errata_instrument(const WatchedRun& run) {
  return std::make_unique<ErrataInstrument>(run.soc, run.plan);
}

}  // namespace vp
