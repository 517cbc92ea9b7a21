#include "platform/soc/board_devices.h"

#include "firmware/sdk/include/vp/boot_regs.h"

namespace vp {
namespace {

constexpr DramConfig kRegisterTiming = {.read_cycles = 2, .write_cycles = 2};

}  // namespace

BoardDevices::BoardDevices(Clock& clock, MemorySystem& memory, Tap& memory_link, Plic& plic)
    : clock_(clock),
      memory_(memory),
      mailbox_("mailbox", clock),
      llc_counters_("llc_counters", clock,
                    [&memory, &memory_link](LinkObserver& in_front, LinkObserver& behind) {
                      memory.llc_link.add_observer(in_front);
                      memory_link.add_observer(behind);
                    }),
      fll_("fll", clock, VP_FLL_BASE, VP_FLL_SIZE, kRegisterTiming),
      pads_("pads", clock, VP_PADS_BASE, VP_PADS_SIZE, kRegisterTiming),
      iopmp_("iopmp", clock, VP_IOPMP_BASE, VP_IOPMP_SIZE, kRegisterTiming) {
  memory.attach(mailbox_.bus(), VP_MAILBOX_BASE, VP_MAILBOX_SIZE);
  mailbox_.interrupt.bind(plic.sources(VP_IRQ_MAILBOX));
  memory.attach(llc_counters_.bus(), VP_SOC_CONTROL_BASE, VP_LLC_COUNTERS_END);
  memory.attach(fll_.bus(), VP_FLL_BASE, VP_FLL_SIZE);
  memory.attach(pads_.bus(), VP_PADS_BASE, VP_PADS_SIZE);
  memory.attach(iopmp_.bus(), VP_IOPMP_BASE, VP_IOPMP_SIZE);
}

void BoardDevices::add_rom(std::span<const std::uint8_t> code) {
  memory_.attach(rom_.emplace("rom", clock_, code).bus(), VP_ROM_BASE, VP_ROM_SIZE);
  memory_.crossbar.map_fetches(VP_ROM_FETCH_BASE, VP_ROM_FETCH_SIZE);
}

}  // namespace vp
