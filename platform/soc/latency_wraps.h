#pragma once

#include <functional>
#include <vector>

#include "models/bus/tap.h"

namespace vp {

/// Finds the responses on a link whose latency is too long for the 16 bits of an SPU's packet.
class LatencyWraps final : public LinkObserver {
 public:
  /// `last_beat` is when the response triggers the SPU.
  using Listener = std::function<void(const Payload&, Cycle last_beat)>;

  explicit LatencyWraps(Listener listener) : listener_(std::move(listener)) {}

  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override;

 private:
  struct Request {
    std::pair<Channel, unsigned> channel_and_id;
    Cycle sent;
  };

  Listener listener_;
  /// The oldest first.
  std::vector<Request> open_;
};

}  // namespace vp
