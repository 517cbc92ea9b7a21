#pragma once

#include <cstdint>

namespace vp {

/// What a blocked PE waits for. Its interrupt inputs are tied low, so only a hold ends a `wfi`.
enum class PeWait : std::uint8_t { kNone, kPending, kOverflow, kInterrupt };

struct PeTrap {
  std::uint32_t pc = 0;
  std::uint32_t cause = 0;
  std::uint32_t tval = 0;
  bool operator==(const PeTrap&) const = default;
};

/// The state of the APMU's processing element at the end of the last cycle simulated.
struct PeStatus {
  /// Status bit 0 is set and the PE has stopped.
  bool held = true;
  /// The instruction being executed, or else the last one that was.
  std::uint32_t pc = 0;
  PeWait wait = PeWait::kNone;
  /// The counters that a blocked `cnt.wfp` or `cnt.wfo` watches.
  std::uint32_t wait_mask = 0;
  std::uint64_t instructions = 0;
  std::uint64_t traps = 0;
  /// Valid if `traps` is not 0.
  PeTrap first_trap;
  bool operator==(const PeStatus&) const = default;
};

}  // namespace vp
