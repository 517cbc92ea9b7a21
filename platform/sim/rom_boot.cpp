#include "platform/sim/rom_boot.h"

#include <fmt/format.h>

#include "common/data_dir.h"
#include "common/input_error.h"

namespace vp {

void check_rom_boot(const RunConfig& config) {
  const auto refuse = [](const std::string& cause, const std::string& fix) {
    throw InputError("with boot.mode = \"rom\", " + cause, {.hint = fix + ", or leave boot.mode at \"direct\""});
  };
  if (config.bare_harts > 1) refuse("only hart 0 is started, and its program wakes the others", "drop --harts");
  if (is_built_in(config.cores[0].program))
    refuse("core 0 needs a program of your own", "set core0.program to an ELF or .c file");
  for (unsigned core = 0; core < config.soc.cores; ++core) {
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
  for (unsigned hart = 1; hart < plan.config.soc.cores; ++hart) {
    plan.starts[hart] = plan.images.back().entry;
    plan.roi_symbols[hart] = plan.roi_symbols[0];
  }
}

}  // namespace vp
