#pragma once

#include <array>

#include "models/bus/cycle.h"
#include "models/core/fast/decoded.h"

namespace vp::cva6 {

/// A branch or jump in the execute stage.
struct Resolution {
  bool mispredicted = false;
  bool taken = false;
  /// Which table learns from it: kBranch, kIndirect or neither.
  Flow trains = Flow::kNone;
  Address pc = 0;
  Address next = 0;
};

/// The history table, target buffer and return stack (bht, btb, ras). None has tags, or is ever flushed.
class BranchPredictor {
 public:
  struct History {
    bool valid = false;
    std::uint8_t counter = 0;
  };
  struct Target {
    bool valid = false;
    Address address = 0;
  };

  History history(Address pc) const { return histories_[pc / 2 % histories_.size()]; }
  const Target& target(Address pc) const { return targets_[pc / 2 % targets_.size()]; }
  const Target& top_return() const { return returns_[0]; }

  void move_returns(bool pop, bool push, Address address) {
    if (push && !pop) returns_[1] = returns_[0];
    if (pop && !push) returns_ = {returns_[1], Target{}};
    if (push) returns_[0] = {true, address};
  }

  void train(const Resolution& branch) {
    if (branch.trains == Flow::kIndirect) targets_[branch.pc / 2 % targets_.size()] = {true, branch.next};
    if (branch.trains != Flow::kBranch) return;
    History& entry = histories_[branch.pc / 2 % histories_.size()];
    entry.valid = true;
    entry.counter += branch.taken ? (entry.counter < 3 ? 1 : 0) : (entry.counter > 0 ? -1 : 0);
  }

 private:
  std::array<History, 128> histories_;
  std::array<Target, 32> targets_;
  std::array<Target, 2> returns_;
};

}  // namespace vp::cva6
