// Interrupts that do not reach a hart, be it in a program or in the boot ROM, and those that keep coming back.

#include <fmt/format.h>

#include "common/data_dir.h"
#include "common/text.h"
#include "firmware/sdk/include/vp/boot_regs.h"
#include "models/isa/csr_numbers.h"
#include "platform/instruments/diagnosis/diagnosis.h"
#include "platform/sim/rom_boot.h"

namespace vp {
namespace {

struct HartLine {
  unsigned bit;
  const char* name;
};

constexpr std::array<HartLine, 6> kHartLines = {{{3, "software"},
                                                 {7, "timer"},
                                                 {11, "external"},
                                                 {1, "supervisor software"},
                                                 {5, "supervisor timer"},
                                                 {9, "supervisor external"}}};

constexpr std::uint64_t kExternalLines = 0xA00;

// A hart may wait in a loop that is too long to tell from work. It has then asked for interrupts, and never had one.
bool awaits_interrupt(const RunState& run, unsigned hart) {
  if (sleeps_in_rom(run, hart)) return true;
  // Linux masks the timer of an idle core, and leaves it raised.
  if (run.plan.config.boots_linux()) return false;
  if (run.plan.firmware && run.halted_for(hart) != 0) return false;
  const bool stub_has_asked = run.plan.firmware && run.plan.has_stub();
  return run.idles(hart) || (!stub_has_asked && !run.harts[hart].waiting() && run.csr(hart, isa::csr::kMie) != 0 &&
                             !run.interrupts[hart].has_taken_any());
}

/// A source's bit in the PLIC's array of words at `offset`.
bool plic_bit(const RunState& run, Address offset, unsigned source) {
  return (run.soc.peek32(VP_PLIC_BASE + offset + source / 32 * sizeof(std::uint32_t)) >> source % 32 & 1) != 0;
}

std::uint32_t plic_priority(const RunState& run, unsigned source) {
  return run.soc.peek32(VP_PLIC_BASE + VP_PLIC_PRIORITY + sizeof(std::uint32_t) * source);
}

std::uint32_t plic_threshold(const RunState& run, Address context) {
  return run.soc.peek32(VP_PLIC_BASE + VP_PLIC_THRESHOLD + VP_PLIC_CONTEXT_STRIDE * context);
}

/// The lowest threshold among the contexts of running harts that enable the source.
std::optional<std::uint32_t> lowest_threshold(const RunState& run, unsigned source) {
  std::optional<std::uint32_t> lowest;
  for (Address context = 0; context < run.soc.plic.context_count(); ++context) {
    if (!run.plan.starts[context / 2] || !plic_bit(run, VP_PLIC_ENABLE + VP_PLIC_ENABLE_STRIDE * context, source))
      continue;
    const std::uint32_t threshold = plic_threshold(run, context);
    lowest = std::min(lowest.value_or(threshold), threshold);
  }
  return lowest;
}

std::optional<std::string> blocked_in_plic(const RunState& run, unsigned source, const std::string& device) {
  if (!plic_bit(run, VP_PLIC_PENDING, source)) return std::nullopt;
  const std::string start = fmt::format("the interrupt of {}, PLIC source {}, is raised but", device, source);
  const std::optional<std::uint32_t> threshold = lowest_threshold(run, source);
  if (!threshold) return start + " not enabled in the PLIC for any running hart";
  const std::uint32_t priority = plic_priority(run, source);
  if (priority > *threshold) return std::nullopt;
  return fmt::format("{} its priority {} is not above the threshold {}", start, priority, *threshold);
}

/// The counter's interrupt has woken a hart, and the ROM has left it pending.
bool has_woken_a_hart(const RunState& run, unsigned counter) {
  const unsigned hart = counter + VP_ROM_FIRST_COUNTER_HART;
  return run.plan.boot_rom && hart < run.soc.cores() && run.harts[hart].instructions() != 0 &&
         !is_in_rom(run.harts[hart].last_pc());
}

std::optional<std::string> blocked_counter(const RunState& run, unsigned counter) {
  const unsigned source = VP_IRQ_COUNTER0 + counter;
  const bool overflowed = (run.counter_register(counter, VP_COUNTER_VALUE) & VP_COUNTER_OVERFLOW) != 0;
  const bool enabled = (run.counter_register(counter, VP_COUNTER_EVENT_INFO) >> VP_INFO_IRQ_ENABLE_SHIFT & 1) != 0;
  // Many counters overflow with no interrupt in mind. The PLIC tells which were meant to have one.
  if (overflowed && !enabled && lowest_threshold(run, source)) {
    return fmt::format("counter {} has overflowed, but its interrupt is not enabled in its Event Info", counter);
  }
  if (!overflowed && has_woken_a_hart(run, counter)) return std::nullopt;
  return blocked_in_plic(run, source, fmt::format("counter {}", counter));
}

// The transmitter is always empty, and drivers that poll enable its interrupt all the same, in the UART alone.
std::optional<std::string> blocked_uart(const RunState& run) {
  const auto listens = [&run](unsigned hart) {
    return (run.csr(hart, isa::csr::kMie) & kExternalLines) != 0 && !sleeps_in_rom(run, hart);
  };
  bool plic_is_unused = true;
  for (unsigned source = 1; source < VP_PLIC_NUM_SOURCES; ++source) plic_is_unused &= plic_priority(run, source) == 0;
  const bool wanted = plic_priority(run, VP_IRQ_UART) != 0 || lowest_threshold(run, VP_IRQ_UART) ||
                      (plic_is_unused && std::ranges::any_of(run.started_harts(), listens));
  return wanted ? blocked_in_plic(run, VP_IRQ_UART, "the UART") : std::nullopt;
}

std::optional<std::string> blocked_in_hart(const RunState& run, unsigned hart) {
  constexpr std::uint64_t kMachineLines = 0x888;
  constexpr std::uint64_t kGlobalEnable = 0x8;
  constexpr unsigned kMachineMode = 3;
  const std::uint64_t raised = run.csr(hart, isa::csr::kMip);
  const std::uint64_t enabled = run.csr(hart, isa::csr::kMie);
  const auto start = [hart](std::uint64_t lines) {
    return fmt::format("the {} interrupt of hart {} is raised but not enabled", interrupt_names(lines), hart);
  };
  const HartWatch& watch = run.harts[hart];
  const bool masked =
      (run.csr(hart, isa::csr::kMstatus) & kGlobalEnable) == 0 && run.soc.core(hart).tile.privilege() == kMachineMode;
  // A program that is awake with both switches off polls, and wants no interrupt.
  if ((raised & ~enabled) != 0 && (watch.waiting() || !masked))
    return fmt::format("{}: mie is {:#x}", start(raised & ~enabled), enabled);
  // A handler runs with interrupts off, and wfi ends whether or not they are.
  const std::uint64_t held = raised & enabled & kMachineLines;
  if (held == 0 || !masked || watch.traps().open_trap() || watch.waiting()) return std::nullopt;
  return start(held) + ": mstatus.MIE is clear";
}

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

std::optional<std::string> why_rom_sleeps(const RunState& run, unsigned hart, unsigned source) {
  const unsigned context = 2 * hart + 1;
  if (!plic_bit(run, VP_PLIC_PENDING, source)) return "it has not been raised";
  if (!plic_bit(run, VP_PLIC_ENABLE + VP_PLIC_ENABLE_STRIDE * context, source))
    return fmt::format("it is not enabled on context {}", context);
  const std::uint32_t priority = plic_priority(run, source);
  const std::uint32_t threshold = plic_threshold(run, context);
  if (priority > threshold) return std::nullopt;
  return fmt::format("its priority {} is not above the threshold {} of context {}", priority, threshold, context);
}

}  // namespace

std::string interrupt_names(std::uint64_t bits) {
  std::vector<const char*> names;
  for (const auto& [bit, name] : kHartLines) {
    if ((bits >> bit & 1) != 0) names.push_back(name);
  }
  return fmt::to_string(fmt::join(names, " or "));
}

std::vector<std::string> blocked_interrupts(const RunState& run) {
  std::vector<unsigned> harts = run.started_harts();
  std::erase_if(harts, [&run](unsigned hart) { return !awaits_interrupt(run, hart); });
  std::vector<std::string> causes;
  if (harts.empty()) return causes;
  const auto add = [&causes](const std::optional<std::string>& cause) {
    if (cause) causes.push_back(*cause);
  };
  for (unsigned counter = 0; counter < VP_NUM_COUNTERS; ++counter) add(blocked_counter(run, counter));
  add(blocked_uart(run));
  for (const unsigned hart : harts) add(blocked_in_hart(run, hart));
  return causes;
}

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

bool sleeps_in_rom(const RunState& run, unsigned hart) {
  return run.plan.boot_rom && run.harts[hart].waiting() && is_in_rom(run.harts[hart].last_pc());
}

std::string awaited_in_rom(const RunState& run, unsigned hart) {
  const bool by_mailbox = hart < VP_ROM_FIRST_COUNTER_HART;
  const unsigned counter = hart - VP_ROM_FIRST_COUNTER_HART;
  const unsigned source = by_mailbox ? VP_IRQ_MAILBOX : VP_IRQ_COUNTER0 + counter;
  const std::optional<std::string> why = why_rom_sleeps(run, hart, source);
  return fmt::format("the interrupt of {}, PLIC source {}{}",
                     by_mailbox ? "the mailbox" : fmt::format("counter {}", counter), source, why ? "; " + *why : "");
}

std::optional<std::string> left_in_rom(const RunState& run) {
  std::vector<unsigned> harts = run.started_harts();
  std::erase_if(harts, [&run](unsigned hart) { return !sleeps_in_rom(run, hart); });
  if (harts.empty()) return std::nullopt;
  return fmt::format("nothing has woken {} {} from the boot ROM; {} shows how a program does that",
                     harts.size() == 1 ? "hart" : "harts", fmt::join(harts, ", "), manual_page("hardware.md"));
}

std::optional<std::string> lost_after_rom(const RunState& run) {
  if (!run.plan.boot_rom) return std::nullopt;
  for (const unsigned hart : run.started_harts()) {
    const auto& loop = run.harts[hart].traps().loop();
    if (!loop || !is_in_rom(run.harts[hart].last_pc())) continue;
    return fmt::format("the boot ROM sent hart {} to {:#x}; store its entry address to the mailbox at {:#x} first",
                       hart, loop->first.pc, VP_MAILBOX_BASE + VP_MAILBOX_ENTRY);
  }
  return std::nullopt;
}

}  // namespace vp
