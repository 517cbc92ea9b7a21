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
  };

  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override {
    if (phase != tlm::BEGIN_REQ && phase != tlm::END_RESP) return;
    last_phase_ = sent;
    open_[axi(payload).id % kIds * 2 + (payload.is_write() ? 1 : 0)] =
        phase == tlm::BEGIN_REQ ? Request{payload.get_address(), payload.is_write(), sent} : Request{};
  }

  /// The oldest whose response has not been taken.
  std::optional<Request> open_request() const {
    const Request& oldest = *std::ranges::min_element(open_, {}, &Request::sent);
    return oldest.sent != kNever ? std::optional(oldest) : std::nullopt;
  }
  Cycle last_phase() const { return last_phase_; }

 private:
  static constexpr std::size_t kIds = 16;

  /// A core has one read and one write at a time for each ID.
  std::array<Request, 2 * kIds> open_{};
  Cycle last_phase_ = 0;
};

}  // namespace vp
