#pragma once

#include <array>
#include <bit>
#include <deque>
#include <utility>

#include "models/monitor/apmu_logic.h"

namespace vp {

/// The inboxes of the APMU's event ports, as one calendar. Only an urgent packet wakes the owner. The others are
/// counted late: at the owner's next tick, when somebody looks, or when their place is needed.
class EventPorts {
 public:
  /// A packet is announced less than this many cycles before it is visible.
  static constexpr Cycle kHorizon = 16;

  /// A sender that falls behind the clock while its port has no urgent packets.
  class LateSender {
   public:
    virtual ~LateSender() = default;
    /// Puts the packets that are visible by now. Calls Port::owe() again if there will be more.
    virtual void put_owed() = 0;
  };

  class Port final : public Receiver<EventPacket> {
   public:
    Port(EventPorts& ports, unsigned index) : ports_(ports), index_(index), bit_(1U << index) {}
    void deliver(const EventPacket& packet, Cycle visible) override;

    /// False if the port has such a sender already.
    bool attach(LateSender& sender);
    bool is_urgent() const { return (ports_.urgent_ & bit_) != 0; }
    /// The sender has packets that it has not put yet.
    void owe() { ports_.owing_ |= bit_; }
    /// As deliver(), but `visible` may be up to kCountCycles ago.
    void put(const EventPacket& packet, Cycle visible) {
      ++announced_;
      ports_.enter(index_, packet, visible);
    }
    /// For older packets, packed.
    void count_late(std::span<const std::uint32_t> packets) {
      announced_ += packets.size();
      ports_.logic_->count_late(index_, packets);
    }

   private:
    friend class EventPorts;
    EventPorts& ports_;
    unsigned index_;
    std::uint32_t bit_;
    std::uint64_t announced_ = 0;
  };

  /// Without a `logic`, every packet is urgent.
  EventPorts(Block& owner, ApmuLogic* logic);

  Port& port(unsigned index) { return ports_[index]; }

  /// Counts the packets that were visible more than kCountCycles before `now`. True if there are later ones to take().
  bool settle(Cycle now) {
    if (owing_ != 0) collect(owing_);
    if (filled_ != 0) count_old(now);
    return filled_ != 0;
  }

  /// What is visible in a cycle that settle() has left, or null.
  const PortPackets* take(Cycle cycle) {
    const unsigned place = cycle % kSlots;
    if ((filled_ >> place & 1) == 0 || slots_[place].cycle != cycle) return nullptr;
    filled_ &= ~(1U << place);
    return &slots_[place].packets;
  }

  /// In the owner's tick, when the logic has changed its mind on what is urgent.
  void reconsider();

  /// How many packets a port has had in the cycles that are complete.
  std::uint64_t arrived(unsigned index);

 private:
  /// For the horizon, and the cycles that a packet needs to be counted.
  static constexpr unsigned kSlots = 32;

  struct Slot {
    Cycle cycle = kNever;
    PortPackets packets;
  };

  void enter(unsigned index, const EventPacket& packet, Cycle visible);
  void wake_if_urgent(unsigned index, const EventPacket& packet, Cycle visible);
  void collect(std::uint32_t ports);
  void count_old(Cycle now);
  void count(const PortPackets& packets);

  Block& owner_;
  ApmuLogic* logic_;
  /// A bit for each port.
  std::uint32_t urgent_ = ApmuLogic::kAllPorts;
  std::uint32_t owing_ = 0;
  /// A bit for each slot whose packets the logic has not had.
  std::uint32_t filled_ = 0;
  std::array<LateSender*, VP_NUM_PORTS> senders_{};
  std::deque<Port> ports_;
  std::array<Slot, kSlots> slots_;
};

inline void EventPorts::enter(unsigned index, const EventPacket& packet, Cycle visible) {
  const std::uint32_t bit = 1U << visible % kSlots;
  Slot& slot = slots_[visible % kSlots];
  if (std::exchange(slot.cycle, visible) != visible) {
    if ((filled_ & bit) != 0) count(slot.packets);
    slot.packets.ports = 0;
  }
  check((slot.packets.ports >> index & 1) == 0, "a port carries one packet per cycle");
  slot.packets.put(index, packet);
  filled_ |= bit;
  wake_if_urgent(index, packet, visible);
}

inline void EventPorts::wake_if_urgent(unsigned index, const EventPacket& packet, Cycle visible) {
  if ((urgent_ >> index & 1) == 0 || visible <= owner_.clock().now()) return;
  if (logic_ == nullptr || logic_->is_urgent(index, packet)) owner_.wake(visible);
}

inline void EventPorts::count(const PortPackets& packets) {
  for (std::uint32_t left = packets.ports; left != 0; left &= left - 1) {
    const unsigned index = std::countr_zero(left);
    const std::uint32_t packet = packets.packets[index].pack();
    logic_->count_late(index, {&packet, 1});
  }
}

}  // namespace vp
