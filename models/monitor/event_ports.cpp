#include "models/monitor/event_ports.h"

namespace vp {

void EventPorts::Port::deliver(const EventPacket& packet, Cycle visible) {
  if (packet.id == 0) return;
  check(visible - ports_.owner_.clock().now() < kHorizon, "a packet was announced too early");
  put(packet, visible);
}

bool EventPorts::Port::attach(LateSender& sender) {
  if (ports_.senders_[index_] != nullptr) return false;
  ports_.senders_[index_] = &sender;
  return true;
}

EventPorts::EventPorts(Block& owner, ApmuLogic* logic) : owner_(owner), logic_(logic) {
  for (unsigned index = 0; index < VP_NUM_PORTS; ++index) ports_.emplace_back(*this, index);
}

void EventPorts::collect(std::uint32_t ports) {
  owing_ &= ~ports;
  for (; ports != 0; ports &= ports - 1) senders_[std::countr_zero(ports)]->put_owed();
}

void EventPorts::count_old(Cycle now) {
  for (std::uint32_t left = filled_; left != 0; left &= left - 1) {
    const unsigned place = std::countr_zero(left);
    if (slots_[place].cycle + ApmuLogic::kCountCycles >= now) continue;
    filled_ &= ~(1U << place);
    count(slots_[place].packets);
  }
}

void EventPorts::reconsider() {
  if (logic_ == nullptr) return;
  urgent_ = logic_->urgent_ports();
  if (urgent_ == 0) return;
  collect(owing_ & urgent_);  // Those senders then keep up by themselves.
  for (std::uint32_t places = filled_; places != 0; places &= places - 1) {
    const Slot& slot = slots_[std::countr_zero(places)];
    for (std::uint32_t left = slot.packets.ports; left != 0; left &= left - 1) {
      const unsigned index = std::countr_zero(left);
      wake_if_urgent(index, slot.packets.packets[index], slot.cycle);
    }
  }
}

std::uint64_t EventPorts::arrived(unsigned index) {
  collect(owing_);
  std::uint64_t count = ports_.at(index).announced_;
  for (const Slot& slot : slots_) {
    if (slot.cycle >= owner_.clock().elapsed()) count -= slot.packets.ports >> index & 1;
  }
  return count;
}

}  // namespace vp
