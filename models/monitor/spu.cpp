#include "models/monitor/spu.h"

#include <Vvp_spu.h>

#include <bit>

#include "models/bus/verilated_design.h"
#include "models/monitor/link_pins.h"

namespace vp {
namespace {

constexpr unsigned kIdLimit = 1U << 9;
constexpr Cycle kMaxExtraDelay = 14;

/// Drives the pins that all four channels have, and says whether the channel is valid.
bool drive(const PinTransfer* transfer, Cycle cycle, CData& valid, CData& ready, SData& id) {
  valid = static_cast<CData>(transfer != nullptr);
  if (transfer == nullptr) return false;
  check(transfer->id < kIdLimit, "an SPU tracks AXI IDs of up to 9 bits");
  ready = static_cast<CData>(transfer->taken_in == cycle);
  id = transfer->id;
  return true;
}

}  // namespace

struct Spu::Parts {
  Parts(Block& owner, const SpuConfig& config) : pins(owner), config(config) {}
  /// What is on a channel in `cycle`. Counts it if it has just appeared.
  const PinTransfer* watch(LinkPins::PinChannel channel, Cycle cycle);
  void drive_pins(Cycle cycle);
  void count_losses();

  LinkPins pins;
  SpuConfig config;
  std::uint64_t packets = 0;
  SpuCounts counts;
  std::array<bool, LinkPins::kNumPinChannels> waiting{};
  /// A bit for each channel on which a transfer for DRAM has appeared in this cycle.
  unsigned triggered = 0;
  Cycle last_tick = 0;
  VerilatedDesign<Vvp_spu> rtl;
};

const PinTransfer* Spu::Parts::watch(LinkPins::PinChannel channel, Cycle cycle) {
  const PinTransfer* transfer = pins.at(channel, cycle);
  const bool waited = std::exchange(waiting[channel], transfer != nullptr && transfer->taken_in != cycle);
  if (transfer != nullptr && !waited && transfer->address - VP_DRAM_BASE < VP_DRAM_SIZE) triggered |= 1U << channel;
  return transfer;
}

// The channels are in the order of their event IDs.
void Spu::Parts::count_losses() {
  if (triggered == 0) return;
  counts.triggers += std::popcount(triggered);
  counts.lost += std::popcount(std::exchange(triggered, 0) & ~unsigned{rtl->accepted_o});
}

void Spu::Parts::drive_pins(Cycle cycle) {
  const PinTransfer* read = watch(LinkPins::kAr, cycle);
  if (drive(read, cycle, rtl->ar_valid_i, rtl->ar_ready_i, rtl->ar_id_i)) {
    rtl->ar_addr_i = read->address;
    rtl->ar_len_i = read->length;
    rtl->ar_size_i = read->size;
  }
  const PinTransfer* write = watch(LinkPins::kAw, cycle);
  if (drive(write, cycle, rtl->aw_valid_i, rtl->aw_ready_i, rtl->aw_id_i)) {
    rtl->aw_addr_i = write->address;
    rtl->aw_len_i = write->length;
    rtl->aw_size_i = write->size;
  }
  drive(watch(LinkPins::kR, cycle), cycle, rtl->r_valid_i, rtl->r_ready_i, rtl->r_id_i);
  drive(watch(LinkPins::kB, cycle), cycle, rtl->b_valid_i, rtl->b_ready_i, rtl->b_id_i);
}

Spu::Spu(const sc_core::sc_module_name& name, Clock& clock, const SpuConfig& config)
    : Block(name, clock), link("link", clock), parts_(std::make_unique<Parts>(*this, config)) {
  check(config.source_shift <= 0xF && config.source_mask <= 0xF, "a source's shift and mask have 4 bits");
  check(config.extra_delay <= kMaxExtraDelay, "an SPU's extra delay is at most 14 cycles");
  link.add_observer(parts_->pins);
  auto& rtl = parts_->rtl;
  rtl->source_shift_i = config.source_shift;
  rtl->source_mask_i = config.source_mask;
  rtl->r_last_i = 1;  // The SPU ignores the other beats, so they are left off the pins.
  rtl.reset();
}

Spu::~Spu() = default;

const SpuCounts& Spu::counts() const { return parts_->counts; }

// The RTL runs a cycle behind, since only then are the pins known. Its next packet is therefore the one of now + 1.
Cycle Spu::tick(Cycle now) {
  if (now == 0) return kNever;
  auto& rtl = parts_->rtl;
  parts_->drive_pins(now - 1);
  rtl->cycles_i = static_cast<SData>(now - std::exchange(parts_->last_tick, now));
  rtl.clock_edge();
  parts_->count_losses();

  const EventPacket packet = EventPacket::unpack(rtl->next_packet_o);
  const SpuConfig& config = parts_->config;
  if (packet.id != 0) {
    if (config.drop_every != 0 && ++parts_->packets % config.drop_every == 0) {
      ++parts_->counts.lost;
    } else {
      events.send(packet, now, 1 + config.extra_delay);
    }
  }
  return rtl->idle_o != 0 ? kNever : now + 1;
}

}  // namespace vp
