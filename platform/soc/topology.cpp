#include "platform/soc/topology.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "common/input_error.h"
#include "firmware/sdk/include/vp/boot_regs.h"
#include "models/memory/axi_ids.h"
#include "platform/soc/soc_config.h"

namespace vp {
namespace {

template <typename Part, typename Id, typename Field>
const Part& part_with(const std::vector<Part>& parts, const Id& id, Field field, const char* what) {
  const auto found = std::ranges::find(parts, id, field);
  if (found != parts.end()) return *found;
  throw InputError(fmt::format("the SoC has no {} '{}'", what, id), {.hint = "declare it before it is wired"});
}

/// `overlaps` tells whether another part has the new one's `place`.
template <typename Part, typename Overlaps>
void append(std::vector<Part>& parts, Part part, const std::string& place, const Overlaps& overlaps,
            const std::string& hint) {
  if (std::ranges::count(parts, part.name, &Part::name) != 0)
    throw InputError(fmt::format("the SoC already has a '{}'", part.name), {.hint = "choose another name"});
  if (const auto other = std::ranges::find_if(parts, overlaps); other != parts.end()) {
    throw InputError(fmt::format("'{}' cannot have {}, which '{}' uses", part.name, place, other->name),
                     {.hint = hint});
  }
  parts.push_back(std::move(part));
}

void require(bool exists, const std::string& name, const std::string& place, std::string hint) {
  if (!exists) throw InputError(fmt::format("'{}' cannot have {}", name, place), {.hint = std::move(hint)});
}

void add_memory_map(Topology& topology, const ApmuConfig& apmu) {
  for (const AddressRange& range : std::initializer_list<AddressRange>{
           {"rom", VP_ROM_BASE, VP_ROM_SIZE},
           {"clint", VP_CLINT_BASE, VP_CLINT_SIZE},
           {"plic", VP_PLIC_BASE, VP_PLIC_SIZE},
           {"llc_config", VP_LLC_CONFIG_BASE, VP_LLC_CONFIG_SIZE},
           {"mailbox", VP_MAILBOX_BASE, VP_MAILBOX_SIZE},
           {"apmu", VP_APMU_BASE, VP_APMU_SIZE},
           {"ispm", VP_ISPM_BASE, apmu.ispm_bytes},
           {"dspm", apmu.dspm_base(), apmu.dspm_bytes},
           {"fll", VP_FLL_BASE, VP_FLL_SIZE},
           {"pads", VP_PADS_BASE, VP_PADS_SIZE},
           {"llc_counters", VP_SOC_CONTROL_BASE, VP_LLC_COUNTERS_END},
           {"soc_control", VP_SOC_CONTROL_BASE + VP_LLC_COUNTERS_END, VP_SOC_CONTROL_SIZE - VP_LLC_COUNTERS_END},
           {"sram", VP_SRAM_BASE, VP_SRAM_SIZE},
           {"uart", VP_UART_BASE, VP_UART_SIZE},
           {"iopmp", VP_IOPMP_BASE, VP_IOPMP_SIZE},
           {"llc_scratchpad", VP_LLC_SCRATCHPAD_BASE, VP_LLC_SCRATCHPAD_SIZE},
           {"dram", VP_DRAM_BASE, VP_DRAM_SIZE}}) {
    topology.add(range);
  }
}

void add_core(Topology& topology, unsigned core) {
  const std::string number = std::to_string(core);
  const Vocabulary caches = {{"fetch", 0}, {"data", 1}};
  topology.add(Manager{"core" + number, core, "cores"});
  topology.add(AddressRange{"evu" + number, VP_EVU_BASE + VP_EVU_STRIDE * core, VP_EVU_STRIDE});
  topology.add(
      EventPort{"spu" + number, VP_PORT_CORE_SPU(core), EventPort::Kind::kSpu, spu_event_words(), caches, core});
}

void add_evu_port(Topology& topology, const SocConfig& config, unsigned core, unsigned number) {
  const Vocabulary modes = {{"user", 0}, {"supervisor", 1}, {"machine", 3}};
  topology.add(EventPort{fmt::format("evu{}", core), number, EventPort::Kind::kEvu, evu_event_words(), modes, core,
                         config.apmu.evu_privilege});
}

/// Those that are needed come first. Each keeps the board's number if it can.
void allot_evu_ports(Topology& topology, const SocConfig& config) {
  std::vector<unsigned> free;
  for (unsigned number = 1; number <= VP_NUM_PORTS; ++number) {
    if (std::ranges::count(topology.ports(), number, &EventPort::number) == 0) free.push_back(number);
  }
  const std::size_t needed = std::count(config.needs_evu.begin(), config.needs_evu.begin() + config.cores, true);
  if (needed > free.size()) {
    throw InputError(fmt::format("the run needs {} event ports, and the APMU has {}", topology.ports().size() + needed,
                                 VP_NUM_PORTS),
                     {.notes = {fmt::format("{} are for EVUs, and the SPUs and other blocks come first", needed)},
                      .hint = "count the events of fewer cores' EVUs; the victim's always has a port"});
  }
  std::vector<unsigned> cores(config.cores);
  std::iota(cores.begin(), cores.end(), 0);
  std::stable_partition(cores.begin(), cores.end(), [&config](unsigned core) { return config.needs_evu.at(core); });
  cores.resize(std::min(cores.size(), free.size()));
  std::ranges::sort(cores);
  for (const unsigned core : cores) {
    auto place = std::ranges::find(free, VP_PORT_EVU0 + core);
    if (core >= VP_BOARD_CORES || place == free.end()) place = free.begin();
    add_evu_port(topology, config, core, *place);
    free.erase(place);
  }
}

}  // namespace

Vocabulary spu_event_words() {
  return {{"read_request", VP_SPU_READ_REQUEST},
          {"write_request", VP_SPU_WRITE_REQUEST},
          {"read_response", VP_SPU_READ_RESPONSE},
          {"write_response", VP_SPU_WRITE_RESPONSE}};
}

Vocabulary evu_event_words() {
  return {{"icache_miss", VP_EVU_ICACHE_MISS},
          {"dcache_miss", VP_EVU_DCACHE_MISS},
          {"itlb_miss", VP_EVU_ITLB_MISS},
          {"dtlb_miss", VP_EVU_DTLB_MISS},
          {"load", VP_EVU_LOAD},
          {"store", VP_EVU_STORE},
          {"trap", VP_EVU_TRAP},
          {"trap_return", VP_EVU_TRAP_RETURN},
          {"branch", VP_EVU_BRANCH},
          {"mispredict", VP_EVU_MISPREDICT},
          {"branch_exception", VP_EVU_BRANCH_EXCEPTION},
          {"call", VP_EVU_CALL},
          {"return", VP_EVU_RETURN},
          {"scoreboard_full", VP_EVU_SCOREBOARD_FULL},
          {"fetch_empty", VP_EVU_FETCH_EMPTY},
          {"icache_request", VP_EVU_ICACHE_REQUEST},
          {"dcache_request", VP_EVU_DCACHE_REQUEST},
          {"dcache_eviction", VP_EVU_DCACHE_EVICTION},
          {"tlb_flush", VP_EVU_TLB_FLUSH},
          {"integer", VP_EVU_INTEGER},
          {"float", VP_EVU_FLOAT},
          {"issue_stall", VP_EVU_ISSUE_STALL},
          {"milestone", VP_EVU_MILESTONE},
          {"walk", VP_EVU_WALK},
          {"walk_read", VP_EVU_WALK_READ},
          {"walk_4k", VP_EVU_WALK_4K},
          {"walk_2m", VP_EVU_WALK_2M},
          {"walk_1g", VP_EVU_WALK_1G},
          {"walk_fault", VP_EVU_WALK_FAULT}};
}

void Topology::add(Manager manager) {
  const std::pair word(manager.name, manager.source);
  const std::string place = fmt::format("the source {}", manager.source);
  require(manager.source < kMaxSources, manager.name, place, fmt::format("there is room for {} managers", kMaxSources));
  const auto overlaps = [&](const Manager& other) { return other.source == word.second; };
  append(managers_, std::move(manager), place, overlaps, "choose another source");
  for (EventPort& port : ports_) {
    if (port.name == kMemoryPort) port.sources.push_back(word);
  }
}

void Topology::add(AddressRange range) {
  const Address first = range.base;
  const Address last = range.base + range.bytes - 1;
  const std::string place = fmt::format("the addresses {:#x} to {:#x}", first, last);
  require(range.bytes != 0 && first <= last, range.name, place, "give it at least one byte");
  const auto overlaps = [&](const AddressRange& other) {
    return other.base <= last && first < other.base + other.bytes;
  };
  append(ranges_, std::move(range), place, overlaps, "the board has nothing from 0x60000000 to 0x6fffffff");
}

void Topology::add(Interrupt interrupt) {
  const unsigned first = interrupt.source;
  const unsigned end = first + interrupt.lines;
  const std::string place = fmt::format("the interrupt {}", first);
  require(first != 0 && end <= VP_PLIC_NUM_SOURCES, interrupt.name, place,
          fmt::format("the PLIC's sources are 1 to {}", VP_PLIC_NUM_SOURCES - 1));
  const auto overlaps = [&](const Interrupt& other) {
    return other.source < end && first < other.source + other.lines;
  };
  append(interrupts_, std::move(interrupt), place, overlaps,
         fmt::format("the board uses none from {} to {}", VP_IRQ_MAILBOX + 1, VP_IRQ_COUNTER0 - 1));
}

void Topology::add(EventPort port) {
  const unsigned number = port.number;
  const std::string place = fmt::format("the event port {}", number);
  const std::string hint =
      fmt::format("the APMU has ports 1 to {}, of which {} are taken", VP_NUM_PORTS, port_numbers());
  require(number >= 1 && number <= VP_NUM_PORTS, port.name, place, hint);
  append(
      ports_, std::move(port), place, [&](const EventPort& other) { return other.number == number; }, hint);
  std::ranges::sort(ports_, {}, &EventPort::number);
}

const Manager& Topology::manager(std::string_view name) const {
  return part_with(managers_, name, &Manager::name, "manager");
}
const Manager& Topology::manager(unsigned source) const {
  return part_with(managers_, source, &Manager::source, "manager");
}
const AddressRange& Topology::range(std::string_view name) const {
  return part_with(ranges_, name, &AddressRange::name, "range");
}
const Interrupt& Topology::interrupt(std::string_view name) const {
  return part_with(interrupts_, name, &Interrupt::name, "interrupt");
}
const EventPort& Topology::port(std::string_view name) const {
  return part_with(ports_, name, &EventPort::name, "event port");
}
const EventPort& Topology::port(unsigned number) const {
  return part_with(ports_, number, &EventPort::number, "event port");
}

std::string Topology::port_numbers() const {
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < ports_.size(); first = ++last) {
    while (last + 1 < ports_.size() && ports_[last + 1].number == ports_[last].number + 1) ++last;
    runs.push_back(std::to_string(ports_[first].number));
    if (last != first) runs.back() += fmt::format(" to {}", ports_[last].number);
  }
  return fmt::to_string(fmt::join(runs, ", "));
}

bool Topology::has_port(std::string_view name) const { return std::ranges::count(ports_, name, &EventPort::name) != 0; }

unsigned Topology::next_source() const { return std::ranges::max(managers_, {}, &Manager::source).source + 1; }

Topology topology_of(const SocConfig& config, const std::function<void(Topology&)>& add_more) {
  Topology topology;
  add_memory_map(topology, config.apmu);
  topology.add(
      EventPort{std::string(Topology::kMemoryPort), VP_PORT_MEMORY_SPU, EventPort::Kind::kSpu, spu_event_words()});
  const bool is_large = config.cores > VP_BOARD_CORES;
  for (unsigned core = 0; core < config.cores; ++core) {
    add_core(topology, core);
    if (!is_large) add_evu_port(topology, config, core, VP_PORT_EVU0 + core);
  }
  topology.add(Manager{std::string(Topology::kPe), VP_CORE_PLACES(config.cores), "apmu"});
  topology.add(Interrupt{"uart", VP_IRQ_UART});
  topology.add(Interrupt{"mailbox", VP_IRQ_MAILBOX});
  topology.add(Interrupt{"apmu", VP_IRQ_COUNTER0, VP_NUM_COUNTERS});
  if (add_more) add_more(topology);
  if (is_large) allot_evu_ports(topology, config);
  return topology;
}

const Topology& board_topology() {
  static const Topology topology = topology_of({});
  return topology;
}

}  // namespace vp
