#pragma once

#include <algorithm>
#include <array>

#include "models/bus/cycle.h"
#include "models/core/fast/decoded.h"

namespace vp::cva6 {

/// A branch or jump in the execute stage.
struct Resolution {
  bool valid = false;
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
  /// No instruction lies at an odd address.
  static constexpr Address kNoTarget = 1;

  static std::uint8_t history_index(Address pc) { return pc / 2 % kHistories; }
  static std::uint8_t target_index(Address pc) { return pc / 2 % kTargets; }

  BranchPredictor() { targets_.fill(kNoTarget); }

  bool predicts_taken(std::uint8_t index, bool without_history) const {
    return histories_[index] == 0 ? without_history : histories_[index] >= kValid + 2;
  }
  Address target(std::uint8_t index) const { return targets_[index]; }
  Address top_return() const { return returns_[0]; }

  void learn_direction(std::uint8_t index, bool taken) {
    const unsigned entry = histories_[index] | kValid;
    histories_[index] = taken ? std::min(entry + 1, kValid + 3) : std::max(entry - 1, kValid);
  }
  void learn_target(std::uint8_t index, Address target) { targets_[index] = target; }
  void push_return(Address address) { returns_ = {address, returns_[0]}; }
  void pop_return() { returns_ = {returns_[1], kNoTarget}; }

 private:
  static constexpr unsigned kHistories = 128;
  static constexpr unsigned kTargets = 32;
  /// Above an entry's two-bit counter.
  static constexpr unsigned kValid = 4;

  std::array<std::uint8_t, kHistories> histories_{};
  std::array<Address, kTargets> targets_;
  std::array<Address, 2> returns_{kNoTarget, kNoTarget};
};

}  // namespace vp::cva6
