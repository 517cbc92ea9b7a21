#include "platform/cli/pe_test/event_player.h"

#include <algorithm>
#include <utility>

namespace vp::pe_test {

EvuRegisters::EvuRegisters(const sc_core::sc_module_name& name, Clock& clock)
    : Peripheral(name, clock, VP_EVU_BASE, VP_NUM_CORES * VP_EVU_STRIDE) {
  declare({{.name = "EVU", .count = VP_NUM_CORES, .bytes = VP_EVU_STRIDE, .storage = words_.data()}});
}

unsigned EvuRegisters::slots_with(unsigned core, unsigned code) const {
  constexpr std::uint32_t kCodeMask = 0x1F;
  const std::size_t slot0 = (VP_EVU_STRIDE * core + VP_EVU_SLOT0) / sizeof(std::uint32_t);
  unsigned slots = 0;
  for (unsigned slot = 0; slot < VP_EVU_NUM_SLOTS; ++slot) {
    if ((words_[slot0 - slot] & kCodeMask) == code) slots |= 1U << slot;
  }
  return slots;
}

EventPlayer::EventPlayer(const sc_core::sc_module_name& name, SocBuilder& soc, const EvuRegisters& evus,
                         std::vector<Burst> bursts)
    : Block(name, soc.clock), topology_(soc.topology()), apmu_(soc.apmu), evus_(evus), bursts_(std::move(bursts)) {
  std::erase_if(bursts_, [](const Burst& burst) { return burst.count == 0; });
  std::ranges::stable_sort(bursts_, {}, [](const Burst& burst) { return burst.span.from; });
}

Cycle EventPlayer::tick(Cycle now) {
  for (; begun_ < bursts_.size() && bursts_[begun_].span.from <= now; ++begun_) {
    playing_.at(bursts_[begun_].port).push_back({&bursts_[begun_]});
  }
  Cycle next = begun_ < bursts_.size() ? bursts_[begun_].span.from : kNever;
  for (const EventPort& port : topology_.ports()) {
    if (playing_[port.number].empty()) continue;
    if (port.is_evu()) {
      play_evu(port, now);
    } else {
      play_spu(port, now);
    }
    std::erase_if(playing_[port.number], [](const Playing& playing) { return playing.sent == playing.burst->count; });
    for (const Playing& playing : playing_[port.number]) next = std::min(next, playing.due());
  }
  return std::max(next, now + 1);
}

void EventPlayer::take(Playing& playing, Cycle now) {
  longest_wait_ = std::max(longest_wait_, now - playing.due());
  ++playing.sent;
}

void EventPlayer::play_evu(const EventPort& port, Cycle now) {
  EventPacket packet;
  std::uint32_t codes = 0;
  for (Playing& playing : playing_[port.number]) {
    const Burst& burst = *playing.burst;
    if (playing.due() > now || (codes >> burst.event & 1) != 0) continue;
    codes |= 1U << burst.event;
    take(playing, now);
    const unsigned slots = evus_.slots_with(*port.core, burst.event);
    if (slots == 0) continue;
    packet.id |= slots;
    packet.source = port.sends_source ? burst.source : 0;
    if (burst.event == VP_EVU_MILESTONE) packet.info = 1U << burst.value;
  }
  if (packet.id != 0) apmu_.port(port.number).deliver(packet, now + 1);
}

void EventPlayer::play_spu(const EventPort& port, Cycle now) {
  constexpr std::uint32_t kInfoValid = 1U << 16;
  Playing& first = *std::ranges::min_element(playing_[port.number], {}, &Playing::due);
  if (first.due() > now) return;
  take(first, now);
  const EventPacket packet = {.id = static_cast<std::uint8_t>(first.burst->event),
                              .source = static_cast<std::uint8_t>(first.burst->source),
                              .info = kInfoValid | first.burst->value};
  // On a clock of its own, the APMU has the crossing inside it.
  const bool crosses = port.core && !apmu_.config().has_own_clock();
  apmu_.port(port.number).deliver(packet, now + 1 + (crosses ? apmu_.config().crossing_cycles : 0));
}

}  // namespace vp::pe_test
