#include "platform/sim/rom_boot.h"

#include <fmt/format.h>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "firmware/sdk/include/vp/boot_regs.h"
#include "platform/sim/likely_causes.h"
#include "platform/sim/workloads.h"

namespace vp {
namespace {

bool is_in_rom(Address pc) { return pc - VP_ROM_FETCH_BASE < VP_ROM_FETCH_SIZE; }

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

void check_rom_boot(const RunConfig& config) {
  const auto refuse = [](const std::string& cause, const std::string& fix) {
    throw InputError("with boot.mode = \"rom\", " + cause, {.hint = fix + ", or leave boot.mode at \"direct\""});
  };
  if (config.bare_harts > 1) refuse("only hart 0 is started, and its program wakes the others", "drop --harts");
  if (is_built_in(config.cores[0].program))
    refuse("core 0 needs a program of your own", "set core0.program to an ELF or .c file");
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    if (core != 0 && config.cores[core].program != kIdleProgram)
      refuse("all harts share the program of core 0", fmt::format("drop core{}.program", core));
    if (!config.cores[core].ways.empty())
      refuse("the program sets the way masks itself", fmt::format("drop core{}.ways", core));
  }
}

void add_boot_rom(Compiler& compiler, RunPlan& plan) {
  const Image& program = plan.images.front();
  for (const auto& [address, name] : program.code_labels) {
    const Address end = address + std::max<Address>(program.symbols.at(name).size, 1);
    if (!is_in_rom(address) && !is_in_rom(end - 1)) continue;
    throw InputError(fmt::format("'{}' reaches into the last {} bytes of the SRAM, where the harts fetch the boot ROM",
                                 name, VP_ROM_FETCH_SIZE),
                     {.where = program.name, .hint = "link the code lower; data may stay there"});
  }
  const std::filesystem::path folder = data_dir() / "firmware" / "boot";
  plan.boot_rom = plan.images.size();
  plan.images.push_back(compiler.build({.name = "the boot ROM",
                                        .sources = {folder / "rom.S"},
                                        .flags = {fmt::format("-Wl,--defsym=VP_LINK_BASE={:#x}", VP_ROM_FETCH_BASE)},
                                        .own_script = folder / "rom.ld"}));
  for (unsigned hart = 1; hart < VP_NUM_CORES; ++hart) {
    plan.starts[hart] = plan.images.back().entry;
    plan.roi_symbols[hart] = plan.roi_symbols[0];
  }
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

bool has_woken_a_hart(const RunState& run, unsigned counter) {
  const unsigned hart = counter + VP_ROM_FIRST_COUNTER_HART;
  return run.plan.boot_rom && hart < VP_NUM_CORES && has_left_rom(run, hart);
}

}  // namespace vp
