#include "platform/instruments/diagnosis/run_state.h"

#include "platform/guest/trap_text.h"
#include "platform/instruments/diagnosis/spin_loop.h"
#include "platform/sim/pe_place.h"

namespace vp {
namespace {

std::vector<const Image*> core_images(const RunPlan& plan) {
  std::vector<const Image*> images;
  for (const Image& image : plan.images) images.push_back(&image);
  return images;
}

}  // namespace

bool RunState::idles(unsigned hart) const {
  if (!harts[hart].waiting()) return is_spin_loop(harts[hart].commits());
  return !soc.core(hart).tile.timer_interrupt_enabled() || soc.clint.timer_due(hart) == kNever;
}

Cycle RunState::halted_for(unsigned core) const { return now() - halts[core].halted_since().value_or(now()); }

bool RunState::resume_overdue(unsigned core) const {
  if (halted_for(core) == 0) return false;
  // A period at the peak rate takes 100 / share periods to pay off. A short period overshoots by the halt's delay.
  constexpr double kMargin = 8;
  constexpr Cycle kShortestPeriod = 2000;
  constexpr double kLargestShare = 25;
  const RegulatorConfig& regulator = plan.config.part<RegulatorConfig>();
  const double periods = kMargin * 100 / std::min(regulator.shares[core], kLargestShare) + regulator.window;
  return static_cast<double>(halted_for(core)) >
             periods * static_cast<double>(std::max(regulation.polling_cycles(), kShortestPeriod)) &&
         halted_for(core) > 2 * harts[core].longest_wait();
}

std::string RunState::code(Address pc) const { return code_text(pc, core_images(plan)); }

std::string RunState::code_on_pe(Address pc) const {
  return plan.firmware ? pe_code_text(soc.apmu, pc, *plan.firmware, plan.loadables) : code(pc);
}

std::string RunState::place(Address pc) const { return place_text(pc, core_images(plan)); }

std::string RunState::place_on_pe(Address pc) const {
  return plan.firmware ? pe_place(soc.apmu, pc, *plan.firmware, plan.loadables) : place(pc);
}

std::optional<std::string> RunState::function(Address pc) const {
  for (const Image& image : plan.images) {
    if (const std::optional<std::string> label = image.locate(pc)) return label->substr(0, label->rfind("+0x"));
  }
  return std::nullopt;
}

}  // namespace vp
