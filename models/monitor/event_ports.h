#pragma once

#include <array>
#include <deque>

#include "models/monitor/apmu_logic.h"

namespace vp {

/// The inboxes of the APMU's event ports, as one calendar. A packet that no counter selects wakes nobody.
class EventPorts {
 public:
  /// A packet is announced less than this many cycles before it is visible.
  static constexpr Cycle kHorizon = 16;

  /// Without a `filter`, every packet wakes the owner.
  EventPorts(Block& owner, const ApmuLogic* filter) : owner_(owner), filter_(filter) {
    for (unsigned index = 0; index < VP_NUM_PORTS; ++index) ports_.emplace_back(*this, index);
  }

  Receiver<EventPacket>& port(unsigned index) { return ports_[index]; }

  /// What is visible in the current cycle, or null.
  const PortPackets* at(Cycle now) const {
    const Slot& slot = slots_[now % kHorizon];
    return slot.cycle == now ? &slot.packets : nullptr;
  }

  /// How many packets a port has had in the cycles that are complete.
  std::uint64_t arrived(unsigned index) const {
    std::uint64_t count = announced_.at(index);
    for (const Slot& slot : slots_) {
      if (slot.cycle >= owner_.clock().elapsed()) count -= slot.packets.ports >> index & 1;
    }
    return count;
  }

 private:
  class Port final : public Receiver<EventPacket> {
   public:
    Port(EventPorts& ports, unsigned index) : ports_(ports), index_(index) {}
    void deliver(const EventPacket& packet, Cycle visible) override { ports_.put(index_, packet, visible); }

   private:
    EventPorts& ports_;
    unsigned index_;
  };

  struct Slot {
    Cycle cycle = kNever;
    PortPackets packets;
  };

  void put(unsigned index, const EventPacket& packet, Cycle visible) {
    if (packet.id == 0) return;
    check(visible - owner_.clock().now() < kHorizon, "a packet was announced too early");
    Slot& slot = slots_[visible % kHorizon];
    if (std::exchange(slot.cycle, visible) != visible) slot.packets.ports = 0;
    check((slot.packets.ports >> index & 1) == 0, "a port carries one packet per cycle");
    slot.packets.put(index, packet);
    ++announced_[index];
    if (filter_ == nullptr || filter_->may_select(index, packet)) owner_.wake(visible);
  }

  Block& owner_;
  const ApmuLogic* filter_;
  std::deque<Port> ports_;
  std::array<std::uint64_t, VP_NUM_PORTS> announced_{};
  std::array<Slot, kHorizon> slots_;
};

}  // namespace vp
