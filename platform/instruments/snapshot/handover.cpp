#include "platform/instruments/snapshot/handover.h"

#include <cstdint>

#include "firmware/sdk/include/vp/dma_regs.h"
#include "firmware/sdk/include/vp/halt.h"
#include "platform/counters/counter_spec.h"
#include "platform/instruments/snapshot/snapshot.h"

namespace vp::snapshot {

bool pass_region(Archive& archive, Simulation& run, Cycle asked) {
  bool had_begun = false;
  archive.part("region", [&] {
    const bool is_open = archive.value(run.roi.region_open());
    const Cycle start = run.roi.region_start();
    const bool awaits_entry =
        start == 0 && !is_restored(run.plan) && (run.plan.has_stub() || run.plan.config.boots_linux());
    had_begun = archive.value(start < asked && (is_open || !awaits_entry));
    if (archive.restores() && is_open) run.roi.mark_region(true);
  });
  return had_begun;
}

void pass_halt_channels(Archive& archive, Simulation& run) {
  constexpr std::uint32_t kInterrupts = 1U << VP_INFO_IRQ_ENABLE_SHIFT;
  const RunPlan& plan = run.plan;
  Soc& soc = run.soc;
  archive.part("halt channels", [&] {
    for (unsigned core = 0; core < soc.cores(); ++core) {
      const Address info = counter_address(VP_HALT_CHANNEL0 + core, VP_COUNTER_EVENT_INFO);
      const Address value = counter_address(VP_HALT_CHANNEL0 + core, VP_COUNTER_VALUE);
      // Otherwise the counter's interrupt may be the program's own.
      const bool is_channel =
          (plan.halt_channels() >> core & 1) != 0 &&
          (plan.has_stub() || (plan.firmware && may_halt(*plan.firmware)) || run.halts[core].halts() != 0);
      const bool is_routed = archive.value(is_channel && (soc.peek32(info) & kInterrupts) != 0);
      const bool is_ready = archive.value(soc.peek32(value) != 0);
      if (!archive.restores() || !is_routed) continue;
      soc.poke32(info, kInterrupts);
      // A core that runs only acknowledges it.
      if (is_ready) soc.poke32(value, VP_RESUME_COMMAND);
    }
    if (archive.restores() && soc.topology().has_port("dma")) soc.poke32(VP_DMA_BASE + VP_DMA_PAUSE, 0);
  });
}

}  // namespace vp::snapshot
