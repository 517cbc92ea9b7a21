#include "platform/sim/trap_watch.h"

#include <algorithm>

#include "models/isa/encoding.h"

namespace vp {
namespace {

/// Far more than a sound program takes in a row, and still within a second of host time.
constexpr unsigned kMaxRepeats = 5000;

bool is_call(const Trap& trap) {
  return trap.cause == isa::kBreakpoint ||
         (trap.cause >= isa::kEnvironmentCall && trap.cause - isa::kEnvironmentCall <= isa::kMachine);
}

}  // namespace

void TrapWatch::on_commit() {
  committed_since_trap_ = true;
  if (!open_) streak_ = 0;
}

void TrapWatch::on_trap(const Trap& trap, std::uint64_t commits) {
  const bool on_itself = !committed_since_trap_ && trap.pc == latest_.pc && trap.cause == latest_.cause;
  // Programs use calls and interrupts to get somewhere, and need not return from them.
  if (open_ && committed_since_trap_ && (is_call(trap) || trap.is_interrupt())) streak_ = 0;
  if (streak_++ == 0) first_ = trap;
  if (!loop_ && (on_itself || streak_ == kMaxRepeats)) loop_ = {first_, trap};
  latest_ = trap;
  open_ = trap;
  committed_since_trap_ = false;
  commits_before_trap_ = commits;
}

bool TrapWatch::parked(const RecentInstructions& commits) const {
  if (!open_exception() || commits.count() - commits_before_trap_ < kMaxRepeats) return false;
  return std::ranges::all_of(commits.oldest_first(), [&](const auto& entry) { return entry.pc == commits.last().pc; });
}

}  // namespace vp
