#include <algorithm>
#include <array>
#include <bit>
#include "models/monitor/factory.h"

namespace vp {
namespace {

class FastSpu final : public SpuLogic {
 public:
  FastSpu(Block& owner, const SpuConfig& config, SpuCounts& counts) : owner_(owner), config_(config), counts_(counts) {}

  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override {
    const unsigned request = channel_of(payload);
    if (phase == tlm::BEGIN_REQ) {
      announce(request, payload, sent + 1, request_info(payload));
    } else if (phase == tlm::BEGIN_RESP) {
      announce(kResponses + request, payload, sent + response_beats_of(payload), 0);
    } else {
      end_by(phase == tlm::END_REQ ? request : kResponses + request, sent);
    }
  }

  Outputs end_cycle(Cycle cycle) override {
    // The packet that was chosen in the cycle before leaves only now, and after an idle cycle event 0 counts as the
    // winner.
    leaving_ = cycle == leaves_in_ ? 1U << winner_ : 0;
    if (leaving_ == 0) winner_ = 0;
    for (const Channel channel : kChannels) {
      Table& table = tables_[channel];
      const bool has_room = table.used != kTableEntries;
      if (is_due(kResponses + channel, cycle)) on_response(kResponses + channel, table);
      if (is_due(channel, cycle)) on_request(channel, table, has_room);
    }
    if (queued_ == 0) return {};

    winner_ = (winner_ + 1 + std::countr_zero((queued_ << kEvents | queued_) >> (winner_ + 1))) % kEvents;
    leaves_in_ = cycle + 1;
    const std::uint32_t packet = fifos_[winner_].pop();
    if (fifos_[winner_].empty()) queued_ &= ~(1U << winner_);
    return {.packet = packet, .busy = queued_ != 0};
  }

 private:
  // An event here is its ID - 1: the two channels' requests, and then their responses.
  static constexpr unsigned kEvents = 4;
  static constexpr unsigned kResponses = 2;
  static constexpr unsigned kTableEntries = 17;
  static constexpr unsigned kFifoDepth = 8;

  struct Trigger {
    Cycle cycle = 0;
    std::uint16_t id = 0;
    std::uint16_t info = 0;
    /// A word, so that a copy has no padding to step around.
    std::uint32_t in_dram = 0;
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

  void announce(unsigned event, const Payload& payload, Cycle cycle, std::uint16_t info) {
    const std::uint16_t id = axi(payload).id;
    check(id < kIdLimit, "an SPU tracks AXI IDs of up to 9 bits");
    coming_[event].push(
        {.cycle = cycle, .id = id, .info = info, .in_dram = is_in_dram(payload.get_address()) ? 1U : 0U});
    owner_.wake(cycle + 1);
  }

  // A manager that does not model beats may end a burst early.
  void end_by(unsigned event, Cycle cycle) {
    auto& coming = coming_[event];
    if (coming.empty() || coming[coming.size() - 1].cycle <= cycle) return;
    coming[coming.size() - 1].cycle = cycle;
    owner_.wake(cycle + 1);
  }

  bool is_due(unsigned event, Cycle cycle) const {
    return !coming_[event].empty() && coming_[event].front().cycle <= cycle;
  }

  void on_request(unsigned event, Table& table, bool has_room) {
    const Trigger request = coming_[event].pop();
    if (has_room) table.entries[table.used++] = request;
    count(request, enqueue(event, request, request.info));
  }

  void on_response(unsigned event, Table& table) {
    const Trigger response = coming_[event].pop();
    unsigned age = 0;
    while (age < table.used && table.entries[age].id != response.id) ++age;
    if (age == table.used) return count(response, false);
    const Trigger request = table.entries[age];
    while (++age < table.used) table.entries[age - 1] = table.entries[age];
    --table.used;
    count(response, enqueue(event, request, response.cycle - request.cycle));
  }

  /// Returns false if the FIFO is full. Traffic outside DRAM takes its turn with an empty packet.
  bool enqueue(unsigned event, const Trigger& request, std::uint16_t info) {
    constexpr std::uint32_t kValid = 1U << 16;
    if (fifos_[event].size() + (leaving_ >> event & 1) == kFifoDepth) return false;
    const EventPacket packet{
        .id = static_cast<std::uint8_t>(event + 1),
        .source = static_cast<std::uint8_t>(request.id >> config_.source_shift & config_.source_mask),
        .info = kValid | info};
    fifos_[event].push(request.in_dram != 0 ? packet.pack() : 0);
    queued_ |= 1U << event;
    return true;
  }

  void count(const Trigger& trigger, bool accepted) {
    if (trigger.in_dram == 0) return;
    ++counts_.triggers;
    if (!accepted) ++counts_.lost;
  }

  Block& owner_;
  SpuConfig config_;
  SpuCounts& counts_;
  /// A bit for each event whose FIFO has a packet, and for the one that still has a place taken in this cycle.
  unsigned queued_ = 0;
  unsigned leaving_ = 0;
  unsigned winner_ = 0;
  Cycle leaves_in_ = kNever;
  std::array<Fifo<Trigger, 4>, kEvents> coming_;
  std::array<Fifo<std::uint32_t, kFifoDepth>, kEvents> fifos_;
  std::array<Table, 2> tables_;
};

}  // namespace

std::unique_ptr<SpuLogic> make_fast_spu(Block& owner, const SpuConfig& config, SpuCounts& counts) {
  return std::make_unique<FastSpu>(owner, config, counts);
}

}  // namespace vp
