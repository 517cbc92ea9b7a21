#include <algorithm>
#include <array>
#include <bit>

#include "models/monitor/factory.h"

namespace vp {
namespace {

// The link's phases only fill a list of triggers, which is worked off when the outlet asks for it or it is full.
class FastSpu final : public SpuLogic, EventPorts::LateSender {
 public:
  FastSpu(SpuOutlet& outlet, const SpuConfig& config, SpuCounts& counts)
      : outlet_(outlet), config_(config), counts_(counts) {}

  // END_REQ never comes before a request is on the pins, so it says nothing.
  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override {
    if (phase == tlm::END_RESP) {
      if (sent < last_beat_ && !payload.is_write()) end_burst(sent);
    } else if (phase != tlm::END_REQ) {
      begin(payload, phase, sent);
    }
  }

  void start() override { outlet_.allow_lag(*this); }
  void tick(Cycle /*now*/) override { catch_up(); }

  void catch_up() override {
    const Cycle now = outlet_.now();
    Cycle cycle = 0;
    while ((cycle = queued_ != 0 ? leaves_in_ : first_->cycle) < now) {
      outlet_.send(queued_ == 0 && first_[1].cycle != cycle ? pass_alone(*first_++) : arbitrate(cycle), cycle, now);
    }
    if (cycle != kNever) outlet_.expect(cycle);
  }

 private:
  // An event here is its ID - 1: the two channels' requests, and then their responses.
  static constexpr unsigned kEvents = 4;
  static constexpr unsigned kResponses = 2;
  static constexpr unsigned kTableEntries = 17;
  static constexpr unsigned kFifoDepth = 8;
  static constexpr unsigned kListed = 64;
  /// What a response gives that finds no request.
  static constexpr std::uint32_t kNoPacket = ~0U;

  struct Trigger {
    Cycle cycle = kNever;
    std::uint16_t id = 0;
    std::uint16_t info = 0;
    std::uint16_t event = 0;
    std::uint16_t in_dram = 0;
  };

  /// The open requests of one direction, oldest first.
  struct Table {
    unsigned used = 0;
    std::array<Trigger, kTableEntries> entries;
  };

  static std::uint16_t request_info(const Payload& payload) {
    constexpr unsigned kUnaligned = 1U << 15;
    const unsigned beats = beats_of(payload);
    const unsigned bytes = beats == 1 ? std::bit_ceil(payload.get_data_length()) : beats * kBeatBytes;
    return (payload.get_address() % kMaxBurstBytes != 0 ? kUnaligned : 0) | bytes;
  }

  [[gnu::noinline]] void begin(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) {
    Trigger trigger{.cycle = sent + 1,
                    .id = axi(payload).id,
                    .event = static_cast<std::uint16_t>(channel_of(payload)),
                    .in_dram = static_cast<std::uint16_t>(is_in_dram(payload.get_address()))};
    check(trigger.id < kIdLimit, "an SPU tracks AXI IDs of up to 9 bits");
    if (phase == tlm::BEGIN_REQ) {
      trigger.info = request_info(payload);
    } else {
      if (trigger.event == kRead) last_beat_ = trigger.cycle = sent + beats_of(payload);
      trigger.event += kResponses;
    }
    insert(end_++, trigger);
    end_->cycle = kNever;
    outlet_.expect(trigger.cycle);
    if (end_ == &list_.back()) make_room();
  }

  /// At the free `place` or before it, in the order of time.
  void insert(Trigger* place, const Trigger& trigger) {
    for (; place != first_ && place[-1].cycle > trigger.cycle; --place) place[0] = place[-1];
    *place = trigger;
  }

  [[gnu::noinline]] void make_room() {
    catch_up();
    check(first_ != list_.data(), "an SPU's link is too far ahead of the clock");
    end_ = std::copy(first_, end_ + 1, list_.data()) - 1;
    first_ = list_.data();
  }

  // A manager that does not model beats may end a burst early.
  [[gnu::noinline]] void end_burst(Cycle cycle) {
    Trigger* place = end_ - 1;
    while (place->event != kResponses + kRead) --place;
    Trigger response = *place;
    last_beat_ = response.cycle = cycle;
    insert(place, response);
    outlet_.expect(cycle);
  }

  /// A cycle with one trigger and empty FIFOs, in which arbitrate() would have no choice.
  std::uint32_t pass_alone(const Trigger& trigger) {
    const std::uint32_t packet = packet_of(trigger, has_room(trigger.event % kResponses));
    count(trigger, packet != kNoPacket);
    if (packet == kNoPacket) return 0;
    winner_ = trigger.event;
    leaves_in_ = trigger.cycle + 1;
    return packet;
  }

  /// Ends a cycle, and returns the packet that it chooses.
  [[gnu::noinline]] std::uint32_t arbitrate(Cycle cycle) {
    // The packet that was chosen in the cycle before leaves only now, and after an idle cycle event 0 counts as the
    // winner.
    const unsigned leaving = cycle == leaves_in_ ? 1U << winner_ : 0;
    if (leaving == 0) winner_ = 0;
    std::array<const Trigger*, kEvents> due{};
    for (; first_->cycle == cycle; ++first_) due[first_->event] = first_;
    for (const Channel channel : kChannels) {
      const bool had_room = has_room(channel);
      for (const Trigger* trigger : {due[kResponses + channel], due[channel]}) {
        if (trigger != nullptr) count(*trigger, enqueue(trigger->event, packet_of(*trigger, had_room), leaving));
      }
    }
    if (queued_ == 0) return 0;

    winner_ = (winner_ + 1 + std::countr_zero((queued_ << kEvents | queued_) >> (winner_ + 1))) % kEvents;
    leaves_in_ = cycle + 1;
    const std::uint32_t packet = fifos_[winner_].pop();
    if (fifos_[winner_].empty()) queued_ &= ~(1U << winner_);
    return packet;
  }

  /// False if the packet is lost. `leaving` has the bit of the FIFO that still has a place taken in this cycle.
  bool enqueue(unsigned event, std::uint32_t packet, unsigned leaving) {
    if (packet == kNoPacket || fifos_[event].size() + (leaving >> event & 1) == kFifoDepth) return false;
    fifos_[event].push(packet);
    queued_ |= 1U << event;
    return true;
  }

  bool has_room(unsigned channel) const { return tables_[channel].used != kTableEntries; }

  /// Enters a request in its table, or takes it out for its response.
  [[gnu::always_inline]] std::uint32_t packet_of(const Trigger& trigger, bool had_room) {
    Table& table = tables_[trigger.event % kResponses];
    if (trigger.event < kResponses) {
      if (had_room) table.entries[table.used++] = trigger;
      return pack(trigger.event, trigger, trigger.info);
    }
    Trigger* entry = table.entries.data();
    const Trigger* end = entry + table.used;
    while (entry != end && entry->id != trigger.id) ++entry;
    if (entry == end) return kNoPacket;
    const std::uint32_t packet = pack(trigger.event, *entry, trigger.cycle - entry->cycle);
    while (++entry != end) entry[-1] = entry[0];
    --table.used;
    return packet;
  }

  /// Traffic outside DRAM takes its turn with an empty packet.
  std::uint32_t pack(unsigned event, const Trigger& request, std::uint16_t info) const {
    constexpr std::uint32_t kValid = 1U << 16;
    const EventPacket packet{
        .id = static_cast<std::uint8_t>(event + 1),
        .source = static_cast<std::uint8_t>(request.id >> config_.source_shift & config_.source_mask),
        .info = kValid | info};
    return request.in_dram != 0 ? packet.pack() : 0;
  }

  void count(const Trigger& trigger, bool accepted) {
    counts_.triggers += trigger.in_dram;
    if (!accepted) counts_.lost += trigger.in_dram;
  }

  SpuOutlet& outlet_;
  SpuConfig config_;
  SpuCounts& counts_;
  /// A bit for each event whose FIFO has a packet.
  unsigned queued_ = 0;
  unsigned winner_ = 0;
  Cycle leaves_in_ = kNever;
  /// Of the latest read response.
  Cycle last_beat_ = 0;
  /// The triggers of the cycles that have not ended, in order. The one at `end_` is never due.
  std::array<Trigger, kListed> list_;
  Trigger* first_ = list_.data();
  Trigger* end_ = list_.data();
  std::array<Fifo<std::uint32_t, kFifoDepth>, kEvents> fifos_;
  std::array<Table, 2> tables_;
};

}  // namespace

std::unique_ptr<SpuLogic> make_fast_spu(SpuOutlet& outlet, const SpuConfig& config, SpuCounts& counts) {
  return std::make_unique<FastSpu>(outlet, config, counts);
}

}  // namespace vp
