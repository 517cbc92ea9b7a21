#pragma once

#include <cstdint>

#include "models/bus/cycle.h"

// What a debugger needs of a core.

namespace vp {

/// Called inside a core's tick, around each commit and trap. A call may take any time on the host and costs no cycle.
class CommitGate {
 public:
  virtual ~CommitGate() = default;
  /// Observers have heard of all older instructions and nothing of this one. Not for interrupts.
  virtual void before_commit(Address pc, bool is_ebreak) = 0;
  /// Observers have heard of the commit or trap, and the CSRs show it.
  virtual void after_commit() = 0;
};

/// Changes the state of a core that has a gate. Younger instructions have read the old state, so restart after it.
class TileEditor {
 public:
  virtual ~TileEditor() = default;
  /// Numbered as Commit::rd.
  virtual void set_register(unsigned number, std::uint64_t value) = 0;
  /// Any that Tile::read_csr() gives, but mcycle.
  virtual void set_csr(unsigned number, std::uint64_t value) = 0;
  /// Drops all that has not committed, which must not begin with an atomic or a device's load: they may have acted.
  virtual void restart_at(Address pc) = 0;
  /// Ends a `wfi`.
  virtual void rouse() = 0;
};

}  // namespace vp
