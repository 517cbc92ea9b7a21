#pragma once

#include <cstdint>
#include <optional>

#include "models/bus/cycle.h"

namespace vp {

/// What a blocked PE waits for. A hold ends none of these, and nothing ends a `wfi`: no interrupt reaches the PE.
enum class PeWait : std::uint8_t { kNone, kPending, kOverflow, kInterrupt };

struct PeTrap {
  std::uint32_t pc = 0;
  std::uint32_t cause = 0;
  std::uint32_t tval = 0;
  bool operator==(const PeTrap&) const = default;
};

/// An instruction of the PE that has retired or trapped.
struct PeCommit {
  std::uint32_t pc = 0;
  /// A compressed instruction is given as its 32-bit equivalent.
  std::uint32_t instruction = 0;
  bool compressed = false;
  std::uint8_t privilege = 0;
  /// 0 if no register was written.
  std::uint8_t rd = 0;
  std::uint32_t rd_value = 0;
  /// Valid for a load or store, and for a store.
  std::uint32_t memory_address = 0;
  std::uint32_t store_data = 0;
  std::optional<PeTrap> trap{};
  bool operator==(const PeCommit&) const = default;
};

class PeObserver {
 public:
  virtual ~PeObserver() = default;
  virtual void on_commit(const PeCommit& commit, Cycle now) = 0;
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
