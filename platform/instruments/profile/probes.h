#pragma once

#include "platform/guest/compiler.h"
#include "platform/instruments/profile/profile_plan.h"
#include "platform/instruments/profile/profile_result.h"

// Profiling by software on the core, for comparison: firmware/host/probes.c.

namespace vp {

class Soc;

/// Links the probes into the program.
void add_probes(CompileJob& job, const ProfileConfig& config);

/// Fills in their table, and for traps puts a breakpoint at each entry. Throws InputError.
void place_probes(Image& program, ProfilePlan& plan);

/// Reads what they add up. A probe sees its counters only at both ends of a call, so this keeps count of their laps.
class ProbeWatch {
 public:
  ProbeWatch(Soc& soc, const ProfilePlan& plan) : soc_(soc), plan_(plan), probes_(plan.functions.size()) {}

  /// At each stop of the clock, with what the counters have gained since the last.
  void serve(const Events& gains);
  /// As of the last stop.
  FunctionResults results() const;

 private:
  struct Probe {
    FunctionTotals seen;
    std::uint64_t depth = 0;
    /// Gained between stops that fell within one call, and not yet added up by the probe.
    Events open;
    Events laps;
  };

  Soc& soc_;
  const ProfilePlan& plan_;
  std::vector<Probe> probes_;
};

}  // namespace vp
