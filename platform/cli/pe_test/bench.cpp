#include "platform/cli/pe_test/bench.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "firmware/sdk/include/vp/halt.h"
#include "firmware/sdk/include/vp/regs.h"
#include "platform/counters/counter_spec.h"

namespace vp::pe_test {

EvuRegisters::EvuRegisters(const sc_core::sc_module_name& name, Clock& clock)
    : Peripheral(name, clock, VP_EVU_BASE, VP_BOARD_CORES * VP_EVU_STRIDE) {
  declare({{.name = "EVU", .count = VP_BOARD_CORES, .bytes = VP_EVU_STRIDE, .storage = words_.data()}});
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

StubCore::StubCore(const sc_core::sc_module_name& name, Clock& clock, unsigned index, Cycle ready_from,
                   Cycle reaction_cycles, std::function<void(const Decision&)> on_decision)
    : Block(name, clock),
      index_(index),
      ready_from_(ready_from),
      reaction_cycles_(reaction_cycles),
      on_decision_(std::move(on_decision)) {}

Cycle StubCore::tick(Cycle now) {
  while (const std::optional<InterruptLines> lines = interrupts.take(now)) {
    const bool line = (*lines >> (VP_HALT_CHANNEL0 + index_) & 1) != 0;
    if (line && !line_) rise_ = now;
    line_ = line;
  }
  if (now < ready_from_) return ready_from_;
  for (const Channel channel : kChannels) {
    const Payload* response = bus.response(channel);
    if (response == nullptr) continue;
    finish(*response);
    bus.finish(channel);
  }
  if (step_ == Step::kNone && rise_ != kNever) {
    step_ = Step::kRead;
    raised_at_ = std::exchange(rise_, kNever);
  }
  if (step_ == Step::kNone || sent_) return kNever;
  if (step_ == Step::kRead && now < raised_at_ + reaction_cycles_) return raised_at_ + reaction_cycles_;
  send();
  return kNever;
}

void StubCore::send() {
  const Channel channel = step_ == Step::kRead ? kRead : kWrite;
  if (!bus.can_send(channel)) return;
  const bool enables = step_ == Step::kEnable;
  const Address address =
      counter_address(VP_HALT_CHANNEL0 + index_, enables ? VP_COUNTER_EVENT_INFO : VP_COUNTER_VALUE);
  const std::uint32_t word = enables ? 1U << VP_INFO_IRQ_ENABLE_SHIFT : VP_HALT_ACKNOWLEDGED;
  Payload& payload = pool_.make(channel, address, sizeof word);
  std::memcpy(payload.get_data_ptr(), &word, sizeof word);
  bus.send(payload);
  sent_ = true;
}

void StubCore::finish(const Payload& response) {
  if (step_ == Step::kRead) {
    std::uint32_t word = 0;
    std::memcpy(&word, response.get_data_ptr(), sizeof word);
    on_decision_({raised_at_, index_, (word >> VP_RESUME_BIT & 1) != 0 ? Command::kResume : Command::kHalt});
  }
  step_ = step_ == Step::kAcknowledge ? Step::kNone : Step::kAcknowledge;
  sent_ = false;
}

Bench::Bench(const SocConfig& config, const StandInConfig& stand_ins, const TestCase& test)
    : SocBuilder(config, {.on_console = [this](char character) { console += character; },
                          .on_unmapped =
                              [this](const UnmappedAccess& access) {
                                if (!unmapped) unmapped = access;
                                clock.stop();
                              }}),
      evus("evus", clock),
      player("player", *this, evus, test.bursts) {
  memory.llc.memory().bind(memory.dram.bus());
  std::vector<std::string> evu_ranges;
  for (unsigned index = 0; index < VP_BOARD_CORES; ++index) {
    evu_ranges.push_back(fmt::format("evu{}", index));
    StubCore& core = cores.emplace_back(
        fmt::format("core{}", index).c_str(), clock, index, stand_ins.idle[index] ? kNever : test.ready_from[index],
        stand_ins.reaction_cycles, [this](const Decision& taken) { decisions.push_back(taken); });
    add_core(index, core.bus.socket, core.snoops);
    apmu.interrupts.bind(core.interrupts);
  }
  map(evu_ranges, evus.bus());
  clock.elaborate();
}

bool Bench::has_unread_command(Cycle cycle) const {
  return std::ranges::any_of(cores, [cycle](const StubCore& core) { return core.unread_since() <= cycle; });
}

}  // namespace vp::pe_test
