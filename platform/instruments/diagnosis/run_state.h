#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "platform/instruments/diagnosis/interrupt_watch.h"
#include "platform/instruments/diagnosis/pe_watch.h"
#include "platform/instruments/regulation/regulation.h"
#include "platform/sim/simulation.h"

namespace vp {

/// What can be known of a run while its clock is stopped.
struct RunState {
  Simulation& simulation;
  const RegulationWatch& regulation;
  const std::deque<InterruptWatch>& interrupts;
  const PeWatch& pe;
  const CounterStores& counter_stores;
  const RunPlan& plan = simulation.plan;
  Soc& soc = simulation.soc;
  const std::vector<HartWatch>& harts = simulation.harts;
  const std::deque<HaltWatch>& halts = simulation.halts;

  Cycle now() const { return simulation.now(); }
  std::vector<unsigned> started_harts() const { return simulation.started_harts(); }
  std::uint64_t csr(unsigned hart, unsigned number) const { return soc.core(hart).tile.read_csr(number).value_or(0); }
  /// `offset` is one of VP_COUNTER_*.
  std::uint32_t counter_register(unsigned counter, Address offset) const {
    return soc.peek32(VP_APMU_COUNTER0 + Address{VP_COUNTER_STRIDE} * counter + offset);
  }

  /// It spins, or sleeps with no alarm ahead: only something else can make it go on.
  bool idles(unsigned hart) const;
  /// For how long the core has been halted; 0 if it is not.
  Cycle halted_for(unsigned core) const;
  /// Its halt has lasted far longer than its earlier ones, and than any debt under its share could.
  bool resume_overdue(unsigned core) const;

  /// Function and source line.
  std::string code(Address pc) const;
  std::string code_on_pe(Address pc) const;
  /// The PC, and then those.
  std::string place(Address pc) const;
  std::string place_on_pe(Address pc) const;
  std::optional<std::string> function(Address pc) const;
};

}  // namespace vp
