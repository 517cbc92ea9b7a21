// Warns of what the board would do differently.

#include <fmt/core.h>

#include "models/bus/archive.h"
#include "models/monitor/errata.h"
#include "platform/instruments/errata/errata_watch.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

class ErrataInstrument final : public Instrument {
 public:
  explicit ErrataInstrument(Simulation& run)
      : plan_(run.plan),
        watch_(run.soc.apmu, plan_.firmware ? &*plan_.firmware : nullptr, plan_.loadables, plan_.images) {
    if (plan_.config.soc.apmu.errata) return;
    for (unsigned hart = 0; hart < run.soc.cores(); ++hart)
      run.soc.core(hart).tile.add_observer(watch_.watch_core(hart));
  }

  void serve() override { watch_.serve(); }

  void serialize(Archive& archive) override {
    archive.part(Soc::monitor_part("errata"), [&] { watch_.serialize(archive); });
  }

  void finish(RunResult& result) override {
    for (std::string& warning : watch_.finish()) result.warnings.push_back(std::move(warning));
    if (std::optional<std::string> hang = watch_.hang()) result.warnings.push_back(std::move(*hang));
    const Errata errata(plan_.config.soc.apmu.errata);
    for (const CounterSpec& spec : plan_.part<Allotment>().specs) {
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

void register_errata(Registry& registry) { registry.instruments.push_back({.attach = attach<ErrataInstrument>}); }

}  // namespace vp
