#include "platform/instruments/gdb/run_control.h"

#include <fmt/core.h>

#include <algorithm>

namespace vp::gdb {

RunControl::RunControl(std::span<const std::unique_ptr<Processor>> processors, Hooks hooks)
    : processors_(processors), hooks_(std::move(hooks)) {
  for (const auto& processor : processors) {
    processor->set_listener(*this);
    threads_[processor.get()] = {};
  }
}

void RunControl::resume(std::span<const Action> actions) {
  holds_some_ = std::ranges::count(actions, Action::kHold, &Action::kind) != 0;
  told_of_pass_ = false;
  is_attached_ = true;
  for (std::size_t index = 0; index < actions.size(); ++index) {
    Thread& thread = threads_.at(processors_[index].get());
    thread.action = actions[index];
    thread.has_stepped = false;
    thread.stepping_depth.reset();
  }
}

void RunControl::clear() {
  breakpoints.clear();
  watchpoints.clear();
  resume(std::vector<Action>(processors_.size()));
  is_attached_ = false;
}

bool RunControl::step_has_ended(const Thread& thread, Address pc) {
  const Action& action = thread.action;
  return action.kind == Action::kStep && thread.has_stepped && !thread.stepping_depth &&
         (pc < action.from || pc >= action.to);
}

// GDB expects a RISC-V watchpoint before its access, and then steps over that.
void RunControl::before_instruction(Processor& processor) {
  Thread& thread = threads_.at(&processor);
  const Address pc = processor.pc();
  if (thread.stopped_at != pc) {
    thread.watch_reported = false;
    if (step_has_ended(thread, pc) || breakpoints.contains(pc)) {
      thread.stopped_at = pc;
      stop(processor, std::nullopt);
    }
  }
  if (watchpoints.empty() || thread.watch_reported || processor.pc() != pc) return;
  if (const std::optional<Watchpoint> hit = watchpoint_hit_by(processor)) {
    thread.stopped_at = pc;
    thread.watch_reported = true;
    stop(processor, hit);
  }
}

// GDB resumes at the ebreak itself, and leaves it to us to get past.
bool RunControl::before_ebreak(Processor& processor) {
  if (!is_attached_) return false;
  const Address pc = processor.pc();
  tell_user(fmt::format("{} is at an ebreak{}", processor.name(),
                        processor.handles_ebreak() ? ", and will go on in the program's own trap handler" : ""));
  stop(processor, std::nullopt);
  if (processor.pc() != pc) return true;
  if (processor.handles_ebreak()) return false;
  if (const Processor::Refusal refusal = processor.skip_instruction()) {
    tell_user("the ebreak cannot be skipped, so it traps: " + *refusal);
    return false;
  }
  after_instruction(processor, false);
  return true;
}

// To get past a breakpoint, GDB removes it and steps one thread alone. Ending that step right after the commit takes
// no time, so no other hart can slip through.
void RunControl::after_instruction(Processor& processor, bool interrupted) {
  Thread& thread = threads_.at(&processor);
  thread.stopped_at.reset();
  if (thread.action.kind != Action::kStep) return;
  if (thread.stepping_depth) {
    if (processor.trap_depth() <= *thread.stepping_depth) thread.stepping_depth.reset();
  } else if (interrupted) {
    thread.stepping_depth = processor.trap_depth() - 1;
  } else {
    thread.has_stepped = true;
  }
  if (holds_some_ && step_has_ended(thread, processor.pc())) stop(processor, std::nullopt);
}

std::optional<Watchpoint> RunControl::watchpoint_hit_by(Processor& processor) const {
  const Access access = processor.next_access();
  for (const Watchpoint& watchpoint : watchpoints) {
    const bool wanted = (access.writes && watchpoint.kind != Watchpoint::kOnRead) ||
                        (access.reads && watchpoint.kind != Watchpoint::kOnWrite);
    const Address first = std::max(access.address, watchpoint.address);
    if (wanted && first - access.address < access.bytes && first - watchpoint.address < watchpoint.bytes)
      return Watchpoint{watchpoint.kind, first, 1};
  }
  return std::nullopt;
}

void RunControl::stop(Processor& processor, const std::optional<Watchpoint>& watchpoint) {
  if (threads_.at(&processor).action.kind != Action::kHold) return hooks_.stop(processor, watchpoint);
  if (!told_of_pass_) {
    tell_user(fmt::format("{} passed a {} at {:#x} while GDB resumed another thread alone; no hart can be held back",
                          processor.name(), watchpoint ? "watchpoint" : "breakpoint", processor.pc()));
  }
  told_of_pass_ = true;
}

}  // namespace vp::gdb
