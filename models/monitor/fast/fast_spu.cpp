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
  Phases phases() const override { return kBeginRequest | kBeginResponse | kEndResponse; }
  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override {
    if (phase == tlm::END_RESP) {
      if (sent < last_beat_ && !payload.is_write()) end_burst(sent);
    } else if (phase == tlm::BEGIN_REQ) {
      begin_request(payload, sent);
    } else {
      begin_response(payload, sent);
    }
  }

  void start() override { outlet_.allow_lag(*this); }
  void tick(Cycle /*now*/) override { put_owed(); }
  void put_owed() override { run_to(outlet_.needed_before()); }
  void catch_up() override { run_to(outlet_.now()); }

 private:
  // An event here is its ID - 1: the two channels' requests, and then their responses.
  static constexpr unsigned kEvents = 4;
  static constexpr unsigned kResponses = 2;
  static constexpr unsigned kTableEntries = 17;
  static constexpr unsigned kFifoDepth = 8;
  static constexpr unsigned kListed = 64;
  /// What a response gives that finds no request.
  static constexpr std::uint32_t kNoPacket = ~0U;

  static constexpr unsigned kInfoShift = 4;

  struct Trigger {
    Cycle cycle = kNever;
    /// A request's own, which is empty outside DRAM but still takes its turn.
    std::uint32_t packet = 0;
    std::uint16_t id = 0;
    std::uint8_t event = 0;
    bool in_dram = false;
  };

  /// The open requests of one direction, oldest first.
  struct Table {
    unsigned used = 0;
    std::array<Trigger, kTableEntries> entries;
  };

  static std::uint32_t request_info(const Payload& payload) {
    constexpr unsigned kValid = 1U << 16;
    constexpr unsigned kUnaligned = 1U << 15;
    const unsigned beats = beats_of(payload);
    const unsigned bytes = beats == 1 ? std::bit_ceil(payload.get_data_length()) : beats * kBeatBytes;
    return kValid | (payload.get_address() % kMaxBurstBytes != 0 ? kUnaligned : 0) | bytes;
  }

  static Trigger trigger_of(const Payload& payload, unsigned first_event) {
    const std::uint16_t id = axi(payload).id;
    check(id < kIdLimit, "an SPU tracks AXI IDs of up to 9 bits");
    return {.id = id,
            .event = static_cast<std::uint8_t>(first_event + channel_of(payload)),
            .in_dram = is_in_dram(payload.get_address())};
  }

  [[gnu::noinline]] void begin_request(const Payload& payload, Cycle sent) {
    Trigger request = trigger_of(payload, 0);
    request.cycle = sent + 1;
    if (request.in_dram) {
      request.packet =
          EventPacket{.id = static_cast<std::uint8_t>(request.event + 1),
                      .source = static_cast<std::uint8_t>(request.id >> config_.source_shift & config_.source_mask),
                      .info = request_info(payload)}
              .pack();
    }
    add(request);
  }

  [[gnu::noinline]] void begin_response(const Payload& payload, Cycle sent) {
    Trigger response = trigger_of(payload, kResponses);
    response.cycle = sent + response_beats_of(payload);
    if (!payload.is_write()) last_beat_ = response.cycle;
    add(response);
  }

  [[gnu::always_inline]] void add(const Trigger& trigger) {
    Trigger* place = end_++;
    place[1].cycle = kNever;
    insert(place, trigger);
    if (end_ == &list_.back()) make_room();
  }

  /// At the free `place` or before it, in the order of time.
  [[gnu::always_inline]] void insert(Trigger* place, const Trigger& trigger) {
    for (; place != first_ && place[-1].cycle > trigger.cycle; --place) place[0] = place[-1];
    *place = trigger;
    if (place == first_) outlet_.expect(trigger.cycle);
  }

  [[gnu::noinline]] void make_room() {
    put_owed();
    if (first_ == list_.data()) catch_up();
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
  }

  Cycle next_cycle() const { return queued_ != 0 ? leaves_in_ : first_->cycle; }

  void run_to(Cycle end) {
    if (const Cycle late_end = outlet_.counted_before(); next_cycle() < late_end) run_late(late_end);
    if (next_cycle() < end) run_recent(end);
    if (next_cycle() != kNever) outlet_.expect(next_cycle());
  }

  /// Ends the cycles before `end`, and passes on the packet that each chooses, or 0.
  template <typename Sink>
  void run(Cycle end, Sink sink) {
    for (Cycle cycle = 0; (cycle = next_cycle()) < end;) {
      if (queued_ == 0 && first_[1].cycle != cycle) {
        pass_alone(end, sink);
      } else {
        sink(arbitrate(cycle), cycle);
      }
    }
  }

  [[gnu::noinline]] void run_late(Cycle end) {
    std::uint32_t* last = late_.data();
    run(end, [&](std::uint32_t packet, Cycle /*cycle*/) {
      if (packet != 0) *last++ = packet;
    });
    outlet_.count_late({late_.data(), last});
  }

  [[gnu::noinline]] void run_recent(Cycle end) {
    run(end, [&](std::uint32_t packet, Cycle cycle) { outlet_.send(packet, cycle); });
  }

  /// Cycles with one trigger and empty FIFOs, in which arbitrate() would have no choice.
  template <typename Sink>
  void pass_alone(Cycle end, Sink sink) {
    Trigger* trigger = first_;
    const Trigger* winner = nullptr;
    std::uint64_t triggers = 0;
    do {
      const std::uint32_t packet = packet_of(*trigger, has_room(trigger->event % kResponses));
      if (packet == kNoPacket) [[unlikely]] {
        count(*trigger, false);
      } else {
        triggers += trigger->in_dram ? 1 : 0;
        winner = trigger;
        sink(packet, trigger->cycle);
      }
      ++trigger;
    } while (trigger->cycle < end && trigger[1].cycle != trigger->cycle);
    first_ = trigger;
    counts_.triggers += triggers;
    if (winner == nullptr) return;
    winner_ = winner->event;
    leaves_in_ = winner->cycle + 1;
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
      return trigger.packet;
    }
    Trigger* entry = table.entries.data();
    Trigger* end = entry + table.used;
    while (entry != end && entry->id != trigger.id) ++entry;
    if (entry == end) return kNoPacket;
    const std::uint32_t packet = response_to(*entry, trigger.cycle - entry->cycle);
    if (entry + 1 != end) std::copy(entry + 1, end, entry);
    --table.used;
    return packet;
  }

  /// The request's packet, with the response's event and the latency for its info.
  static std::uint32_t response_to(const Trigger& request, std::uint16_t latency) {
    if (!request.in_dram) return 0;
    return ((request.packet & ~(0xFFFFU << kInfoShift)) | latency << kInfoShift) + kResponses;
  }

  void count(const Trigger& trigger, bool accepted) {
    if (!trigger.in_dram) return;
    ++counts_.triggers;
    if (!accepted) ++counts_.lost;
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
  std::array<std::uint32_t, kListed + kEvents * kFifoDepth> late_{};
};

}  // namespace

std::unique_ptr<SpuLogic> make_fast_spu(SpuOutlet& outlet, const SpuConfig& config, SpuCounts& counts) {
  return std::make_unique<FastSpu>(outlet, config, counts);
}

}  // namespace vp
