#include <fmt/core.h>

#include "common/text.h"
#include "firmware/sdk/include/vp/boot_regs.h"
#include "platform/instruments/diagnosis/likely_causes.h"

namespace vp {
namespace {

std::string source_text(unsigned source) {
  std::string device;
  if (source == VP_IRQ_UART) device = ", the UART,";
  if (source == VP_IRQ_MAILBOX) device = ", the mailbox,";
  if (source - VP_IRQ_COUNTER0 < VP_NUM_COUNTERS) device = fmt::format(", counter {},", source - VP_IRQ_COUNTER0);
  return fmt::format("PLIC source {}{}", source, device);
}

std::string why_it_returns(const RunState& run, unsigned hart, const InterruptWatch::Storm& storm) {
  const std::string line = interrupt_names(std::uint64_t{1} << storm.line);
  if (line.ends_with("timer")) return "the handler must set the next alarm to a time after its own end";
  if (line.ends_with("software")) return "the handler must clear the request";
  if (storm.claims != 0) {
    return fmt::format("{} was claimed {} times and is raised again at once; the handler must clear it in the device",
                       source_text(storm.source), with_commas(storm.claims));
  }
  const Address context = 2 * hart + (line.starts_with("supervisor") ? 1 : 0);
  const unsigned source = run.soc.peek32(VP_PLIC_BASE + VP_PLIC_CLAIM + VP_PLIC_CONTEXT_STRIDE * context);
  return source != 0 ? source_text(source) + " is pending, and the handler never claims it"
                     : "the handler must clear the request";
}

}  // namespace

std::vector<std::string> interrupt_storms(const RunState& run) {
  std::vector<std::string> causes;
  for (const unsigned hart : run.started_harts()) {
    const std::optional<InterruptWatch::Storm> storm = run.interrupts[hart].storm(run.now());
    if (!storm) continue;
    causes.push_back(fmt::format("hart {} has taken its {} interrupt {} times back to back: {}", hart,
                                 interrupt_names(std::uint64_t{1} << storm->line), with_commas(storm->interrupts),
                                 why_it_returns(run, hart, *storm)));
  }
  return causes;
}

}  // namespace vp
