// Firmware that waits for what cannot come, and the cores that it leaves halted.

#include <fmt/format.h>

#include <bit>

#include "firmware/sdk/include/vp/halt.h"
#include "firmware/sdk/include/vp/queue.h"
#include "platform/counters/counter_text.h"
#include "platform/guest/symbols.h"
#include "platform/instruments/diagnosis/diagnosis.h"

namespace vp {
namespace {

std::optional<std::string> why_evu_is_silent(const RunState& run, unsigned core, unsigned slots) {
  for (unsigned slot = 0; slot < VP_EVU_NUM_SLOTS; ++slot) {
    const std::uint32_t code = run.soc.peek32(evu_slot_address(core, slot));
    if ((slots >> slot & 1) != 0 && evu_event_name(code) == "none") return "that slot has no event";
  }
  return std::nullopt;
}

std::optional<std::string> why_never_sent(const RunState& run, const PacketKind& packet) {
  // By then the last responses to a core that was halted have been counted.
  constexpr Cycle kSettleCycles = 1000;
  if (!packet.port.core && packet.port.name != Topology::kMemoryPort) return std::nullopt;
  const unsigned core = packet.port.core.value_or(packet.source);
  if (run.soc.topology().manager(core).name == Topology::kPe) return "the PE makes no access while it waits";
  if (core >= run.soc.cores()) return std::nullopt;
  if (!run.plan.starts[core]) return fmt::format("core {} runs nothing", core);
  if (packet.port.is_evu()) return why_evu_is_silent(run, core, packet.event);
  const Cycle halted = run.halted_for(core);
  if (halted > (run.soc.clock.idle() ? 0 : kSettleCycles)) return fmt::format("core {} is halted", core);
  return std::nullopt;
}

/// `bit` is the pending or the overflow bit.
std::optional<std::string> why_never_set(const RunState& run, unsigned counter, std::uint32_t bit) {
  const bool reloads = (run.soc.peek32(VP_APMU_PERIOD) | run.soc.peek32(VP_APMU_PERIOD + 4)) != 0;
  const std::uint32_t reloaded = run.counter_register(counter, VP_COUNTER_BUDGET) | VP_COUNTER_PENDING;
  const bool is_doorbell = counter == VP_QUEUE_COUNTER && run.plan.firmware && run.plan.firmware->find(symbols::kQueue);
  if ((reloads && (reloaded & bit) != 0) || is_doorbell || (run.counter_stores.bits_from_cores(counter) & bit) != 0) {
    return std::nullopt;
  }

  const std::uint32_t event_sel = run.counter_register(counter, VP_COUNTER_EVENT_SEL);
  const Topology& topology = run.soc.topology();
  if (const std::optional<std::string> why = why_never_matches(event_sel, topology)) {
    return fmt::format("has the Event Sel {:#x}, and {}", event_sel, *why);
  }
  std::optional<std::string> first;
  for (const PacketKind& packet : selected_packets(event_sel, topology)) {
    const std::optional<std::string> why = why_never_sent(run, packet);
    if (!why) return std::nullopt;
    if (!first) first = why;
  }
  return first ? fmt::format("counts {}, and {}", event_sel_text(event_sel, topology), *first) : "selects no event";
}

bool pe_is_done(const RunState& run) {
  const PeStatus pe = run.soc.apmu.pe_status();
  return pe.held || pe.wait == PeWait::kInterrupt || pe.wait == PeWait::kHung || run.soc.clock.idle() ||
         endless_wait(run);
}

}  // namespace

std::optional<std::string> endless_wait(const RunState& run) {
  const PeStatus pe = run.soc.apmu.pe_status();
  if (pe.wait != PeWait::kPending && pe.wait != PeWait::kOverflow) return std::nullopt;
  const std::string start = fmt::format("the PE waits on the mask {:#x}, which no counter can set", pe.wait_mask);
  if (pe.wait_mask == 0) {
    const bool in_runtime = run.code_on_pe(pe.pc).starts_with(symbols::kIdle);
    return start + (in_runtime ? ": no component has a mask or an armed timer, and a timer fires only once" : "");
  }
  std::vector<std::string> reasons;
  for (std::uint32_t left = pe.wait_mask; left != 0; left &= left - 1) {
    const unsigned counter = std::countr_zero(left);
    const std::optional<std::string> why =
        why_never_set(run, counter, pe.wait == PeWait::kPending ? VP_COUNTER_PENDING : VP_COUNTER_OVERFLOW);
    if (!why) return std::nullopt;
    reasons.push_back(fmt::format("counter {} {}", counter, *why));
  }
  constexpr std::size_t kMostReasons = 4;
  if (const std::size_t count = reasons.size(); count > kMostReasons) {
    reasons.resize(kMostReasons);
    reasons.push_back(fmt::format("and {} more", count - kMostReasons));
  }
  return fmt::format("{}: {}", start, fmt::join(reasons, "; "));
}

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
