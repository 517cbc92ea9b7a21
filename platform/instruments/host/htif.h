#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "platform/instruments/host/call.h"

namespace vp::host {

/// From the commit of a request's store until the host clears `tohost` and answers.
inline constexpr Cycle kAnswerCycles = 100;

/// One program's `tohost` and `fromhost`, served as by Spike's front end. HartWatch takes the plain exits.
class Htif {
 public:
  /// Both are physical.
  Htif(CoreMemory& memory, Address tohost, std::optional<Address> fromhost)
      : memory_(memory, 0, 0), tohost_(tohost), fromhost_(fromhost) {}

  Address tohost() const { return tohost_; }
  /// Carries out a request at once, so that none is lost or stale if harts do not take turns. May throw Unserved.
  void take(const Caller& caller, std::uint64_t request);
  Cycle due() const;
  /// Once that cycle has come.
  void answer(Cycle now);
  /// Each request has had its time. It can be saved then.
  bool is_at_rest() const { return taken_.empty(); }
  void serialize(Archive& archive);

 private:
  struct Taken {
    Cycle due;
    bool is_answered;
  };

  GuestMemory memory_;
  Address tohost_;
  std::optional<Address> fromhost_;
  std::deque<Taken> taken_;
  /// They wait for the guest to clear `fromhost`, at which the host looks again in the cycle `retry_`.
  std::uint64_t answers_ = 0;
  Cycle retry_ = kNever;
};

}  // namespace vp::host
