#pragma once

#include <optional>
#include <string>

#include "models/core/core_observer.h"
#include "models/isa/instruction.h"
#include "platform/sim/run_plan.h"

namespace vp {

/// Finds the instruction that grows a hart's stack beyond what the SDK gives it. It follows sp, so no frame is too
/// large to be seen, and a program that switches to a stack of its own is left alone while it is there.
class StackWatch {
 public:
  struct Overflow {
    Address pc = 0;
    Address needed_bytes = 0;
  };

  /// It finds nothing in a program with start-up code of its own.
  StackWatch(const RunPlan& plan, unsigned hart);

  /// Needs at least the commits that write sp, but for those that add to it and leave it in quiet_range().
  bool overflows_at(const Commit& commit) { return commit.rd == isa::kSp && follow(commit); }

  /// For a hart that starts with this sp.
  void resume_at(Address sp) { on_stack_ = sp - limit_ <= bytes(); }

  ValueRange quiet_range() const {
    return on_stack_ ? ValueRange{limit_, bytes()} : ValueRange{top_ + 1, ~bytes() - 1};
  }

  Address bytes() const { return top_ - limit_; }
  /// The first.
  const std::optional<Overflow>& overflow() const { return overflow_; }

 private:
  bool follow(const Commit& commit);

  Address top_ = 0;
  Address limit_ = 0;
  bool on_stack_ = false;
  std::optional<Overflow> overflow_;
};

}  // namespace vp
