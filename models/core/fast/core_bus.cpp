#include "models/core/fast/core_bus.h"

#include <bit>

#include "models/core/core_ids.h"

namespace vp::cva6 {
namespace {

CoreBus::Client client_of(const Payload& payload) {
  const std::uint16_t id = axi(payload).id;
  return id == kFetchId ? CoreBus::kFetch : id == kDataCacheId ? CoreBus::kData : CoreBus::kUncached;
}

L1Line lanes_of(const Payload& payload) {
  L1Line lanes{};
  std::ranges::copy(data_of(payload), &lanes[payload.get_address() % kL1LineBytes]);
  return lanes;
}

}  // namespace

void CoreBus::Arbiter::choose() {
  const auto wants = [this](Client client) { return (waiting >> client & 1) != 0; };
  chosen = !wants(kData) || (wants(kUncached) && (turn & 1) != 0) ? kUncached : kData;
  if (wants(kFetch) && (!wants(chosen) || (turn & 2) != 0)) chosen = kFetch;
  const unsigned later = waiting & ~1U << turn;
  turn = std::countr_zero(later != 0 ? later : waiting);
}

Payload& CoreBus::Arbiter::release() {
  waiting &= ~(1U << chosen);
  return *requests[std::exchange(chosen, kNobody)];
}

bool CoreBus::take_handshakes(CycleState& cycle, bool held) {
  changed_ = true;
  bool happens = now_.read_accepted != kNobody;
  happens |= take_read(held);
  happens |= take_write_response();
  if (collecting_ != nullptr) {
    if (cycle.now == last_beat_at_) now_.write_sent = collector_;
    if (now_.write_sent == kData) write_back_ = collecting_;
    happens |= cycle.now <= last_beat_at_ || port_.can_send(kWrite);
  }
  if (happens) cycle.moved();
  return happens;
}

bool CoreBus::take_read(bool held) {
  if (atomic_result_ && next_beat_ == 0) {
    data_ = *std::exchange(atomic_result_, std::nullopt);
    now_.reader = kUncached;
    now_.last = true;
    return true;
  }
  const Payload* read = port_.response(kRead);
  if (read == nullptr) return false;
  if (held) {
    ++held_cycles_;
    return true;
  }
  if (next_beat_ == 0) data_ = lanes_of(*read);
  now_.reader = client_of(*read);
  now_.shared = axi(*read).shared;
  now_.beat = next_beat_++;
  now_.last = next_beat_ == beats_of(*read);
  if (now_.last) {
    port_.finish(kRead);
    next_beat_ = 0;
  }
  return true;
}

bool CoreBus::take_write_response() {
  const Payload* write = port_.response(kWrite);
  if (write == nullptr) return false;
  if (axi(*write).atomic != Atomic::kNone) {
    atomic_result_ = lanes_of(*write);
  } else {
    now_.written = client_of(*write);
    now_.exclusive_ok = axi(*write).exclusive_ok;
  }
  if (write == write_back_) write_back_ = nullptr;
  port_.finish(kWrite);
  return true;
}

Payload& CoreBus::request(Client client, Channel channel, Address address, unsigned bytes, std::uint16_t id) {
  ++open_;
  changed_ = true;
  arbiters_[channel].waiting |= 1U << client;
  return *(arbiters_[channel].requests[client] = &pool_.make(channel, address, bytes, id));
}

void CoreBus::arbitrate(CycleState& cycle) {
  Arbiter& reads = arbiters_[kRead];
  if (now_.read_accepted != kNobody) {
    reads.release();
  } else if (reads.waiting != 0 && reads.chosen == kNobody) {
    reads.choose();
    port_.send(*reads.requests[reads.chosen]);
    port_.can_send(kRead);  // To be woken when it is accepted.
  }

  Arbiter& writes = arbiters_[kWrite];
  if (writes.waiting != 0 && writes.chosen == kNobody) writes.choose();
  if (collecting_ != nullptr) {
    if (cycle.now >= last_beat_at_ && port_.can_send(kWrite)) port_.send(*std::exchange(collecting_, nullptr));
  } else if (writes.chosen != kNobody) {
    collector_ = writes.chosen;
    collecting_ = &writes.release();
    last_beat_at_ = cycle.now + beats_of(*collecting_);
    cycle.moved();
  }
  open_ -= (now_.last ? 1 : 0) + (now_.written != kNobody ? 1 : 0);
  now_ = {};
  changed_ = (reads.waiting != 0 && reads.chosen == kNobody) || writes.waiting != 0;
}

}  // namespace vp::cva6
