#pragma once

#include <algorithm>
#include <vector>

#include "models/isa/encoding.h"
#include "platform/guest/symbols.h"
#include "platform/instruments/timeline/slice_track.h"
#include "platform/instruments/trace/call_stack.h"
#include "platform/instruments/trace/core_code.h"
#include "platform/sim/simulation.h"

namespace vp {

/// A core's functions, and when it sleeps or is halted.
class CoreTracks {
 public:
  CoreTracks(Canvas& canvas, EventFile::Group group, Simulation& run, unsigned core, CoreCode& code,
             SuspendedTasks& suspended)
      : code_(code),
        suspended_(run.plan.config.boots_linux() ? &suspended : nullptr),
        steps_(run, core, canvas.window.to),
        calls_({canvas, group, "functions"}, isa::Isa::kRv64Gc),
        sleep_(canvas, group, "sleep"),
        halt_handler_(run.plan.driver_code) {}

  void draw_until(Cycle cycle) {
    steps_.take(cycle, [this](const Step& step) { draw(step); });
  }

  void finish(Cycle end) {
    calls_.clear(end);
    sleep_.close_all(end);
  }

  /// In the cycles that were drawn.
  std::uint64_t instructions() const { return instructions_; }

 private:
  void draw(const Step& step) {
    switch (step.kind) {
      case Step::Kind::kSleep:
        return sleep_.open({halt_handler_.runs() ? "halted" : "wfi"}, step.cycle);
      case Step::Kind::kWake:
        return sleep_.close_all(step.cycle);
      case Step::Kind::kTrap:
        break;
      case Step::Kind::kInstruction:
        ++instructions_;
    }
    halt_handler_.follow(step);
    if (suspended_ != nullptr) calls_.switch_to(step.task, *suspended_, step.cycle);
    calls_.follow(step, code_.find(step));
  }

  CoreCode& code_;
  /// Null without Linux.
  SuspendedTasks* suspended_;
  HartSteps steps_;
  CallStack<SliceTrack> calls_;
  SliceTrack sleep_;
  HaltHandler halt_handler_;
  std::uint64_t instructions_ = 0;
};

/// The PE's functions, the handlers that its runtime calls, and its waits.
class PeTracks {
 public:
  PeTracks(Canvas& canvas, EventFile::Group group, Apmu& apmu, const RunPlan& plan)
      : apmu_(apmu),
        firmware_(plan.firmware),
        code_(apmu, plan.firmware, plan.loadables),
        steps_(canvas.window.to, [this](const PeLoop& loop) { return can_miss(loop); }),
        calls_({canvas, group, "functions"}, kPeIsa),
        handlers_(canvas, group, "handlers"),
        waits_(canvas, group, "waits") {
    apmu.add_observer(steps_);
  }

  /// While the clock stands at that cycle.
  void draw_until(Cycle cycle) {
    last_wait_ = apmu_.pe_status().wait;  // The twin also reports the turns that it still owes.
    steps_.take(cycle, [this](const Step& step) { draw(step); });
  }

  void finish(Cycle end) {
    if (calls_.last() && calls_.last()->cycle < end) draw_wait(last_wait_, end);
    calls_.clear(end);
    handlers_.close_all(end);
  }

 private:
  static constexpr isa::Isa kPeIsa = isa::Isa::kRv32ImcCounters;

  static PeWait wait_of(std::uint32_t instruction) {
    if (isa::field(instruction, 6, 0) != isa::kOpcodeCounter) return PeWait::kNone;
    const isa::Op op = isa::decode(instruction, kPeIsa).op;
    if (op == isa::Op::kWaitPending) return PeWait::kPending;
    return op == isa::Op::kWaitOverflow ? PeWait::kOverflow : PeWait::kNone;
  }

  static bool calls_handlers(const Routine* routine) {
    return routine != nullptr && (routine->name == symbols::kRuntime || routine->name == "vp_add_component" ||
                                  routine->name == "vp_remove_component");
  }

  // A loop within one routine draws nothing, unless it begins with a wait: the missed turns would look like its length.
  bool can_miss(const PeLoop& loop) const {
    const Routine* routine = code_.firmware().find(loop.pcs.front());
    return routine != nullptr && std::ranges::all_of(loop.pcs, [&](Address pc) { return routine->contains(pc); }) &&
           wait_of(firmware_->code_word(loop.pcs.front())) == PeWait::kNone;
  }

  void draw(const Step& step) {
    const Cycle jumped = calls_.last() ? calls_.last()->cycle : step.cycle;
    const CodePlace place = code_.find(step.pc, step.instruction);
    const bool is_handler = place.offset == 0 && place.routine != last_routine_ && calls_handlers(last_routine_) &&
                            calls_.last_jumped_through_pointer();
    last_routine_ = place.routine;
    draw_wait(wait_of(step.instruction), step.cycle);
    // It was held, and is released anew.
    if (firmware_ && step.pc == firmware_->entry + firmware_->code_offset) calls_.clear(jumped);
    calls_.follow(step, place);

    for (; !handler_depths_.empty() && handler_depths_.back() > calls_.depth(); handler_depths_.pop_back()) {
      handlers_.close(jumped);
    }
    if (is_handler) {
      handler_depths_.push_back(calls_.depth());
      handlers_.open({name_of(place.routine), step.pc}, jumped);
    }
  }

  void draw_wait(PeWait wait, Cycle end) {
    // After a jump, and with a fetch that the bus held up. The board's fetch is slower.
    const Cycle longest_fall_through = apmu_.config().errata ? 9 : 5;
    if (wait == PeWait::kNone || !calls_.last()) return;
    const Cycle begin = calls_.last()->cycle;
    if (end - begin <= apmu_.ratio().to_soc(longest_fall_through)) return;
    waits_.open({wait == PeWait::kPending ? "cnt.wfp" : wait == PeWait::kOverflow ? "cnt.wfo" : "wfi"}, begin);
    waits_.close(end);
  }

  Apmu& apmu_;
  const std::optional<Image>& firmware_;
  PeCodeMap code_;
  PeSteps steps_;
  CallStack<SliceTrack> calls_;
  SliceTrack handlers_;
  SliceTrack waits_;
  /// Where the open handlers are on the call stack.
  std::vector<std::size_t> handler_depths_;
  const Routine* last_routine_ = nullptr;
  PeWait last_wait_ = PeWait::kNone;
};

}  // namespace vp
