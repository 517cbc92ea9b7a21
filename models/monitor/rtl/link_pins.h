#pragma once

#include <array>
#include <cstdint>

#include "models/bus/fifo.h"
#include "models/bus/tap.h"

namespace vp {

/// One AR, AW, last R beat or B, from the first cycle in which it is valid to the one in which it is taken.
struct PinTransfer {
  Cycle valid_from = kNever;
  Cycle taken_in = kNever;
  /// Of the transaction, so also for a response, which has no such pins.
  Address address = 0;
  std::uint16_t id = 0;
  /// AXI's AxLEN and AxSIZE.
  std::uint8_t length = 0;
  std::uint8_t size = 0;
};

/// Rebuilds a link's AXI pins from its phases, as the receiver of each channel sees them. A ready belongs to the cycle
/// in which its END is sent, so the pins of a cycle are known only in the next one: `owner` is woken then.
class LinkPins final : public LinkObserver {
 public:
  enum PinChannel : unsigned { kAr, kAw, kR, kB, kNumPinChannels };

  explicit LinkPins(Block& owner) : owner_(owner) {}

  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override;

  /// What is valid on a channel in `cycle`, or null. Ask for past cycles only, in order.
  const PinTransfer* at(PinChannel channel, Cycle cycle) {
    Transfers& transfers = channels_[channel];
    if (!transfers.empty() && transfers.front().taken_in < cycle) transfers.pop();
    return !transfers.empty() && transfers.front().valid_from <= cycle ? &transfers.front() : nullptr;
  }

 private:
  using Transfers = Fifo<PinTransfer, 4>;

  void begin(Transfers& transfers, const PinTransfer& transfer);
  void end(Transfers& transfers, Cycle sent);

  Block& owner_;
  std::array<Transfers, kNumPinChannels> channels_;
};

}  // namespace vp
