#include "platform/cli/pe_test/bench.h"

#include <fmt/core.h>

#include <algorithm>

#include "platform/soc/factory.h"

namespace vp::pe_test {

Bench::Bench(const SocConfig& config, const StandInConfig& stand_ins, const TestCase& test)
    : clock("clock", config.clock),
      memory(clock, config,
             [this](const UnmappedAccess& access) {
               if (!unmapped) unmapped = access;
               clock.stop();
             }),
      apmu("apmu", clock, with_form(config.apmu)),
      plic("plic", clock, config.apmu.errata),
      clint("clint", clock),
      uart("uart", clock, [this](char character) { console += character; }),
      evus("evus", clock),
      player("player", clock, apmu, evus, test.bursts) {
  memory.llc.memory().bind(memory.dram.bus());
  memory.attach(apmu.bus(), VP_APMU_BASE, VP_APMU_SIZE);
  memory.crossbar.map(VP_ISPM_BASE, config.apmu.ispm_bytes);
  memory.crossbar.map(config.apmu.dspm_base(), config.apmu.dspm_bytes);
  apmu.manager().bind(memory.crossbar.apmu());
  apmu.interrupts.bind(plic.sources(VP_IRQ_COUNTER0));
  memory.attach(plic.bus(), VP_PLIC_BASE, VP_PLIC_SIZE);
  memory.attach(clint.bus(), VP_CLINT_BASE, VP_CLINT_SIZE);
  memory.attach(uart.bus(), VP_UART_BASE, VP_UART_SIZE);
  memory.attach(evus.bus(), VP_EVU_BASE, VP_NUM_CORES * VP_EVU_STRIDE);

  for (unsigned index = 0; index < VP_NUM_CORES; ++index) {
    StubCore& core = cores.emplace_back(
        fmt::format("core{}", index).c_str(), clock, index, stand_ins.idle[index] ? kNever : test.ready_from[index],
        stand_ins.reaction_cycles, [this](const Decision& taken) { decisions.push_back(taken); });
    core.bus.socket.bind(memory.ccu.core(index));
    memory.ccu.snoops(index).bind(core.snoops.socket());
    apmu.interrupts.bind(core.interrupts);
  }
  clock.elaborate();
}

bool Bench::has_unread_command(Cycle cycle) const {
  return std::ranges::any_of(cores, [cycle](const StubCore& core) { return core.unread_since() <= cycle; });
}

}  // namespace vp::pe_test
