#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "platform/guest/trap_text.h"
#include "platform/instruments/console/console.h"
#include "platform/instruments/diagnosis/counter_stores.h"
#include "platform/instruments/diagnosis/interrupt_watch.h"
#include "platform/instruments/regulation/regulation.h"
#include "platform/sim/simulation.h"

namespace vp {

/// What can be known of a run while its clock is stopped.
struct RunState {
  Simulation& simulation;
  const RunPlan& plan = simulation.plan;
  Soc& soc = simulation.soc;
  const std::vector<HartWatch>& harts = simulation.harts;
  const std::deque<HaltWatch>& halts = simulation.halts;
  const RegulationWatch& regulation = *simulation.find<RegulationWatch>();
  /// Null if the run has no console input.
  const Console* console = simulation.find<Console>();
  std::deque<InterruptWatch> interrupts{};
  CounterStores counter_stores{soc.topology()};
  PeWatch pe{counter_stores};

  Cycle now() const { return simulation.now(); }
  std::vector<unsigned> started_harts() const { return simulation.started_harts(); }
  std::uint64_t csr(unsigned hart, unsigned number) const { return soc.core(hart).tile.read_csr(number).value_or(0); }
  /// `offset` is one of VP_COUNTER_*.
  std::uint32_t counter_register(unsigned counter, Address offset) const {
    return soc.peek32(counter_address(counter, offset));
  }

  /// It spins, or sleeps with no alarm ahead: only something else can make it go on.
  bool idles(unsigned hart) const;
  /// For how long the core has been halted; 0 if it is not.
  Cycle halted_for(unsigned core) const { return now() - halts[core].halted_since().value_or(now()); }
  /// Its halt has lasted far longer than its earlier ones, and than any debt under its share could.
  bool resume_overdue(unsigned core) const;

  /// Function and source line.
  std::string code(Address pc) const { return code_text(pc, plan.images); }
  std::string code_on_pe(Address pc) const;
  /// The PC, and then those.
  std::string place(Address pc) const { return place_text(pc, plan.images); }
  std::string place_on_pe(Address pc) const;
  std::string describe(const Trap& trap) const;
};

}  // namespace vp
