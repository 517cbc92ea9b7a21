#include "platform/counters/counter_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "firmware/sdk/include/vp/regs.h"
#include "platform/counters/vocabulary.h"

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

bool is_evu_port(unsigned port) { return port < VP_PORT_CORE_SPU0; }

std::optional<std::string> word_for(const Vocabulary& vocabulary, unsigned value) {
  const auto found = std::ranges::find(vocabulary, value, &Vocabulary::value_type::second);
  return found != vocabulary.end() ? std::optional(found->first) : std::nullopt;
}

std::string packet_event_text(const PacketKind& packet, const SelField& field) {
  if (!is_evu_port(packet.port)) return *word_for(spu_event_words(), packet.event);
  if (field.mask == field.value && std::has_single_bit(field.mask)) {
    return fmt::format("slot {}", std::countr_zero(field.mask));
  }
  return fmt::format("slots & {:#x} = {:#x}", field.mask, field.value);
}

void add_once(std::vector<std::string>& words, const std::string& word) {
  if (std::ranges::count(words, word) == 0) words.push_back(word);
}

}  // namespace

std::vector<PacketKind> selected_packets(std::uint32_t event_sel, bool evu_privilege) {
  const Selector selector(event_sel);
  std::vector<PacketKind> packets;
  if (selector.event.value == 0) return packets;
  for (const auto& [port_name, port] : port_words()) {
    if (!selector.port.accepts(port)) continue;
    const unsigned last_event = is_evu_port(port) ? kFieldBits : VP_SPU_WRITE_RESPONSE;
    for (const auto& [source_name, source] : source_words(port)) {
      if (!selector.source.accepts(source) || (is_evu_port(port) && !evu_privilege && source != 0)) continue;
      for (unsigned event = 1; event <= last_event; ++event) {
        if (selector.event.accepts(event)) packets.push_back({port, source, event});
      }
    }
  }
  return packets;
}

std::optional<std::string> why_never_matches(std::uint32_t event_sel, bool evu_privilege) {
  constexpr std::uint32_t kUsedBits = 0xFFFFFF;
  constexpr std::uint32_t kSourceBits = kFieldBits << VP_SEL_SOURCE_MASK_SHIFT | kFieldBits
                                                                                     << VP_SEL_SOURCE_VALUE_SHIFT;
  if ((event_sel & kUsedBits) == 0 || !selected_packets(event_sel, evu_privilege).empty()) return std::nullopt;
  const Selector selector(event_sel);
  for (const SelField& field : {selector.port, selector.source, selector.event}) {
    if ((field.value & ~field.mask) == 0) continue;
    return fmt::format("its {} value {:#x} has a bit outside its mask {:#x}", field.name, field.value, field.mask);
  }
  if (selector.event.value == 0) return "its event value is 0";
  if (std::ranges::none_of(port_words(), [&](const auto& port) { return selector.port.accepts(port.second); })) {
    return fmt::format("it selects port {}, and the wired ports are 1 to {}", selector.port.value, port_words().size());
  }
  if (!selected_packets(event_sel, true).empty()) return "it selects a privilege mode, and apmu.evu_privilege is false";
  const std::vector<PacketKind> from_any = selected_packets(event_sel & ~kSourceBits, true);
  if (from_any.empty()) return fmt::format("it selects event {}, and an SPU's are 1 to 4", selector.event.value);
  return fmt::format("it selects source {}, which the port {} does not have", selector.source.value,
                     *word_for(port_words(), from_any.front().port));
}

std::string event_sel_text(std::uint32_t event_sel) {
  const Selector selector(event_sel);
  std::vector<std::string> events;
  std::vector<std::string> ports;
  std::vector<std::string> sources;
  for (const PacketKind& packet : selected_packets(event_sel, true)) {
    add_once(events, packet_event_text(packet, selector.event));
    add_once(ports, *word_for(port_words(), packet.port));
    add_once(sources, *word_for(source_words(packet.port), packet.source));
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
