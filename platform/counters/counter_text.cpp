#include "platform/counters/counter_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "firmware/sdk/include/vp/regs.h"
#include "platform/counters/counter_spec.h"

namespace vp {
namespace {

constexpr unsigned kFieldBits = 0xF;

struct SelField {
  const char* name;
  unsigned mask;
  unsigned value;

  bool accepts(unsigned field) const { return (field & mask) == value; }
};

struct Selector {
  explicit Selector(std::uint32_t word)
      : port{"port", word >> VP_SEL_PORT_MASK_SHIFT & kFieldBits, word >> VP_SEL_PORT_VALUE_SHIFT & kFieldBits},
        source{"source", word >> VP_SEL_SOURCE_MASK_SHIFT & kFieldBits, word >> VP_SEL_SOURCE_VALUE_SHIFT & kFieldBits},
        event{"event", word >> VP_SEL_EVENT_MASK_SHIFT & kFieldBits, word >> VP_SEL_EVENT_VALUE_SHIFT & kFieldBits} {}

  SelField port;
  SelField source;
  SelField event;
};

std::optional<std::string> word_for(const Vocabulary& vocabulary, unsigned value) {
  const auto found = std::ranges::find(vocabulary, value, &Vocabulary::value_type::second);
  return found != vocabulary.end() ? std::optional(found->first) : std::nullopt;
}

std::string packet_event_text(const PacketKind& packet, const SelField& field) {
  if (!packet.port.is_multi_hot()) return *word_for(packet.port.events, packet.event);
  if (!packet.port.is_evu()) {
    const auto word = field.mask == field.value ? word_for(packet.port.events, field.mask) : std::nullopt;
    return word.value_or(fmt::format("events & {:#x} = {:#x}", field.mask, field.value));
  }
  if (field.mask == field.value && std::has_single_bit(field.mask)) {
    return fmt::format("slot {}", std::countr_zero(field.mask));
  }
  return fmt::format("slots & {:#x} = {:#x}", field.mask, field.value);
}

void add_once(std::vector<std::string>& words, const std::string& word) {
  if (std::ranges::count(words, word) == 0) words.push_back(word);
}

bool carries(const EventPort& port, unsigned id) {
  if (!port.is_multi_hot()) return word_for(port.events, id).has_value();
  for (const auto& [word, bit] : port.events) id &= ~bit;
  return port.is_evu() || id == 0;
}

/// With `any_source`, as if each port sent all the sources that it has words for.
std::vector<PacketKind> packets_of(const Selector& selector, const Topology& topology, bool any_source) {
  std::vector<PacketKind> packets;
  if (selector.event.value == 0) return packets;
  for (const EventPort& port : topology.ports()) {
    if (!selector.port.accepts(port.number)) continue;
    for (const auto& [source_name, source] : port.sources) {
      if (!selector.source.accepts(source) || (source != 0 && !port.sends_source && !any_source)) continue;
      for (unsigned event = 1; event <= kFieldBits; ++event) {
        if (selector.event.accepts(event) && carries(port, event)) packets.push_back({port, source, event});
      }
    }
  }
  return packets;
}

}  // namespace

std::vector<PacketKind> selected_packets(std::uint32_t event_sel, const Topology& topology) {
  return packets_of(Selector(event_sel), topology, false);
}

std::optional<std::string> why_never_matches(std::uint32_t event_sel, const Topology& topology) {
  constexpr std::uint32_t kUsedBits = 0xFFFFFF;
  constexpr std::uint32_t kSourceBits = kFieldBits << VP_SEL_SOURCE_MASK_SHIFT | kFieldBits
                                                                                     << VP_SEL_SOURCE_VALUE_SHIFT;
  if ((event_sel & kUsedBits) == 0 || !selected_packets(event_sel, topology).empty()) return std::nullopt;
  const Selector selector(event_sel);
  for (const SelField& field : {selector.port, selector.source, selector.event}) {
    if ((field.value & ~field.mask) == 0) continue;
    return fmt::format("its {} value {:#x} has a bit outside its mask {:#x}", field.name, field.value, field.mask);
  }
  if (selector.event.value == 0) return "its event value is 0";
  const auto port =
      std::ranges::find_if(topology.ports(), [&](const EventPort& one) { return selector.port.accepts(one.number); });
  if (port == topology.ports().end())
    return fmt::format("it selects port {}, and the wired ports are {}", selector.port.value, topology.port_numbers());
  if (!packets_of(selector, topology, true).empty())
    return "it selects a privilege mode, and apmu.evu_privilege is false";
  const std::vector<PacketKind> from_any = packets_of(Selector(event_sel & ~kSourceBits), topology, true);
  if (from_any.empty()) {
    return fmt::format("it selects event {}, {}", selector.event.value,
                       port->is_spu() ? "and an SPU's are 1 to 4" : "which the port " + port->name + " does not have");
  }
  return fmt::format("it selects source {}, which the port {} does not have", selector.source.value,
                     from_any.front().port.name);
}

std::string event_sel_text(std::uint32_t event_sel, const Topology& topology) {
  const Selector selector(event_sel);
  std::vector<std::string> events;
  std::vector<std::string> ports;
  std::vector<std::string> sources;
  for (const PacketKind& packet : packets_of(selector, topology, true)) {
    add_once(events, packet_event_text(packet, selector.event));
    add_once(ports, packet.port.name);
    add_once(sources, *word_for(packet.port.sources, packet.source));
  }
  if (events.empty()) return "nothing";
  const std::string text = fmt::format("{} on {}", fmt::join(events, "|"), fmt::join(ports, "|"));
  return selector.source.mask == 0 ? text : fmt::format("{} from {}", text, fmt::join(sources, "|"));
}

std::string event_info_text(std::uint32_t event_info) {
  const auto field = [event_info](unsigned shift, unsigned bits) { return event_info >> shift & ((1U << bits) - 1); };
  const std::string interrupt = field(VP_INFO_IRQ_ENABLE_SHIFT, 1) != 0 ? ", interrupt" : "";
  if (field(VP_INFO_ENABLE_SHIFT, 1) == 0) return "count" + interrupt;
  const unsigned opcode = field(VP_INFO_OP_SHIFT, 5);
  std::string text = word_for(operation_words(), opcode).value_or(fmt::format("unknown operation {}", opcode));
  if (opcode > VP_OP_KEEP_MIN) text += fmt::format(" {}", field(VP_INFO_LOWER_SHIFT, 4));
  if (takes_range(opcode)) text += fmt::format("..{}", field(VP_INFO_UPPER_SHIFT, 4));
  return fmt::format("{} bits {}:{}{}", text, field(VP_INFO_SLICE_END_SHIFT, 5), field(VP_INFO_SLICE_START_SHIFT, 5),
                     interrupt);
}

std::string evu_event_name(unsigned code) { return word_for(evu_event_words(), code).value_or("none"); }

}  // namespace vp
