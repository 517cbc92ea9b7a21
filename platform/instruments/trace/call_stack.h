#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "models/isa/instruction.h"
#include "platform/guest/image.h"
#include "platform/guest/trap_text.h"
#include "platform/instruments/trace/code_map.h"
#include "platform/instruments/trace/step_log.h"

namespace vp {

/// Empty in unknown code.
inline std::string_view name_of(const Routine* routine) {
  return routine != nullptr ? std::string_view(routine->name) : std::string_view();
}

/// What becomes of a function that ends with a jump to another.
enum class TailCaller { kEnds, kStaysOpen };

/// A call or a trap that has not returned.
struct OpenCall {
  const Routine* routine = nullptr;
  Address returns_to = kNever;
  bool is_trap = false;
  /// The frame below has jumped here, and returns when this one does.
  bool is_tail = false;
  std::string_view name{};
  Address entered_at = 0;
};

/// The calls of a task of Linux while no core runs it.
struct SuspendedCalls {
  std::uint32_t life = 0;
  std::vector<OpenCall> frames{};
  std::optional<Step> last{};
};
/// By slot. The cores share them, since a task may migrate.
using SuspendedTasks = std::map<std::uint32_t, SuspendedCalls>;

/// Rebuilds a processor's calls and traps from its steps, and opens and closes them on a Track, down to its kDeepest.
/// Each lasts from the commit of the jump into it to that of the jump out.
template <typename Track>
class CallStack {
 public:
  CallStack(Track track, isa::Isa isa, TailCaller tail_caller = TailCaller::kEnds)
      : track_(std::move(track)), isa_(isa), tail_caller_(tail_caller) {}

  Track& track() { return track_; }

  /// For each instruction and trap.
  void follow(const Step& step, CodePlace place) {
    if (last_) {
      arrive(step.pc, place);
    } else {
      enter(place.routine, step.pc, kNever, step.cycle);
    }
    if (step.kind == Step::Kind::kTrap) push({.is_trap = true}, {trap_name(step.result)}, step.cycle);
    last_ = step;
  }

  /// Ends all calls. The next step, if there is one, starts afresh.
  void clear(Cycle cycle) {
    unwind_to(0, cycle);
    last_.reset();
  }

  /// Under Linux, before each step: closes the calls of the task that ran, and opens those of this one again. With
  /// none, the core runs a task that is not followed.
  void switch_to(const std::optional<linux::Task>& task, SuspendedTasks& suspended, Cycle cycle) {
    if (task == task_) return;
    if (task_) suspended[task_->slot] = {task_->life, frames_, last_};
    clear(cycle);
    task_ = task;
    const auto calls = task ? suspended.find(task->slot) : suspended.end();
    if (calls == suspended.end() || calls->second.life != task->life) return;
    frames_ = std::move(calls->second.frames);
    last_ = calls->second.last;
    if (last_) last_->cycle = cycle;
    suspended.erase(calls);
    for (std::size_t index = 0; index < std::min(depth(), Track::kDeepest); ++index)
      track_.resume({frames_[index].name, frames_[index].entered_at}, cycle);
  }

  std::size_t depth() const { return frames_.size(); }
  /// The last step.
  const std::optional<Step>& last() const { return last_; }

  /// It was a jump to an address that is neither in the code nor in a link register.
  bool last_jumped_through_pointer() const {
    if (!last_ || last_->kind != Step::Kind::kInstruction) return false;
    const isa::Instruction jump = isa::decode(last_->instruction, isa_);
    return jump.op == isa::Op::kJalr && !is_link(jump.rs1);
  }

 private:
  static bool is_link(unsigned index) { return index == isa::kRa || index == isa::kT0; }

  using Frame = OpenCall;

  /// Calls that never return must not take memory for ever.
  static constexpr std::size_t kDeepest = 1 << 16;

  void arrive(Address pc, CodePlace place) {
    const Cycle cycle = last_->cycle;
    if (last_->kind == Step::Kind::kTrap) return enter(place.routine, pc, kNever, cycle);
    const Address next = last_->pc + last_->length;

    const isa::Instruction from = isa::decode(last_->instruction, isa_);
    std::size_t left = 0;
    if (from.is_trap_return()) {
      left = find([](const Frame& frame) { return frame.is_trap; });
    } else if (from.is_call()) {
      // A jump to the next instruction of a routine only reads the PC.
      if (pc != next || place.offset == 0) return enter(place.routine, pc, next, cycle);
    } else if (from.op == isa::Op::kJalr && is_link(from.rs1)) {
      left = find([pc](const Frame& frame) { return frame.returns_to == pc && !frame.is_tail; });
    } else if (tail_caller_ == TailCaller::kStaysOpen && from.is_jump() && place.routine != nullptr &&
               place.offset == 0) {
      return tail_call(place.routine, pc, cycle);
    }
    if (left != 0) unwind_to(left - 1, cycle);
    // Linux starts a signal's handler like this, and the instruction that a uprobe has displaced.
    if (task_ && left > 1 && from.is_trap_return() && place.offset == 0 && place.routine != frames_.back().routine)
      return enter(place.routine, pc, kNever, cycle);
    drift(pc, place, cycle);
  }

  // One that leads back into its own chain is no new call, so a loop of them does not grow the stack.
  void tail_call(const Routine* routine, Address pc, Cycle cycle) {
    // Nor does a program that starts again.
    const bool restarts = routine->name.starts_with("_start");
    const std::size_t open =
        find([&](const Frame& frame) { return frame.routine == routine || (!frame.is_tail && !restarts); });
    if (open != 0 && frames_[open - 1].routine == routine) return unwind_to(open, cycle);
    push({.routine = routine, .is_tail = true}, {name_of(routine), pc}, cycle);
  }

  // Code that is reached without a call or a return: by a longjmp if its routine is still open, else by a tail call.
  void drift(Address pc, CodePlace place, Cycle cycle) {
    if (frames_.empty()) return enter(place.routine, pc, kNever, cycle);
    const Frame top = frames_.back();
    if (top.routine == place.routine && !top.is_trap) return;
    if (place.offset != 0) {
      const std::size_t open = find([&](const Frame& frame) { return frame.routine == place.routine; });
      if (open != 0) return unwind_to(open, cycle);
    }
    if (!top.is_trap) unwind_to(depth() - 1, cycle);
    push({.routine = place.routine, .returns_to = top.returns_to, .is_tail = top.is_tail}, {name_of(place.routine), pc},
         cycle);
  }

  void enter(const Routine* routine, Address pc, Address returns_to, Cycle cycle) {
    push({routine, returns_to}, {name_of(routine), pc}, cycle);
  }

  void push(Frame frame, typename Track::Label label, Cycle cycle) {
    if (depth() == kDeepest) unwind_to(depth() - 1, cycle);
    if (depth() < Track::kDeepest) track_.open(label, cycle);
    frame.name = label.name;
    frame.entered_at = label.address;
    frames_.push_back(frame);
  }

  void unwind_to(std::size_t depth, Cycle cycle) {
    frames_.resize(depth);
    while (track_.depth() > depth) track_.close(cycle);
  }

  /// The depth of the innermost frame that matches; 0 if none does.
  template <typename Matches>
  std::size_t find(const Matches& matches) const {
    std::size_t found = depth();
    while (found != 0 && !matches(frames_[found - 1])) --found;
    return found;
  }

  // Without the details in brackets, so that a viewer adds up the traps of one kind.
  const std::string& trap_name(std::uint64_t cause) {
    std::string& name = trap_names_[cause];
    if (name.empty()) {
      const std::string text = cause_text(cause, 0);
      name = "trap: " + text.substr(0, text.find(" ("));
    }
    return name;
  }

  Track track_;
  isa::Isa isa_;
  TailCaller tail_caller_;
  std::vector<Frame> frames_;
  std::optional<Step> last_;
  std::optional<linux::Task> task_;
  std::map<std::uint64_t, std::string> trap_names_;
};

/// Tells a halt from other sleep: a core is halted while it sleeps in the handler of an external interrupt.
class HaltHandler {
 public:
  /// As in RunPlan.
  explicit HaltHandler(std::optional<Image::Symbol> driver_code) : driver_code_(driver_code) {}

  /// For each instruction and trap.
  void follow(const Step& step) {
    constexpr std::uint64_t kMachineExternal = std::uint64_t{1} << 63 | 11;
    constexpr std::uint32_t kMret = 0x30200073;
    if (driver_code_) {
      runs_ = step.pc - driver_code_->address < driver_code_->size;
    } else {
      runs_ = step.kind == Step::Kind::kTrap ? step.result == kMachineExternal : runs_ && step.instruction != kMret;
    }
  }

  bool runs() const { return runs_; }

 private:
  std::optional<Image::Symbol> driver_code_;
  bool runs_ = false;
};

}  // namespace vp
