#pragma once

#include <array>
#include <vector>

#include "models/bus/transaction.h"

namespace vp {

/// A bit for each of TLM's phases.
using Phases = unsigned;
inline constexpr Phases kBeginRequest = 1U << tlm::BEGIN_REQ;
inline constexpr Phases kEndRequest = 1U << tlm::END_REQ;
inline constexpr Phases kBeginResponse = 1U << tlm::BEGIN_RESP;
inline constexpr Phases kEndResponse = 1U << tlm::END_RESP;

/// Watches a link. Calls of one cycle come in any order.
class LinkObserver {
 public:
  virtual ~LinkObserver() = default;
  /// `sent` is the cycle of the phase: the current one, but an END may be announced up to a burst early.
  virtual void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) = 0;
  /// Those that it is shown.
  virtual Phases phases() const { return kBeginRequest | kEndRequest | kBeginResponse | kEndResponse; }
};

/// The observers of one link.
class LinkObservers {
 public:
  void add(LinkObserver& observer) {
    for (unsigned phase = tlm::BEGIN_REQ; phase <= tlm::END_RESP; ++phase) {
      if ((observer.phases() >> phase & 1) != 0) by_phase_[phase - tlm::BEGIN_REQ].push_back(&observer);
    }
  }
  void add(const LinkObservers& others) {
    for (unsigned index = 0; index < by_phase_.size(); ++index)
      by_phase_[index].insert(by_phase_[index].end(), others.by_phase_[index].begin(), others.by_phase_[index].end());
  }

  void show(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) const {
    for (LinkObserver* observer : by_phase_[phase - tlm::BEGIN_REQ]) observer->on_phase(payload, phase, sent);
  }

 private:
  std::array<std::vector<LinkObserver*>, 4> by_phase_;
};

}  // namespace vp
