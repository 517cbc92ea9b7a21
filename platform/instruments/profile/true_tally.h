#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "models/bus/tap.h"
#include "models/core/core_observer.h"
#include "models/isa/encoding.h"
#include "models/isa/instruction.h"
#include "platform/instruments/profile/profile_plan.h"
#include "platform/instruments/profile/spool.h"
#include "platform/instruments/profile/true_counts.h"

namespace vp {

/// The simulator's own account of calls on one core, from its commits and its links. It uses neither the APMU nor the
/// exits that were found in the code: a call lasts until a jump to its return address, with its stack pointer.
class TrueTally final : public CoreObserver {
 public:
  using Listener = std::function<void(std::size_t function, const Call&)>;

  TrueTally(const ProfilePlan& plan, Listener listener)
      : probed_(plan.method == kProfileByTraps || plan.method == kProfileByUprobes),
        listener_(std::move(listener)),
        counts_(plan.core, [this] { note_wrapped_latency(); }) {
    for (const ProfilePlan::Function& function : plan.functions) functions_.push_back({function.shape.entry()});
  }

  LinkObserver& core_link() { return counts_.core_link(); }
  LinkObserver& memory_link() { return counts_.memory_link(); }

  void start_with(const std::array<std::uint64_t, isa::kRegisters>& registers) { registers_ = registers; }

  void on_commit(const Commit& commit, Cycle now) override {
    if (finished_) return;
    if (!probed_) enter(commit.pc, now);
    counts_.count(commit);

    const isa::Instruction instruction = isa::decode(commit.instruction, isa::Isa::kRv64Gc);
    if (instruction.op == isa::Op::kJalr && !instruction.is_call()) {
      const Address target = registers_.at(instruction.rs1) + instruction.imm;
      const bool diverted = probed_ && instruction.rs1 == isa::kRa;
      const auto returns = [&](const Frame& frame) {
        return frame.stack_pointer == registers_[isa::kSp] && (frame.return_address == target || diverted);
      };
      leave_while(std::cref(returns), now, Call::Status::kMeasured);
      if (replaced_stack_ && instruction.rs1 == isa::kRa) switch_stacks(*replaced_stack_, now);
    }
    if (instruction.is_jump() || instruction.is_trap_return()) replaced_stack_.reset();
    if (commit.is_load && commit.rd == isa::kSp) replaced_stack_ = registers_[isa::kSp];
    after_call_ = instruction.is_call();
    if (commit.rd != 0) registers_.at(commit.rd) = commit.rd_value;
  }

  void on_trap(const Trap& trap, Cycle now) override {
    if (probed_ && !finished_ && trap.cause == isa::kBreakpoint) enter(trap.pc, now);
    ++trap_depth_;
  }

  void on_trap_return(Cycle now) override {
    if (trap_depth_ == 0) return;
    --trap_depth_;
    leave_while([this](const Frame& frame) { return frame.trap_depth > trap_depth_; }, now, Call::Status::kMeasured);
  }

  /// Under Linux: nothing counts while the thread does not run.
  void set_running(bool runs, Cycle now) {
    if (runs != stopped_at_.has_value()) return;
    if (runs) {
      left_out_ = counts_.read(now) - *std::exchange(stopped_at_, std::nullopt);
      return;
    }
    stopped_at_ = counted(now);
    for (Function& function : functions_) {
      for (Frame& frame : function.frames) ++frame.call.switches;
    }
  }

  bool is_in_call(std::size_t function) const { return !functions_[function].frames.empty(); }

  void abandon_calls(Cycle now) {
    leave_while([](const Frame& /*frame*/) { return true; }, now, Call::Status::kUnfinished);
    trap_depth_ = 0;
  }

  /// Ends the calls that are open, and ignores all that follows.
  void finish(Cycle now) {
    abandon_calls(now);
    finished_ = true;
  }

 private:
  struct Frame {
    Call call;
    Events start;
    Address return_address;
    Address stack_pointer;
    unsigned trap_depth;
    /// When a longjmp or the like left it, and from which stack pointer. A coroutine comes back to that.
    std::optional<Events> left_at{};
    Address left_from = 0;
  };
  struct Function {
    Address entry;
    std::uint64_t calls = 0;
    std::vector<Frame> frames{};
  };

  Events counted(Cycle now) { return stopped_at_ ? *stopped_at_ : counts_.read(now) - left_out_; }

  void note_wrapped_latency() {
    if (stopped_at_) return;
    for (Function& function : functions_) {
      for (Frame& frame : function.frames) frame.call.has_wrapped_latency = true;
    }
  }

  void enter(Address pc, Cycle now) {
    for (Function& function : functions_) {
      if (function.entry != pc) continue;
      std::vector<Frame>& frames = function.frames;
      while (!frames.empty() && frames.back().left_at) leave(function, now, Call::Status::kUnfinished);
      const bool loops = !after_call_ && !frames.empty() && frames.back().trap_depth == trap_depth_ &&
                         frames.back().stack_pointer == registers_[isa::kSp];
      if (loops) continue;
      const Events start = counted(now);
      frames.push_back({{.number = ++function.calls,
                         .depth = frames.size(),
                         .start_cycle = start.cycles + left_out_.cycles,
                         .events = {}},
                        start,
                        registers_[isa::kRa],
                        registers_[isa::kSp],
                        trap_depth_});
    }
  }

  void switch_stacks(Address from, Cycle now) {
    const Address to = registers_[isa::kSp];
    for (Function& function : functions_) {
      for (Frame& frame : function.frames) {
        if (frame.left_at) {
          if (frame.left_from == to) frame.left_at.reset();
        } else if (from <= frame.stack_pointer && frame.stack_pointer <= to) {
          frame.left_at = counted(now);
          frame.left_from = from;
        }
      }
    }
  }

  void leave(Function& function, Cycle now, Call::Status status) {
    Frame& frame = function.frames.back();
    frame.call.events =
        (status == Call::Status::kUnfinished && frame.left_at ? *frame.left_at : counted(now)) - frame.start;
    frame.call.status = status;
    listener_(&function - functions_.data(), frame.call);
    function.frames.pop_back();
  }

  void leave_while(const std::function<bool(const Frame&)>& ends, Cycle now, Call::Status status) {
    for (Function& function : functions_) {
      for (std::size_t open = function.frames.size(); open-- > 0;) {
        if (ends(function.frames[open])) {
          while (function.frames.size() > open + 1) leave(function, now, Call::Status::kUnfinished);
          leave(function, now, status);
        } else if (!function.frames[open].left_at) {
          break;
        }
      }
    }
  }

  /// Breakpoints replace the entries and the return addresses.
  bool probed_;
  Listener listener_;
  std::vector<Function> functions_;
  TrueCounts counts_;
  Events left_out_;
  std::optional<Events> stopped_at_;

  std::array<std::uint64_t, isa::kRegisters> registers_{};
  /// The stack pointer that a load has replaced since the last jump.
  std::optional<Address> replaced_stack_;
  bool after_call_ = false;
  unsigned trap_depth_ = 0;
  bool finished_ = false;
};

}  // namespace vp
