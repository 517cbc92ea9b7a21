#pragma once

#include <optional>

#include "models/core/core_observer.h"

namespace vp {

/// Tells a hart that is stuck in traps from one that merely takes many.
class TrapWatch {
 public:
  struct Loop {
    /// The first trap since the hart last made progress, and the latest.
    Trap first;
    Trap latest;
  };

  void on_commit();
  /// After this many commits.
  void on_trap(const Trap& trap, std::uint64_t commits);
  void on_trap_return() { open_.reset(); }

  /// Only the first commit of a handler matters, and the first after it. A kernel does all its work in handlers.
  bool needs_commits() const { return !committed_since_trap_ || (!open_ && streak_ != 0); }

  const std::optional<Loop>& loop() const { return loop_; }
  /// The trap whose handler has not returned.
  const std::optional<Trap>& open_trap() const { return open_; }
  /// The same, unless it is an interrupt.
  std::optional<Trap> open_exception() const { return open_ && !open_->is_interrupt() ? open_ : std::nullopt; }
  /// That handler is an instruction that jumps to itself.
  bool parked(const RecentInstructions& commits) const;

 private:
  std::optional<Trap> open_;
  Trap first_;
  Trap latest_;
  /// Traps since the last commit outside a handler.
  unsigned streak_ = 0;
  bool committed_since_trap_ = true;
  std::uint64_t commits_before_trap_ = 0;
  std::optional<Loop> loop_;
};

}  // namespace vp
