#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "models/core/core_observer.h"
#include "models/isa/instruction.h"
#include "platform/instruments/profile/profile_plan.h"
#include "platform/instruments/profile/spool.h"

namespace vp {

/// Follows the calls of a function that leaves by tail calls. Its landings and the routines that it ends in may serve
/// others too, and a pointer may lead back into it. A milestone counts those hits like any other, so this notes which
/// they are.
class TailCallWatch final : public CoreObserver {
 public:
  TailCallWatch(const ProfilePlan& plan, std::size_t function, unsigned pass, const std::filesystem::path& spool)
      : shape_(plan.functions[function].shape), landings_file_(landings_file(spool, pass, function)) {
    for (std::size_t point = 0; point < shape_.points.size(); ++point) {
      points_.emplace(shape_.points[point].pc, point);
      if (std::ranges::count(plan.passes[pass], shape_.points[point].pc) != 0)
        milestones_.emplace(point, Milestone{OutputFile(idle_hits_file(spool, pass, function, point))});
    }
  }

  void start_with(const std::array<std::uint64_t, isa::kRegisters>& registers) { registers_ = registers; }

  void on_commit(const Commit& commit, Cycle /*now*/) override {
    if (closed_) return;
    const isa::Instruction instruction = isa::decode(commit.instruction, isa::Isa::kRv64Gc);
    const bool landed = land(commit.pc, instruction.is_trap_return() && trap_depth_ != 0);
    for (auto [found, end] = points_.equal_range(commit.pc); found != end; ++found) {
      const std::size_t point = found->second;
      const bool matters = shape_.points[point].role == FunctionShape::Point::Role::kLanding ? landed : pass(point);
      const auto milestone = milestones_.find(point);
      if (milestone == milestones_.end()) continue;
      ++milestone->second.hits;
      if (!matters) spool_record(milestone->second.idle_hits, milestone->second.hits);
    }
    after_call_ = instruction.is_call();
    if (commit.rd != 0) registers_.at(commit.rd) = commit.rd_value;
  }

  void on_trap(const Trap& /*trap*/, Cycle /*now*/) override { ++trap_depth_; }
  void on_trap_return(Cycle /*now*/) override { trap_depth_ -= trap_depth_ != 0 ? 1 : 0; }

  /// Ignores all that follows.
  void close() {
    closed_ = true;
    landings_file_.close();
    for (auto& [point, milestone] : milestones_) milestone.idle_hits.close();
  }

 private:
  struct Frame {
    Address return_address = 0;
    unsigned trap_depth = 0;
    bool escaped = false;
    /// Where its direct tail calls have led, and whether that entry is still to come.
    unsigned routine = 0;
    bool jumping = false;
  };
  struct Milestone {
    OutputFile idle_hits;
    std::uint64_t hits = 0;
  };

  /// Returns whether a call that had escaped ends here. That of a trap handler ends at its trap return.
  bool land(Address pc, bool returns_from_trap) {
    const auto frame = frames_.find(registers_[isa::kSp]);
    if (frame == frames_.end()) return false;
    if (returns_from_trap ? frame->second.trap_depth != trap_depth_ : frame->second.return_address != pc) return false;
    const bool escaped = frames_.extract(frame).mapped().escaped;
    if (escaped && landings_.insert(pc).second) spool_record(landings_file_, pc);
    return escaped;
  }

  /// For any point but a landing. Returns whether the hit matters.
  bool pass(std::size_t index) {
    using Role = FunctionShape::Point::Role;
    const FunctionShape::Point& point = shape_.points[index];
    const Address stack_pointer = registers_[isa::kSp];
    if (index == 0 && (after_call_ || !frames_.contains(stack_pointer))) {
      frames_[stack_pointer] = {registers_[isa::kRa], trap_depth_};
      return true;
    }
    // The innermost call. A self call, or a jump to the epilogue of -msave-restore, is made below its stack pointer.
    const auto found = frames_.lower_bound(stack_pointer);
    if (found == frames_.end()) return point.routine == 0;
    Frame& frame = found->second;
    if (frame.escaped || frame.routine != point.routine) return false;
    if (point.role == Role::kEntry) return !after_call_ && (std::exchange(frame.jumping, false) || index == 0);
    if (point.routine != 0 && found->first != stack_pointer) return false;
    frame.escaped = point.role == Role::kEscape;
    frame.jumping = point.role == Role::kTailCall;
    if (frame.jumping) frame.routine = point.target;
    return true;
  }

  const FunctionShape& shape_;
  /// By their PCs.
  std::multimap<Address, std::size_t> points_;
  /// By point, for those that this pass watches.
  std::map<std::size_t, Milestone> milestones_;
  OutputFile landings_file_;
  std::set<Address> landings_;

  /// The open calls, by their stack pointer, which is the same at the entry, at each way out, and at the landing.
  std::map<Address, Frame> frames_;
  std::array<std::uint64_t, isa::kRegisters> registers_{};
  unsigned trap_depth_ = 0;
  bool after_call_ = false;
  bool closed_ = false;
};

}  // namespace vp
