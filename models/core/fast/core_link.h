#pragma once

#include <array>

#include "models/bus/ports.h"
#include "models/core/replay/horizon.h"

namespace vp::cva6 {

/// The core's three AXI managers. Each has one transaction at a time.
enum Client : std::uint8_t { kData, kUncached, kFetch, kNobody };

/// A transaction that is not on the link yet.
struct BusRequest {
  Address address = 0;
  L1Line data{};
  std::uint16_t id = 0;
  std::uint16_t bytes = 0;
  Coherence coherence = Coherence::kCleanInvalid;
  Atomic atomic = Atomic::kNone;
  std::uint16_t exclusive = 0;
};

/// What the link brings in one cycle.
struct BusNews {
  bool operator==(const BusNews&) const = default;

  bool read_accepted = false;
  /// The write channel, which was busy, is free.
  bool write_free = false;
  /// A read's first beat.
  Client reader = kNobody;
  std::uint8_t beats = 0;
  bool shared = false;
  Client written = kNobody;
  bool atomic = false;
  bool exclusive_ok = false;
};

/// Turns the core's requests into TLM transactions, and their phases into news. All of it happens in the clock's cycle.
class CoreLink {
 public:
  CoreLink(ManagerPort& port, Block& owner, const bool& held, const bool& frozen)
      : port_(port), owner_(owner), held_(held), frozen_(frozen) {}

  bool has_news() {
    return port_.response(kRead) != nullptr || port_.response(kWrite) != nullptr || is_accepted(kRead) ||
           is_accepted(kWrite);
  }
  /// A read waits while the start is held, or unless `takes_read`.
  BusNews take_news(bool takes_read);
  void send_read(const BusRequest& request);
  /// False if the channel is busy. There is news once it is free.
  bool send_write(const BusRequest& request);

  /// What a manager has read, in the byte lanes of its line.
  const L1Line& lanes(Client client) const { return lanes_[client]; }
  Cycle held_cycles() const { return held_cycles_; }

  replay::Horizon horizon;

 private:
  bool is_accepted(Channel channel) { return awaited_[channel] && port_.can_send(channel); }
  void send(Channel channel, const BusRequest& request);
  Client take_data(const Payload& response);

  ManagerPort& port_;
  Block& owner_;
  const bool& held_;
  const bool& frozen_;
  std::array<bool, 2> awaited_{};
  std::array<L1Line, kNobody> lanes_{};
  Cycle held_cycles_ = 0;
  PayloadPool pool_;
};

}  // namespace vp::cva6
