// Writes the file of --wave.

#include <fmt/core.h>

#include <deque>

#include "common/output_file.h"
#include "platform/instruments/wave/apmu_probes.h"
#include "platform/instruments/wave/commit_probe.h"
#include "platform/instruments/wave/design_probe.h"
#include "platform/instruments/wave/layout.h"
#include "platform/instruments/wave/link_probe.h"
#include "platform/instruments/wave/wire_probes.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

/// The blocks are woken this long before the window, and have made up for their sleep by then. It is more than a cycle
/// of the slowest APMU.
constexpr Cycle kWakeUpCycles = 16;

DesignTiming timing_of(sc_core::sc_object& block) {
  if (const auto* apmu = dynamic_cast<Apmu*>(&block)) return {.ratio = apmu->ratio()};
  // A tile registers its inputs, and an SPU knows a cycle's pins only in the next.
  if (dynamic_cast<Tile*>(&block) != nullptr) return {.moment = DesignTap::Moment::kAfterEdge};
  return {.lag = dynamic_cast<Spu*>(&block) != nullptr ? 1U : 0U};
}

class Wave final : public Instrument, CycleObserver {
 public:
  explicit Wave(Simulation& run);

  void start() override;
  void finish(RunResult& result) override;

 private:
  template <typename Kind, typename... Arguments>
  void add(Arguments&&... arguments) {
    probes_.push_back(std::make_unique<Kind>(std::forward<Arguments>(arguments)...));
  }
  void probe_ports_and_design(sc_core::sc_object& block);

  void before_cycle(Cycle now) override;
  void after_cycle(Cycle now) override;
  WaveTime complete_until() const;
  void close();

  Clock& clock_;
  const Topology& topology_;
  CycleWindow window_;
  std::filesystem::path folder_;
  WaveFile file_;
  WaveFile::Id clock_signal_ = file_.declare({{}, "clk"});
  WaveFile::Id cycle_signal_ = file_.declare({{}, "cycle [63:0]", 64});
  std::vector<std::unique_ptr<Probe>> probes_;
  std::deque<DesignProbe> designs_;
  bool closed_ = false;
  bool written_ = false;
};

Wave::Wave(Simulation& run)
    : clock_(run.soc.clock),
      topology_(run.soc.topology()),
      window_(*run.plan.config.debug.wave),
      folder_(run.folder),
      file_(folder_ / "wave.fst") {
  Soc& soc = run.soc;
  for (unsigned index = 0; index < VP_NUM_CORES; ++index) add<CommitProbe>(soc.core(index).tile);
  for (const auto& [name, source] : soc.event_sources()) add<EventProbe>(name, source.events, clock_);
  add<CounterProbe>(soc);
  add<PeProbe>(soc.apmu);
  add<InterruptProbe>("apmu", VP_NUM_COUNTERS, soc.apmu.interrupts, clock_);
  add<InterruptProbe>("uart", 1, soc.uart.interrupt, clock_);
  add<InterruptProbe>("external", Plic::kContexts, soc.plic.contexts, clock_);
  add<InterruptProbe>("software", VP_NUM_CORES, soc.clint.software, clock_);
  add<InterruptProbe>("timer", VP_NUM_CORES, soc.clint.timer, clock_);
}

void Wave::start() {
  for (sc_core::sc_object* block : sc_core::sc_get_top_level_objects()) probe_ports_and_design(*block);
  for (const auto& probe : probes_) probe->declare(file_);
  clock_.observe(*this, window_.from - std::min(window_.from, kWakeUpCycles));
}

void Wave::probe_ports_and_design(sc_core::sc_object& block) {
  for (sc_core::sc_object* child : block.get_child_objects()) {
    if (auto* tap = dynamic_cast<DesignTap*>(child)) {
      designs_.emplace_back(*tap, timing_of(block), file_, time_of(window_.from));
    } else if (auto* socket = dynamic_cast<TargetSocket*>(child)) {
      if (auto* port = dynamic_cast<SubordinatePort*>(socket->get_interface())) add<LinkProbe>(*port, clock_);
    }
  }
}

void Wave::before_cycle(Cycle now) {
  if (window_.contains(now)) {
    for (const auto& probe : probes_) probe->before_cycle();
  }
  for (DesignProbe& design : designs_) design.before_cycle(now);
}

void Wave::after_cycle(Cycle now) {
  if (window_.contains(now)) {
    file_.change(time_of(now), clock_signal_, "1");
    file_.change(time_of(now) + kCycleTime / 2, clock_signal_, "0");
    file_.change(time_of(now), cycle_signal_, fmt::format("{:064b}", now));
    for (const auto& probe : probes_) probe->record(now);
  }
  const WaveTime complete = complete_until();
  file_.write_before(complete);
  if (complete == time_of(window_.to)) close();
}

WaveTime Wave::complete_until() const {
  WaveTime time = time_of(std::min(clock_.elapsed(), window_.to));
  for (const DesignProbe& design : designs_) time = std::min(time, design.complete_until());
  return time;
}

void Wave::close() {
  closed_ = true;
  clock_.stop_observing();
  written_ = file_.close(complete_until());
  designs_.clear();
  if (!written_) return;
  OutputFile layout(folder_ / "wave.gtkw");
  layout.write(gtkwave_layout(topology_));
  layout.close();
}

void Wave::finish(RunResult& result) {
  if (!closed_) close();
  if (written_) return;
  result.warnings.push_back(fmt::format("there is no wave.fst: the window begins in cycle {}, and the run had only {}",
                                        window_.from, result.cycles));
}

}  // namespace

void register_wave(Registry& registry) {
  registry.instruments.push_back({.files = {"wave.fst", "wave.gtkw"}, .attach = [](Simulation& run) {
                                    return run.plan.config.debug.wave ? attach<Wave>(run) : nullptr;
                                  }});
}

}  // namespace vp
