#include "platform/soc/soc.h"

#include <fmt/core.h>

#include <bit>

#include "firmware/sdk/include/vp/boot_regs.h"
#include "platform/soc/factory.h"

namespace vp {

Soc::Core::Core(Clock& clock, unsigned index, const SocConfig& config)
    : owned_tile(make_tile(clock, index, config)),
      tile(*owned_tile),
      spu(fmt::format("spu{}", index).c_str(), clock,
          {.source_shift = 0,
           .source_mask = 1,
           .extra_delay = config.apmu.has_own_clock() ? 0 : config.apmu.crossing_cycles,
           .drop_every = config.fault.core_spu_drop_every,
           .fidelity = config.spu_fidelity}) {
  if (config.apmu.evu_privilege) tile.tag_events_with_privilege();
  tile.bus().bind(spu.link.in);
  spu.link.add_observer(tally);
}

Soc::Soc(const SocConfig& config, Hooks hooks, std::optional<Topology> parts)
    : SocBuilder(config, std::move(hooks), std::move(parts)),
      memory_spu("memory_spu", clock,
                 {.source_shift = kSlotBits,
                  .source_mask = kMaxSources - 1,
                  .drop_every = config.fault.memory_spu_drop_every,
                  .fidelity = config.spu_fidelity}),
      mailbox_("mailbox", clock, VP_MAILBOX_BASE),
      llc_counters_("llc_counters", clock, VP_SOC_CONTROL_BASE,
                    [this](LinkObserver& in_front, LinkObserver& behind) {
                      memory.llc_link.add_observer(in_front);
                      memory_spu.link.add_observer(behind);
                    }),
      fll_("fll", clock, VP_FLL_BASE, VP_FLL_SIZE, sram_timing()),
      pads_("pads", clock, VP_PADS_BASE, VP_PADS_SIZE, sram_timing()),
      iopmp_("iopmp", clock, VP_IOPMP_BASE, VP_IOPMP_SIZE, sram_timing()) {
  memory.llc.memory().bind(memory_spu.link.in);
  memory_spu.link.out.bind(memory.dram.bus());
  memory_spu.link.add_observer(memory_tally);
  memory_spu.link.add_observer(latency.memory_link());
  memory.llc_link.add_observer(latency.llc_link());
  add_event_port(std::string(Topology::kMemoryPort), memory_spu);

  for (unsigned index = 0; index < config.cores; ++index) {
    cores_.push_back(std::make_unique<Core>(clock, index, config));
    connect_core(index);
  }
  // Last, since the crossbar searches its ranges in order.
  map({"mailbox"}, mailbox_.bus());
  connect_irq("mailbox", mailbox_.interrupt);
  map({"llc_counters"}, llc_counters_.bus());
  map({"fll"}, fll_.bus());
  map({"pads"}, pads_.bus());
  map({"iopmp"}, iopmp_.bus());
}

void Soc::add_boot_rom(std::span<const std::uint8_t> code) {
  map({"rom"}, rom_.emplace("rom", clock, VP_ROM_BASE, VP_ROM_FETCH_BASE, code).bus());
  memory.crossbar.map_fetches(VP_ROM_FETCH_BASE, VP_ROM_FETCH_SIZE);
}

void Soc::connect_core(unsigned index) {
  auto& [owned_tile, tile, spu, tally] = core(index);
  add_core(index, spu.link.out, tile.snoops());
  spu.link.add_observer(latency.core_link(index));
  add_event_port(topology().spu_port(index).name, spu);
  const std::string evu = fmt::format("evu{}", index);
  if (topology().has_port(evu)) add_event_port(evu, tile.events);
  map({evu}, tile.evu_registers());
  plic.contexts.bind(tile.external_interrupts);
  clint.software.bind(tile.software_interrupts);
  clint.timer.bind(tile.timer_interrupts);
}

void Soc::report_links(LinkResult& result, std::vector<std::string>& warnings) const {
  result = {.apmu_cycles = apmu.cycles(), .ports{}};
  for (const auto& [name, source] : event_sources()) {
    const Spu* spu = source.spu;
    const PortCounts counts = apmu.port_counts(topology().port(name).number);
    PortResult& port = result.ports[name];
    port = {.sent = spu != nullptr ? spu->counts().triggers : counts.arrived,
            .delivered = counts.delivered,
            .lost_in_spu = spu != nullptr ? spu->counts().lost : 0,
            .lost_in_fifo = counts.lost,
            .fifo_peak = counts.fifo_peak};
    port.in_flight = port.sent - port.delivered - port.lost_in_spu - port.lost_in_fifo;
    result.lost_events += port.lost_in_spu + port.lost_in_fifo;
  }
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
