#include "platform/soc/memory_system.h"

#include "firmware/sdk/include/vp/boot_regs.h"
#include "platform/soc/factory.h"

namespace vp {
namespace {

constexpr DramConfig kSramTiming = {.read_cycles = 2, .write_cycles = 2};

}  // namespace

MemorySystem::MemorySystem(Clock& clock, const SocConfig& config,
                           std::function<void(const UnmappedAccess&)> on_unmapped)
    : ccu("ccu", clock, config.ccu),
      crossbar("crossbar", clock, config.crossbar, std::move(on_unmapped)),
      llc_link("llc_link", clock),
      owned_llc(make_llc(clock, config.llc)),
      llc(*owned_llc),
      dram("dram", clock, VP_DRAM_BASE, VP_DRAM_SIZE, config.dram),
      sram("sram", clock, VP_SRAM_BASE, VP_SRAM_SIZE, kSramTiming) {
  ccu.out().bind(crossbar.cores());
  llc_link.out.bind(llc.bus());
  attach(llc_link.in, VP_DRAM_BASE, VP_DRAM_SIZE);
  crossbar.map(VP_LLC_SCRATCHPAD_BASE, VP_LLC_SCRATCHPAD_SIZE);
  attach(llc.registers(), VP_LLC_CONFIG_BASE, VP_LLC_CONFIG_SIZE);
  crossbar.map(VP_SOC_CONTROL_BASE + VP_LLC_COUNTERS_END, VP_SOC_CONTROL_SIZE - VP_LLC_COUNTERS_END);
  attach(sram.bus(), VP_SRAM_BASE, VP_SRAM_SIZE);
}

void MemorySystem::attach(TargetSocket& socket, Address base, Address bytes) {
  crossbar.add_subordinate().bind(socket);
  crossbar.map(base, bytes);
}

}  // namespace vp
