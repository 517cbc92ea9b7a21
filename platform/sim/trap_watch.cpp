#include "platform/sim/trap_watch.h"

#include <algorithm>
#include <utility>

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

void TrapWatch::on_commit(const Commit& commit) {
  committed_since_trap_ = true;
  if (!open_) streak_ = 0;
  self_jumps_ = std::exchange(last_pc_, commit.pc) == commit.pc ? std::min(self_jumps_ + 1, kMaxRepeats) : 0;
}

void TrapWatch::on_trap(const Trap& trap) {
  const bool on_itself = !committed_since_trap_ && trap.pc == latest_.pc && trap.cause == latest_.cause;
  // Programs use calls and interrupts to get somewhere, and need not return from them.
  if (open_ && committed_since_trap_ && (is_call(trap) || trap.is_interrupt())) streak_ = 0;
  if (streak_++ == 0) first_ = trap;
  if (!loop_ && (on_itself || streak_ == kMaxRepeats)) loop_ = {first_, trap};
  latest_ = trap;
  open_ = trap;
  committed_since_trap_ = false;
  self_jumps_ = 0;
}

bool TrapWatch::parked() const { return open_exception() && self_jumps_ == kMaxRepeats; }

}  // namespace vp
