#include "platform/instruments/gdb/target.h"

#include <fmt/core.h>

#include "common/text.h"
#include "platform/counters/counter_spec.h"
#include "platform/counters/counter_text.h"

namespace vp::gdb {
namespace {

constexpr std::string_view kMonitorHelp =
    "monitor counters  The APMU's counters that are in use, and the EVUs' slots\n"
    "monitor cycle     How many cycles have elapsed\n";

std::string counter_line(Soc& soc, unsigned index) {
  const std::uint32_t word = soc.peek32(counter_address(index, VP_COUNTER_VALUE));
  const std::uint32_t event_sel = soc.peek32(counter_address(index, VP_COUNTER_EVENT_SEL));
  const std::uint32_t event_info = soc.peek32(counter_address(index, VP_COUNTER_EVENT_INFO));
  const std::uint32_t budget = soc.peek32(counter_address(index, VP_COUNTER_BUDGET));
  if (((word & VP_COUNTER_VALUE_MASK) | event_sel | event_info | budget) == 0) return "";
  const auto flag = [word](std::uint32_t bit) { return (word & bit) != 0 ? "yes" : "no"; };
  const std::optional<std::string> never = why_never_matches(event_sel, soc.topology());
  return fmt::format("{:>7}  {:>10}  {:<7}  {:<8}  {:>10}  {}: {}{}\n", index, word & VP_COUNTER_VALUE_MASK,
                     flag(VP_COUNTER_PENDING), flag(VP_COUNTER_OVERFLOW), budget,
                     event_sel_text(event_sel, soc.topology()), event_info_text(event_info),
                     never ? " (" + *never + ")" : "");
}

std::string evu_line(Soc& soc, unsigned core) {
  constexpr std::uint32_t kCodes = 32;
  std::string slots;
  for (unsigned slot = 0; slot < VP_EVU_NUM_SLOTS; ++slot) {
    const std::uint32_t code = soc.peek32(evu_slot_address(core, slot)) % kCodes;
    if (code != 0) slots += fmt::format("{} slot {} is {}", slots.empty() ? "" : ",", slot, evu_event_name(code));
  }
  return slots.empty() ? "" : fmt::format("evu{}:{}\n", core, slots);
}

std::string counters_text(Soc& soc) {
  std::string text;
  for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) text += counter_line(soc, index);
  text =
      text.empty() ? "No counter is in use.\n" : "Counter       Value  Pending  Overflow      Budget  Event\n" + text;
  for (unsigned core = 0; core < soc.cores(); ++core) text += evu_line(soc, core);
  return text;
}

}  // namespace

std::string run_monitor_command(Soc& soc, std::string_view command) {
  command = trim(command);
  if (command == "counters") return counters_text(soc);
  if (command == "cycle") return fmt::format("cycle {}\n", soc.clock.elapsed());
  const bool wants_help = command.empty() || command == "help";
  return fmt::format("{}{}", wants_help ? "" : "Unknown command " + in_quotes(command) + ". There are:\n",
                     kMonitorHelp);
}

}  // namespace vp::gdb
