#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/isa/instruction.h"
#include "platform/instruments/timeline/slice_track.h"
#include "platform/instruments/trace/code_map.h"
#include "platform/instruments/trace/step_log.h"

namespace vp {

inline SliceTrack::Label label_of(const Routine* routine, Address pc) {
  return {routine != nullptr ? std::string_view(routine->name) : std::string_view(), pc};
}

/// Rebuilds a processor's calls and traps from its steps, as slices. Each lasts from the commit of the jump into it to
/// that of the jump out.
class CallStack {
 public:
  CallStack(SliceTrack track, isa::Isa isa) : track_(std::move(track)), isa_(isa) {}

  /// For each instruction and trap.
  void follow(const Step& step, CodePlace place);
  /// Ends all calls. The next step, if there is one, starts afresh.
  void clear(Cycle cycle);

  std::size_t depth() const { return frames_.size(); }
  /// The last step.
  const std::optional<Step>& last() const { return last_; }
  /// It was a jump to an address that is neither in the code nor in a link register.
  bool last_jumped_through_pointer() const;

 private:
  struct Frame {
    const Routine* routine = nullptr;
    Address returns_to = kNever;
    bool is_trap = false;
  };

  /// Viewers draw no more.
  static constexpr std::size_t kDeepestShown = 128;
  /// Calls that never return must not take memory for ever.
  static constexpr std::size_t kDeepest = 1 << 16;

  void arrive(Address pc, CodePlace place);
  void drift(Address pc, CodePlace place, Cycle cycle);
  void enter(const Routine* routine, Address pc, Address returns_to, Cycle cycle);
  void push(const Frame& frame, SliceTrack::Label label, Cycle cycle);
  void unwind_to(std::size_t depth, Cycle cycle);
  /// The depth of the innermost frame that matches; 0 if none does.
  template <typename Matches>
  std::size_t find(const Matches& matches) const;
  const std::string& trap_name(std::uint64_t cause);

  SliceTrack track_;
  isa::Isa isa_;
  std::vector<Frame> frames_;
  std::optional<Step> last_;
  std::map<std::uint64_t, std::string> trap_names_;
};

}  // namespace vp
