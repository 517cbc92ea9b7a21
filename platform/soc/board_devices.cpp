#include "platform/soc/board_devices.h"

#include "firmware/sdk/include/vp/boot_regs.h"

namespace vp {
namespace {

constexpr DramConfig kRegisterTiming = {.read_cycles = 2, .write_cycles = 2};

}  // namespace

BoardDevices::BoardDevices(SocBuilder& soc, Tap& memory_link)
    : soc_(soc),
      mailbox_("mailbox", soc.clock, VP_MAILBOX_BASE),
      llc_counters_("llc_counters", soc.clock, VP_SOC_CONTROL_BASE,
                    [&soc, &memory_link](LinkObserver& in_front, LinkObserver& behind) {
                      soc.memory.llc_link.add_observer(in_front);
                      memory_link.add_observer(behind);
                    }),
      fll_("fll", soc.clock, VP_FLL_BASE, VP_FLL_SIZE, kRegisterTiming),
      pads_("pads", soc.clock, VP_PADS_BASE, VP_PADS_SIZE, kRegisterTiming),
      iopmp_("iopmp", soc.clock, VP_IOPMP_BASE, VP_IOPMP_SIZE, kRegisterTiming) {
  soc.map({"mailbox"}, mailbox_.bus());
  soc.connect_irq("mailbox", mailbox_.interrupt);
  soc.map({"llc_counters"}, llc_counters_.bus());
  soc.map({"fll"}, fll_.bus());
  soc.map({"pads"}, pads_.bus());
  soc.map({"iopmp"}, iopmp_.bus());
}

void BoardDevices::add_rom(std::span<const std::uint8_t> code) {
  soc_.map({"rom"}, rom_.emplace("rom", soc_.clock, VP_ROM_BASE, VP_ROM_FETCH_BASE, code).bus());
  soc_.memory.crossbar.map_fetches(VP_ROM_FETCH_BASE, VP_ROM_FETCH_SIZE);
}

}  // namespace vp
