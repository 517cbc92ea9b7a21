#pragma once

#include "models/monitor/config.h"
#include "models/monitor/event_ports.h"
#include "models/monitor/link_counts.h"

namespace vp {

/// Takes an SPU's packets to their receivers, and decides when its logic has to run.
class SpuOutlet {
 public:
  SpuOutlet(Block& owner, Output<EventPacket>& events, const SpuConfig& config, SpuCounts& counts)
      : owner_(owner), events_(events), config_(config), counts_(counts) {}

  /// Once the output is bound. The logic may fall behind only if nothing but a port of the APMU listens.
  void allow_lag(EventPorts::LateSender& logic) {
    auto* port = events_.size() == 1 ? dynamic_cast<EventPorts::Port*>(events_[0]) : nullptr;
    if (port != nullptr && port->attach(logic)) port_ = port;
  }

  Block& owner() const { return owner_; }
  Cycle now() const { return owner_.clock().now(); }

  /// The logic has work in `cycle`, which is known only once that has ended.
  void expect(Cycle cycle) {
    if (port_ != nullptr && !port_->is_urgent()) return port_->owe();
    owner_.wake(cycle + 1);
  }

  /// For the packet that the logic has chosen in `cycle`, packed; 0 is none.
  void send(std::uint32_t packet, Cycle cycle, Cycle now) {
    if (packet == 0) return;
    if (config_.drop_every != 0 && ++packets_ % config_.drop_every == 0) {
      ++counts_.lost;
    } else if (port_ != nullptr) {
      port_->put(EventPacket::unpack(packet), cycle + 2 + config_.extra_delay, now);
    } else {
      events_.send(EventPacket::unpack(packet), cycle + 1, 1 + config_.extra_delay);
    }
  }

 private:
  Block& owner_;
  Output<EventPacket>& events_;
  SpuConfig config_;
  SpuCounts& counts_;
  EventPorts::Port* port_ = nullptr;
  std::uint64_t packets_ = 0;
};

}  // namespace vp
