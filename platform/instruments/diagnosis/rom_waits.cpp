#include <fmt/format.h>

#include "common/data_dir.h"
#include "platform/instruments/diagnosis/likely_causes.h"
#include "platform/sim/rom_boot.h"

namespace vp {
namespace {

bool has_left_rom(const RunState& run, unsigned hart) {
  return run.harts[hart].instructions() != 0 && !is_in_rom(run.harts[hart].last_pc());
}

std::optional<std::string> why_rom_sleeps(const RunState& run, unsigned hart, unsigned source) {
  const unsigned context = 2 * hart + 1;
  if (!plic_bit(run, VP_PLIC_PENDING, source)) return "it has not been raised";
  if (!plic_bit(run, VP_PLIC_ENABLE + VP_PLIC_ENABLE_STRIDE * context, source))
    return fmt::format("it is not enabled on context {}", context);
  const std::uint32_t priority = run.soc.peek32(VP_PLIC_BASE + VP_PLIC_PRIORITY + sizeof(std::uint32_t) * source);
  const std::uint32_t threshold = run.soc.peek32(VP_PLIC_BASE + VP_PLIC_THRESHOLD + VP_PLIC_CONTEXT_STRIDE * context);
  if (priority > threshold) return std::nullopt;
  return fmt::format("its priority {} is not above the threshold {} of context {}", priority, threshold, context);
}

}  // namespace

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

bool has_woken_a_hart(const RunState& run, unsigned counter) {
  const unsigned hart = counter + VP_ROM_FIRST_COUNTER_HART;
  return run.plan.boot_rom && hart < VP_NUM_CORES && has_left_rom(run, hart);
}

}  // namespace vp
