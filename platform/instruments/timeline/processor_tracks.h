#pragma once

#include <vector>

#include "models/core/tile.h"
#include "platform/instruments/timeline/call_stack.h"
#include "platform/sim/run_plan.h"

namespace vp {

/// A core's functions, and when it sleeps or is halted.
class CoreTracks {
 public:
  CoreTracks(Canvas& canvas, EventFile::Group group, Tile& tile, const CodeMap& code);

  void draw_until(Cycle cycle);
  void finish(Cycle end);
  /// In the cycles that were drawn.
  std::uint64_t instructions() const { return instructions_; }

 private:
  void draw(const Step& step);

  const CodeMap& code_;
  HartSteps steps_;
  CallStack calls_;
  SliceTrack sleep_;
  /// A core is halted while it sleeps in the handler of an external interrupt.
  bool in_halt_handler_ = false;
  std::uint64_t instructions_ = 0;
};

/// The PE's functions, the handlers that its runtime calls, and its waits.
class PeTracks {
 public:
  PeTracks(Canvas& canvas, EventFile::Group group, Apmu& apmu, const RunPlan& plan);

  /// While the clock stands at that cycle.
  void draw_until(Cycle cycle);
  void finish(Cycle end);

 private:
  bool can_miss(const PeLoop& loop) const;
  void draw(const Step& step);
  void draw_wait(PeWait wait, Cycle end);

  Apmu& apmu_;
  const std::optional<Image>& firmware_;
  PeCodeMap code_;
  PeSteps steps_;
  CallStack calls_;
  SliceTrack handlers_;
  SliceTrack waits_;
  /// Where the open handlers are on the call stack.
  std::vector<std::size_t> handler_depths_;
  const Routine* last_routine_ = nullptr;
  PeWait last_wait_ = PeWait::kNone;
};

}  // namespace vp
