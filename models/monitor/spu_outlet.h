#pragma once

#include <algorithm>
#include <span>

#include "models/monitor/config.h"
#include "models/monitor/event_ports.h"
#include "models/monitor/link_counts.h"

namespace vp {

/// Takes an SPU's packets to their receivers, and decides when its logic has to run.
class SpuOutlet {
 public:
  SpuOutlet(Block& owner, Output<EventPacket>& events, const SpuConfig& config, SpuCounts& counts)
      : owner_(owner), events_(events), config_(config), counts_(counts) {}

  /// Once the output is bound. The logic may fall behind only if nothing but a port of the APMU listens, and no
  /// fault is injected.
  void allow_lag(EventPorts::LateSender& logic) {
    auto* port = events_.size() == 1 ? dynamic_cast<EventPorts::Port*>(events_[0]) : nullptr;
    if (port != nullptr && config_.drop_every == 0 && port->attach(logic)) port_ = port;
  }

  Block& owner() const { return owner_; }
  Cycle now() const { return owner_.clock().now(); }

  /// The logic has work in `cycle`, which is known only once that has ended.
  void expect(Cycle cycle) {
    if (lags()) return port_->owe();
    owner_.wake(cycle + 1);
  }

  /// The cycles before this one must end now: all that can, or for a logic that lags, those whose packets are visible.
  Cycle needed_before() const { return lags() ? ago(kOutputCycles + config_.extra_delay - 1) : now(); }
  /// The packets of the cycles before this one would have been counted by now, and can go to count_late().
  Cycle counted_before() const {
    return port_ != nullptr ? ago(kOutputCycles + config_.extra_delay + ApmuLogic::kCountCycles) : 0;
  }
  void count_late(std::span<const std::uint32_t> packets) { port_->count_late(packets); }

  /// For the packet that the logic has chosen in `cycle`, packed; 0 is none.
  void send(std::uint32_t packet, Cycle cycle) {
    if (packet == 0) return;
    if (config_.drop_every != 0 && ++packets_ % config_.drop_every == 0) {
      ++counts_.lost;
    } else if (port_ != nullptr) {
      port_->put(EventPacket::unpack(packet), cycle + kOutputCycles + config_.extra_delay);
    } else {
      events_.send(EventPacket::unpack(packet), cycle + 1, 1 + config_.extra_delay);
    }
  }

 private:
  /// From the cycle that chooses a packet to the one in which it is on the port.
  static constexpr Cycle kOutputCycles = 2;

  bool lags() const { return port_ != nullptr && !port_->is_urgent(); }
  Cycle ago(Cycle cycles) const { return now() - std::min(now(), cycles); }

  Block& owner_;
  Output<EventPacket>& events_;
  SpuConfig config_;
  SpuCounts& counts_;
  EventPorts::Port* port_ = nullptr;
  std::uint64_t packets_ = 0;
};

}  // namespace vp
