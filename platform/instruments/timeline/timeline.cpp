// Writes the file of --timeline.

#include <fmt/core.h>

#include <deque>

#include "platform/instruments/timeline/counter_tracks.h"
#include "platform/instruments/timeline/interrupt_tracks.h"
#include "platform/instruments/timeline/processor_tracks.h"
#include "platform/instruments/trace/step_log.h"
#include "platform/sim/registry.h"
#include "platform/sim/simulation.h"

namespace vp {
namespace {

class Timeline final : public Instrument {
 public:
  explicit Timeline(Simulation& run) : run_(run) {
    for (unsigned core = 0; core < soc_.cores(); ++core) {
      cores_.emplace_back(canvas_, core_groups_[core], run, core, code_, suspended_);
    }
  }

  void start() override { serve(); }
  Cycle due() const override { return counters_.due(); }

  void serve() override {
    const Cycle elapsed = soc_.clock.elapsed();
    CounterTracks::ForEachCore<std::uint64_t> instructions{};
    for (unsigned core = 0; core < soc_.cores(); ++core) {
      cores_[core].draw_until(elapsed);
      instructions[core] = cores_[core].instructions();
    }
    pe_.draw_until(elapsed);
    interrupts_.draw_until(elapsed);
    counters_.serve(instructions);
  }

  void finish(RunResult& result) override {
    for (CoreTracks& core : cores_) core.finish(result.cycles);
    pe_.finish(result.cycles);
    interrupts_.finish(result.cycles);
    counters_.finish(result.cycles, run_.folder / kRegulatorFile);
    canvas_.file.close();

    if (result.cycles <= canvas_.window.from) {
      result.warnings.push_back(missed_window("--timeline", canvas_.window, result.cycles));
    }
    if (canvas_.thinned_from) {
      result.warnings.push_back(
          fmt::format("so that it can be opened, the timeline leaves out short slices from cycle {} on, in the end "
                      "those below {} cycles; see them with --timeline FROM:TO",
                      *canvas_.thinned_from, canvas_.slices.factor()));
    }
  }

 private:
  CounterTracks::ForEachCore<EventFile::Group> add_core_groups() {
    CounterTracks::ForEachCore<EventFile::Group> groups{};
    for (unsigned core = 0; core < soc_.cores(); ++core)
      groups[core] = canvas_.file.add_group(fmt::format("Core {}", core));
    return groups;
  }

  Simulation& run_;
  Soc& soc_ = run_.soc;
  Canvas canvas_{run_.folder / "timeline.json", *run_.plan.config.debug.timeline};
  CoreCode code_{run_.plan};
  SuspendedTasks suspended_;
  CounterTracks::ForEachCore<EventFile::Group> core_groups_ = add_core_groups();
  std::deque<CoreTracks> cores_;
  PeTracks pe_{canvas_, canvas_.file.add_group("PE"), soc_.apmu, run_.plan};
  InterruptTracks interrupts_{canvas_, soc_};
  CounterTracks counters_{canvas_, soc_, core_groups_};
};

}  // namespace

void register_timeline(Registry& registry) {
  registry.instruments.push_back({.files = {"timeline.json"}, .attach = [](Simulation& run) {
                                    return run.plan.config.debug.timeline ? attach<Timeline>(run) : nullptr;
                                  }});
}

}  // namespace vp
