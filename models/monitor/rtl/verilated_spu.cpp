#include <Vvp_spu.h>

#include <bit>

#include "models/bus/verilated_design.h"
#include "models/monitor/factory.h"
#include "models/monitor/rtl/link_pins.h"

namespace vp {
namespace {

class VerilatedSpu final : public SpuLogic {
 public:
  VerilatedSpu(SpuOutlet& outlet, const SpuConfig& config, SpuCounts& counts)
      : outlet_(outlet), pins_(outlet.owner()), counts_(counts) {
    rtl_->source_shift_i = config.source_shift;
    rtl_->source_mask_i = config.source_mask;
    rtl_->r_last_i = 1;  // The SPU ignores the other beats, so they are left off the pins.
    rtl_.reset();
  }

  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override {
    pins_.on_phase(payload, phase, sent);
  }

  void tick(Cycle now) override {
    const Cycle cycle = now - 1;
    drive_pins(cycle);
    rtl_->cycles_i = static_cast<SData>(cycle + 1 - std::exchange(ended_, cycle + 1));
    rtl_.clock_edge();
    count_losses();
    outlet_.send(rtl_->next_packet_o, cycle);
    if (rtl_->idle_o == 0) outlet_.expect(now);
  }

 private:
  /// Drives the pins that all four channels have, and says whether the channel is valid.
  static bool drive(const PinTransfer* transfer, Cycle cycle, CData& valid, CData& ready, SData& id) {
    valid = static_cast<CData>(transfer != nullptr);
    if (transfer == nullptr) return false;
    check(transfer->id < kIdLimit, "an SPU tracks AXI IDs of up to 9 bits");
    ready = static_cast<CData>(transfer->taken_in == cycle);
    id = transfer->id;
    return true;
  }

  /// What is on a channel in `cycle`. Counts it if it has just appeared.
  const PinTransfer* watch(LinkPins::PinChannel channel, Cycle cycle) {
    const PinTransfer* transfer = pins_.at(channel, cycle);
    const bool waited = std::exchange(waiting_[channel], transfer != nullptr && transfer->taken_in != cycle);
    if (transfer != nullptr && !waited && is_in_dram(transfer->address)) triggered_ |= 1U << channel;
    return transfer;
  }

  // The channels are in the order of their event IDs.
  void count_losses() {
    if (triggered_ == 0) return;
    counts_.triggers += std::popcount(triggered_);
    counts_.lost += std::popcount(std::exchange(triggered_, 0) & ~unsigned{rtl_->accepted_o});
  }

  void drive_pins(Cycle cycle) {
    const PinTransfer* read = watch(LinkPins::kAr, cycle);
    if (drive(read, cycle, rtl_->ar_valid_i, rtl_->ar_ready_i, rtl_->ar_id_i)) {
      rtl_->ar_addr_i = read->address;
      rtl_->ar_len_i = read->length;
      rtl_->ar_size_i = read->size;
    }
    const PinTransfer* write = watch(LinkPins::kAw, cycle);
    if (drive(write, cycle, rtl_->aw_valid_i, rtl_->aw_ready_i, rtl_->aw_id_i)) {
      rtl_->aw_addr_i = write->address;
      rtl_->aw_len_i = write->length;
      rtl_->aw_size_i = write->size;
    }
    drive(watch(LinkPins::kR, cycle), cycle, rtl_->r_valid_i, rtl_->r_ready_i, rtl_->r_id_i);
    drive(watch(LinkPins::kB, cycle), cycle, rtl_->b_valid_i, rtl_->b_ready_i, rtl_->b_id_i);
  }

  SpuOutlet& outlet_;
  LinkPins pins_;
  SpuCounts& counts_;
  std::array<bool, LinkPins::kNumPinChannels> waiting_{};
  /// A bit for each channel on which a transfer for DRAM has appeared in this cycle.
  unsigned triggered_ = 0;
  Cycle ended_ = 0;
  VerilatedDesign<Vvp_spu> rtl_;
};

}  // namespace

std::unique_ptr<SpuLogic> make_verilated_spu(SpuOutlet& outlet, const SpuConfig& config, SpuCounts& counts) {
  return std::make_unique<VerilatedSpu>(outlet, config, counts);
}

}  // namespace vp
