#include <fmt/core.h>

#include "firmware/sdk/include/vp/halt.h"
#include "platform/instruments/diagnosis/likely_causes.h"

namespace vp {
namespace {

bool pe_is_done(const RunState& run) {
  const PeStatus pe = run.soc.apmu.pe_status();
  return pe.held || pe.wait == PeWait::kInterrupt || pe.wait == PeWait::kHung || run.soc.clock.idle() ||
         endless_wait(run);
}

}  // namespace

std::string never_resumed(const RunState& run, unsigned core) {
  const std::uint32_t channel = run.counter_register(VP_HALT_CHANNEL0 + core, VP_COUNTER_VALUE) & VP_COUNTER_VALUE_MASK;
  const PeStatus pe = run.soc.apmu.pe_status();
  std::string reason = "the firmware has sent it no command since";
  if (channel != VP_HALT_ACKNOWLEDGED) {
    reason = fmt::format("its channel, counter {}, holds {:#x}, and a resume is {:#x}", VP_HALT_CHANNEL0 + core,
                         channel, VP_RESUME_COMMAND);
  }
  if (pe.held) reason = "the PE is held, as it is once main() has returned";
  if (pe.wait == PeWait::kInterrupt) reason = "the PE sleeps in wfi, which never ends";
  if (pe.wait == PeWait::kHung || endless_wait(run)) reason = "the PE is blocked for good";
  return fmt::format("core {} was halted at cycle {} and never resumed: {}", core, *run.halts[core].halted_since(),
                     reason);
}

std::vector<std::string> forgotten_halts(const RunState& run) {
  std::vector<std::string> causes;
  // Without firmware, a sleep in the handler of an external interrupt is the program's own business.
  if (!run.plan.firmware && run.soc.apmu.pe_status().instructions == 0) return causes;
  for (const unsigned core : run.started_harts()) {
    const Cycle halted = run.halted_for(core);
    const std::uint32_t channel = run.counter_register(VP_HALT_CHANNEL0 + core, VP_COUNTER_VALUE);
    const bool resume_under_way = (channel & VP_COUNTER_VALUE_MASK) == VP_RESUME_COMMAND;
    if (halted != 0 && (run.resume_overdue(core) || (!resume_under_way && pe_is_done(run)))) {
      causes.push_back(never_resumed(run, core));
    }
  }
  return causes;
}

}  // namespace vp
