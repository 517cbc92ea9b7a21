#pragma once

#include <array>
#include <functional>
#include <span>
#include <tlm>
#include <utility>

#include "models/bus/check.h"
#include "models/bus/clock.h"
#include "models/bus/link_observer.h"
#include "models/bus/link_sockets.h"
#include "models/bus/transaction.h"

// An AXI link is a pair of TLM-2.0 sockets. Each channel carries one request and one response at a time:
//   BEGIN_REQ   AR or AW valid; a write's data is complete     END_REQ   accepted; W beats follow, one per cycle
//   BEGIN_RESP  the first R beat, or B; more follow likewise   END_RESP  the last beat taken
// A phase sent in cycle t is seen from t + 1. Calls only fill these stamped inboxes; decisions belong in tick().
// The sockets join two ports, which then call each other directly.

namespace vp {

class SubordinatePort;

/// The sender's view of a handshake: busy from BEGIN until the END has arrived.
class Handshake {
 public:
  /// If the answer is no, `owner` is woken once it is yes. An END that nobody waits for costs no tick.
  bool is_free(Block& owner) {
    if (free_from_ <= owner.clock().now()) return true;
    if (free_from_ == kNever) {
      awaited_ = true;
    } else {
      owner.wake(free_from_);
    }
    return false;
  }
  void begin() { free_from_ = kNever; }
  void end(Block& owner, Cycle visible) {
    free_from_ = visible;
    if (awaited_) owner.wake(visible);
    awaited_ = false;
  }

 private:
  Cycle free_from_ = 0;
  bool awaited_ = false;
};

/// The receiver's view of a handshake: the payload that waits to be taken.
class Offer {
 public:
  Payload* visible(Cycle now) const { return from_ <= now ? payload_ : nullptr; }
  /// Visible or not.
  Payload* payload() const { return payload_; }
  /// For an owner of many ports, which then need not ask them all: each offer sets `bit` in `flags`.
  void announce_in(std::uint32_t& flags, std::uint32_t bit) {
    flags_ = &flags;
    bit_ = bit;
  }
  /// `taker` does at once what the owner's tick in the next cycle would, which saves that tick. It must return false
  /// unless the outcome is the same whatever else arrives. It is not asked while blocks tick in every cycle or in a
  /// random order, so the tests can compare.
  void take_early_with(std::function<bool()> taker) { taker_ = std::move(taker); }
  void tell(Block& owner) const {
    if (!taker_ || !owner.has_ended_cycle() || !taker_()) owner.wake_next();
  }
  void put(Payload& payload, Cycle visible) {
    check(payload_ == nullptr, "a second BEGIN phase on one channel before the first one's END");
    payload_ = &payload;
    from_ = visible;
    *flags_ |= bit_;
  }
  Payload& take() {
    from_ = kNever;
    return *std::exchange(payload_, nullptr);
  }

 private:
  Cycle from_ = kNever;
  Payload* payload_ = nullptr;
  std::uint32_t bit_ = 0;
  std::uint32_t* flags_ = &bit_;
  std::function<bool()> taker_;
};

/// The manager's end of a link.
class ManagerPort final : public tlm::tlm_bw_transport_if<> {
 public:
  ManagerPort(const char* name, Block& owner) : socket(name, owner.clock(), *this), owner_(owner) {}

  /// True once the channel's last request was accepted. If not, the owner is woken when it is.
  bool can_send(Channel channel) { return requests_[channel].is_free(owner_); }
  void send(Payload& payload);

  /// The response that waits on a channel, if any. Its arrival wakes the owner once.
  Payload* response(Channel channel) const { return responses_[channel].visible(owner_.clock().now()); }
  /// Ends that response: its last beat is taken `cycles_left` from now. The payload may be recycled at once.
  void finish(Channel channel, Cycle cycles_left = 0);
  /// It may not be visible yet.
  Offer& offer(Channel channel) { return responses_[channel]; }

  /// Reads or writes behind the link in no time, and returns how many bytes were transferred.
  unsigned debug(Payload& payload) { return socket->transport_dbg(payload); }

  LinkInitiatorSocket socket;

 private:
  friend class SubordinatePort;

  /// Follows the sockets through any taps.
  void find_peer();
  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  Block& owner_;
  SubordinatePort* peer_ = nullptr;
  std::array<Handshake, 2> requests_;
  std::array<Offer, 2> responses_;
};

/// The subordinate's end of a link.
class SubordinatePort final : public tlm::tlm_fw_transport_if<> {
 public:
  /// Serves debug transport and returns how many bytes it transferred.
  using DebugHandler = std::function<unsigned(Payload&)>;

  SubordinatePort(const char* name, Block& owner, DebugHandler debug = {})
      : socket(name, owner.clock(), *this), owner_(owner), debug_(std::move(debug)) {}

  /// The request that waits on a channel, if any. Its arrival wakes the owner once.
  Payload* request(Channel channel) const { return requests_[channel].visible(owner_.clock().now()); }
  /// Accepts that request, `delay` cycles from now. The payload stays valid until its response has ended.
  Payload& accept(Channel channel, Cycle delay = 0);
  /// It may not be visible yet.
  Offer& offer(Channel channel) { return requests_[channel]; }

  /// True once the channel's last response has ended. If not, the owner is woken when it has.
  bool can_respond(Channel channel) { return responses_[channel].is_free(owner_); }
  /// A payload whose status nobody has set is answered with OK.
  void respond(Payload& payload);

  /// For a link that is watched in few runs, and so has no Tap.
  void add_observer(LinkObserver& observer) { observers_.add(observer); }

  LinkTargetSocket socket;

 private:
  friend class ManagerPort;

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) override;
  void b_transport(Payload& payload, sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }
  unsigned transport_dbg(Payload& payload) override { return debug_ ? debug_(payload) : 0; }

  Block& owner_;
  ManagerPort* peer_ = nullptr;
  std::array<Offer, 2> requests_;
  std::array<Handshake, 2> responses_;
  /// With those of the link's taps.
  LinkObservers observers_;
  DebugHandler debug_;
};

inline void ManagerPort::send(Payload& payload) {
  if (peer_ == nullptr) [[unlikely]] {
    find_peer();
  }
  const Channel channel = channel_of(payload);
  const Cycle now = owner_.clock().now();
  check(payload.has_mm(), "payloads come from a PayloadPool");
  payload.acquire();
  requests_[channel].begin();
  peer_->requests_[channel].put(payload, now + 1);
  peer_->observers_.show(payload, tlm::BEGIN_REQ, now);
  peer_->requests_[channel].tell(peer_->owner_);
}

inline Payload& SubordinatePort::accept(Channel channel, Cycle delay) {
  Payload& payload = requests_[channel].take();
  const Cycle sent = owner_.clock().now() + delay;
  peer_->requests_[channel].end(peer_->owner_, sent + 1);
  observers_.show(payload, tlm::END_REQ, sent);
  return payload;
}

inline void SubordinatePort::respond(Payload& payload) {
  const Channel channel = channel_of(payload);
  const Cycle now = owner_.clock().now();
  if (payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE) payload.set_response_status(tlm::TLM_OK_RESPONSE);
  responses_[channel].begin();
  peer_->responses_[channel].put(payload, now + 1);
  observers_.show(payload, tlm::BEGIN_RESP, now);
  peer_->responses_[channel].tell(peer_->owner_);
}

inline void ManagerPort::finish(Channel channel, Cycle cycles_left) {
  Payload& payload = responses_[channel].take();
  const Cycle sent = owner_.clock().now() + cycles_left;
  peer_->responses_[channel].end(peer_->owner_, sent + 1);
  peer_->observers_.show(payload, tlm::END_RESP, sent);
  payload.release();
}

/// Debug transport of any length through `target`, up to the first byte that it refuses. Returns how many it took.
std::size_t debug_bytes(tlm::tlm_fw_transport_if<>& target, Channel channel, Address address,
                        std::span<std::uint8_t> data);
/// The same; false if a byte could not be transferred.
bool debug_transfer(tlm::tlm_fw_transport_if<>& target, Channel channel, Address address, std::span<std::uint8_t> data);

}  // namespace vp
