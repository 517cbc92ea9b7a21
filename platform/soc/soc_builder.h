#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/bus/tap.h"
#include "models/devices/clint.h"
#include "models/devices/plic.h"
#include "models/devices/uart.h"
#include "models/memory/coherence_unit.h"
#include "models/memory/crossbar.h"
#include "models/memory/llc_block.h"
#include "models/memory/ram.h"
#include "models/monitor/apmu.h"
#include "models/monitor/spu.h"
#include "platform/soc/soc_config.h"
#include "platform/soc/topology.h"

namespace vp {

/// The only wiring. It has the blocks that all others are joined to, and joins each at the place that the topology has
/// for its name. The owner adds the cores, and joins memory.llc.memory() to memory.dram.bus(), with or without a tap.
/// All of it comes before clock.elaborate(), and throws InputError for a name that is unknown or wired already.
class SocBuilder {
 public:
  struct Hooks {
    std::function<void(char)> on_console{};
    std::function<void(const UnmappedAccess&)> on_unmapped{};
  };

  /// The path from the cores' ports to memory.
  struct MemorySystem {
    MemorySystem(SocBuilder& soc, const SocConfig& config, std::function<void(const UnmappedAccess&)> on_unmapped);
    /// Declares a range, and maps it.
    void attach(TargetSocket& socket, Address base, Address bytes);

    SocBuilder& builder;
    CoherenceUnit ccu;
    Crossbar crossbar;
    /// Between the crossbar and the LLC.
    Tap llc_link;
    std::unique_ptr<LlcBlock> owned_llc;
    LlcBlock& llc = *owned_llc;
    std::unique_ptr<Memory> owned_dram;
    Memory& dram = *owned_dram;
    Ram sram;
  };

  /// What feeds an event port.
  struct EventSource {
    Output<EventPacket>& events;
    Spu* spu = nullptr;
  };

  /// `topology` is that of the configuration, perhaps with more parts.
  SocBuilder(const SocConfig& config, Hooks hooks, std::optional<Topology> topology = {});

  const Topology& topology() const { return topology_; }
  /// Adds a Manager, AddressRange, Interrupt or EventPort that the configuration does not have.
  template <typename Part>
  void declare(Part part) {
    topology_.add(std::move(part));
  }

  /// A manager with caches, on the coherence unit.
  void add_core(unsigned index, InitiatorSocket& bus, SnoopPort& snoops);
  /// One without caches. Unless it is declared coherent it sees the LLC, and none of the cores' caches.
  void add_manager(const std::string& name, InitiatorSocket& bus);
  void map(const std::vector<std::string>& ranges, TargetSocket& socket);
  void connect_irq(const std::string& name, Output<InterruptLines>& lines);
  void add_event_port(const std::string& name, Output<EventPacket>& events);
  void add_event_port(const std::string& name, Spu& spu);
  /// `what` is "manager", "range", "interrupt" or "event port".
  bool is_wired(const char* what, const std::string& name) const { return wired_.contains({what, name}); }
  /// By the name of the port.
  const std::map<std::string, EventSource>& event_sources() const { return event_sources_; }

  Clock clock;
  MemorySystem memory;
  Apmu apmu;
  Plic plic;
  Clint clint;
  Uart uart;

 protected:
  static DramConfig sram_timing() { return {.read_cycles = 2, .write_cycles = 2}; }

 private:
  void wire_once(const char* what, const std::string& name);

  Topology topology_;
  std::set<std::pair<std::string, std::string>> wired_;
  std::map<std::string, EventSource> event_sources_;
};

}  // namespace vp
