#include "platform/soc/soc_builder.h"

#include <fmt/core.h>

#include "common/input_error.h"
#include "platform/soc/factory.h"

namespace vp {
namespace {

ApmuConfig apmu_config_of(const SocConfig& soc) {
  ApmuConfig apmu = soc.apmu;
  apmu.replay = soc.replay.enabled;
  return apmu;
}

}  // namespace

// Not an aggregate: its modules' names would all live until the last was made, and so nest.
SocBuilder::MemorySystem::MemorySystem(SocBuilder& soc, const SocConfig& config,
                                       std::function<void(const UnmappedAccess&)> on_unmapped)
    : builder(soc),
      ccu("ccu", soc.clock, config.ccu, config.cores),
      crossbar("crossbar", soc.clock, config.crossbar, std::move(on_unmapped)),
      llc_link("llc_link", soc.clock),
      owned_llc(make_llc(soc.clock, config.llc)),
      owned_dram(make_dram(soc.clock, config.dram)),
      sram("sram", soc.clock, VP_SRAM_BASE, VP_SRAM_SIZE, sram_timing()) {}

SocBuilder::SocBuilder(const SocConfig& config, Hooks hooks, std::optional<Topology> topology)
    : clock("clock", config.clock),
      memory(*this, config, std::move(hooks.on_unmapped)),
      apmu("apmu", clock, apmu_config_of(config)),
      plic("plic", clock, VP_PLIC_BASE, config.apmu.errata, VP_CORE_PLACES(config.cores)),
      clint("clint", clock, VP_CLINT_BASE, VP_CORE_PLACES(config.cores)),
      uart("uart", clock, VP_UART_BASE, std::move(hooks.on_console)),
      topology_(topology ? std::move(*topology) : topology_of(config)) {
  const Manager& core0 = topology_.manager("core0");
  memory.ccu.out().bind(memory.crossbar.add_manager(core0.port, core0.source, config.cores));
  add_manager(std::string(Topology::kPe), apmu.manager());
  memory.llc_link.out.bind(memory.llc.bus());
  // The busiest first, since the crossbar searches its ranges in order.
  map({"dram", "llc_scratchpad"}, memory.llc_link.in);
  map({"llc_config", "soc_control"}, memory.llc.registers());
  map({"sram"}, memory.sram.bus());
  map({"apmu", "ispm", "dspm"}, apmu.bus());
  map({"plic"}, plic.bus());
  map({"clint"}, clint.bus());
  map({"uart"}, uart.bus());
  connect_irq("apmu", apmu.interrupts);
  connect_irq("uart", uart.interrupt);
}

void SocBuilder::MemorySystem::attach(TargetSocket& socket, Address base, Address bytes) {
  builder.declare(AddressRange{socket.name(), base, bytes});
  builder.map({socket.name()}, socket);
}

void SocBuilder::wire_once(const char* what, const std::string& name) {
  if (wired_.emplace(what, name).second) return;
  throw InputError(fmt::format("the {} '{}' is wired twice", what, name), {.hint = "declare one for each block"});
}

void SocBuilder::add_core(unsigned index, InitiatorSocket& bus, SnoopPort& snoops) {
  wire_once("manager", topology_.manager(index).name);
  bus.bind(memory.ccu.core(index));
  memory.ccu.connect_cache(index, snoops);
}

void SocBuilder::add_manager(const std::string& name, InitiatorSocket& bus) {
  const Manager& manager = topology_.manager(name);
  wire_once("manager", name);
  if (manager.is_coherent) {
    memory.crossbar.add_source(manager.source);
    return bus.bind(memory.ccu.add_requester(name));
  }
  bus.bind(memory.crossbar.add_manager(manager.port.empty() ? name : manager.port, manager.source));
}

void SocBuilder::map(const std::vector<std::string>& ranges, TargetSocket& socket) {
  for (const std::string& name : ranges) wire_once("range", topology_.range(name).name);
  memory.crossbar.add_subordinate().bind(socket);
  for (const std::string& name : ranges) memory.crossbar.map(topology_.range(name).base, topology_.range(name).bytes);
}

void SocBuilder::connect_irq(const std::string& name, Output<InterruptLines>& lines) {
  const unsigned source = topology_.interrupt(name).source;
  wire_once("interrupt", name);
  lines.bind(plic.sources(source));
}

void SocBuilder::add_event_port(const std::string& name, Output<EventPacket>& events) {
  const unsigned number = topology_.port(name).number;
  wire_once("event port", name);
  events.bind(apmu.port(number));
  event_sources_.emplace(name, EventSource{events});
}

void SocBuilder::add_event_port(const std::string& name, Spu& spu) {
  add_event_port(name, spu.events);
  event_sources_.at(name).spu = &spu;
}

}  // namespace vp
