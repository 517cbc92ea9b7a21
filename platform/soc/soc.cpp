#include "platform/soc/soc.h"

#include <fmt/core.h>

#include <bit>

#include "platform/soc/factory.h"
#include "platform/soc/port_names.h"

namespace vp {

Soc::Core::Core(Clock& clock, unsigned index, const SocConfig& config)
    : owned_tile(make_tile(clock, index, config.tiles.at(index))),
      tile(*owned_tile),
      spu(fmt::format("spu{}", index).c_str(), clock,
          with_form({.source_shift = 0,
                     .source_mask = 1,
                     .extra_delay = config.apmu.has_own_clock() ? 0 : config.apmu.crossing_cycles,
                     .drop_every = config.fault.core_spu_drop_every},
                    config.spu_fidelity)) {
  if (config.apmu.evu_privilege) tile.tag_events_with_privilege();
  tile.bus().bind(spu.link.in);
  spu.link.add_observer(tally);
}

Soc::Soc(const SocConfig& config, Hooks hooks)
    : clock("clock", config.clock),
      memory(clock, config, std::move(hooks.on_unmapped)),
      memory_spu(
          "memory_spu", clock,
          with_form({.source_shift = kSlotBits, .source_mask = 0xF, .drop_every = config.fault.memory_spu_drop_every},
                    config.spu_fidelity)),
      apmu("apmu", clock, with_form(config.apmu)),
      plic("plic", clock, config.apmu.errata),
      clint("clint", clock),
      uart("uart", clock, std::move(hooks.on_console)) {
  memory.llc.memory().bind(memory_spu.link.in);
  memory_spu.link.out.bind(memory.dram.bus());
  memory_spu.link.add_observer(memory_tally);
  memory_spu.link.add_observer(latency.memory_link());
  memory.llc_link.add_observer(latency.llc_link());
  memory_spu.events.bind(apmu.port(VP_PORT_MEMORY_SPU));

  memory.attach(apmu.bus(), VP_APMU_BASE, VP_APMU_SIZE);
  memory.crossbar.map(VP_ISPM_BASE, config.apmu.ispm_bytes);
  memory.crossbar.map(config.apmu.dspm_base(), config.apmu.dspm_bytes);
  apmu.manager().bind(memory.crossbar.apmu());
  apmu.interrupts.bind(plic.sources(VP_IRQ_COUNTER0));

  memory.attach(plic.bus(), VP_PLIC_BASE, VP_PLIC_SIZE);
  memory.attach(clint.bus(), VP_CLINT_BASE, VP_CLINT_SIZE);
  memory.attach(uart.bus(), VP_UART_BASE, VP_UART_SIZE);
  uart.interrupt.bind(plic.sources(VP_IRQ_UART));

  for (unsigned index = 0; index < VP_NUM_CORES; ++index) {
    cores_[index] = std::make_unique<Core>(clock, index, config);
    connect_core(index);
  }
  // Last, since the crossbar searches its ranges in order.
  board_.emplace(clock, memory, memory_spu.link, plic);
}

void Soc::connect_core(unsigned index) {
  auto& [owned_tile, tile, spu, tally] = core(index);
  spu.link.out.bind(memory.ccu.core(index));
  memory.ccu.snoops(index).bind(tile.snoops());
  spu.link.add_observer(latency.core_link(index));
  spu.events.bind(apmu.port(VP_PORT_CORE_SPU0 + index));
  tile.events.bind(apmu.port(VP_PORT_EVU0 + index));
  memory.attach(tile.evu_registers(), VP_EVU_BASE + VP_EVU_STRIDE * index, VP_EVU_STRIDE);
  plic.contexts.bind(tile.external_interrupts);
  clint.software.bind(tile.software_interrupts);
  clint.timer.bind(tile.timer_interrupts);
}

void Soc::report_links(LinkResult& result, std::vector<std::string>& warnings) const {
  result = {.apmu_cycles = apmu.cycles(), .ports{}};
  const auto add = [&](unsigned number, const Spu* spu) {
    const PortCounts& counts = apmu.port_counts(number);
    PortResult& port = result.ports[kPortNames.at(number - 1)];
    port = {.sent = spu != nullptr ? spu->counts().triggers : counts.arrived,
            .delivered = counts.delivered,
            .lost_in_spu = spu != nullptr ? spu->counts().lost : 0,
            .lost_in_fifo = counts.lost,
            .fifo_peak = counts.fifo_peak};
    port.in_flight = port.sent - port.delivered - port.lost_in_spu - port.lost_in_fifo;
    result.lost_events += port.lost_in_spu + port.lost_in_fifo;
  };
  for (unsigned index = 0; index < VP_NUM_CORES; ++index) {
    add(VP_PORT_EVU0 + index, nullptr);
    add(VP_PORT_CORE_SPU0 + index, &core(index).spu);
  }
  add(VP_PORT_MEMORY_SPU, &memory_spu);
  for (std::string& warning : loss_warnings(result)) warnings.push_back(std::move(warning));
}

void Soc::transfer(Channel channel, Address address, std::span<std::uint8_t> data) {
  check(debug_transfer(*memory.ccu.out().operator->(), channel, address, data), "debug transport was refused");
}

std::uint32_t Soc::peek32(Address address) {
  std::array<std::uint8_t, sizeof(std::uint32_t)> bytes{};
  transfer(kRead, address, bytes);
  return std::bit_cast<std::uint32_t>(bytes);
}

void Soc::poke32(Address address, std::uint32_t value) {
  auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof value>>(value);
  transfer(kWrite, address, bytes);
}

}  // namespace vp
