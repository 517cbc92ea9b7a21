#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "models/bus/tap.h"

namespace vp {

/// Knows whether a core waits for its bus, and for what.
class LinkWatch final : public LinkObserver {
 public:
  struct Request {
    Address address = 0;
    bool write = false;
    Cycle sent = kNever;
    /// It may be announced early.
    Cycle ended = 0;
  };

  Phases phases() const override { return kBeginRequest | kEndResponse; }
  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override {
    last_phase_ = std::max(last_phase_, sent);
    Request& request = requests_[axi(payload).id % kIds * 2 + (payload.is_write() ? 1 : 0)];
    if (phase == tlm::BEGIN_REQ) request = {payload.get_address(), payload.is_write(), sent};
    request.ended = phase == tlm::BEGIN_REQ ? kNever : sent;
  }

  /// The oldest whose response has not been taken in the first `elapsed` cycles.
  std::optional<Request> open_request(Cycle elapsed) const {
    std::optional<Request> oldest;
    for (const Request& request : requests_) {
      if (request.ended >= elapsed && request.sent < (oldest ? oldest->sent : kNever)) oldest = request;
    }
    return oldest;
  }
  Cycle last_phase() const { return last_phase_; }

 private:
  static constexpr std::size_t kIds = 16;

  /// A core has one read and one write at a time for each ID.
  std::array<Request, 2 * kIds> requests_{};
  Cycle last_phase_ = 0;
};

}  // namespace vp
