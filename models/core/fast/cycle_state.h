#pragma once

#include <cstdint>
#include <type_traits>

#include "models/core/fast/datapath.h"
#include "models/core/replay/recorder.h"

// The C++ twin of rtl/tile. Each header here follows the upstream module that it names, cycle for cycle, and pipeline.h
// calls them in the order in which their signals settle. They are headers so that a cycle is one function.
//
// A unit's members are control, and it lists them in describe(). All else is in the Datapath, which the unit reaches
// only through CycleState::data() and outside(), with a closure that captures control by value.

namespace vp::cva6 {

/// What the units tell each other about the cycle that is being simulated.
class CycleState {
 public:
  explicit CycleState(Datapath& datapath) : datapath_(datapath) {}

  /// Runs an operation that a rollback can undo, and returns its answer.
  template <typename Closure>
  [[gnu::always_inline]] auto data(const Closure& closure) {
    return run<replay::Reach::kInside>(closure);
  }
  /// The same for one that others can notice, or that changes what no checkpoint has.
  template <typename Closure>
  [[gnu::always_inline]] auto outside(const Closure& closure) {
    return run<replay::Reach::kOutside>(closure);
  }

  /// Some state changed, so the next cycle may differ from this one. A core in which nothing does is asleep.
  void moved() { busy |= 1U << 1; }
  /// The same for each of the next `cycles`.
  void moving_for(unsigned cycles) { busy |= (2U << cycles) - 2; }
  void signal(unsigned evu_code) { events |= 1U << evu_code; }

  Age age_of(AccessId access) const { return static_cast<Age>(newest_access - access); }
  void describe_access(auto& key, AccessId& access) {
    constexpr Age kNone = 0xFF;
    key.coded(access, access == kNoAccess ? kNone : age_of(access),
              [this](Age age) { return age == kNone ? kNoAccess : newest_access - age; });
  }
  void describe(auto& key) { key(busy, mode, commits_wanted); }

  replay::Recorder* recorder = nullptr;
  /// Counts only the cycles that are stepped, so only differences mean anything.
  Cycle now = 0;
  /// Far enough from kNoAccess for any age.
  AccessId newest_access = 256;
  /// A bit for each EVU code.
  std::uint32_t events = 0;
  /// Bit n: the cycle n from now must be simulated.
  std::uint8_t busy = 0;
  Mode mode;
  /// Some observer wants every commit.
  bool commits_wanted = false;

 private:
  template <replay::Reach R, typename Closure>
  [[gnu::always_inline]] auto run(const Closure& closure) {
    if (recorder != nullptr) [[unlikely]] {
      return recorder->take<R>(datapath_, closure);
    }
    return closure(datapath_);
  }

  Datapath& datapath_;
};

/// Calls `visit` with `value`, which lies between the two bounds, as a constant. An operation that is made for one
/// value needs no switch when it is replayed.
template <auto First, auto Last, typename Visit>
[[gnu::always_inline]] inline auto with_constant(decltype(First) value, const Visit& visit) {
  if constexpr (First != Last) {
    if (value != First)
      return with_constant<static_cast<decltype(First)>(static_cast<int>(First) + 1), Last>(value, visit);
  }
  return visit(std::integral_constant<decltype(First), First>());
}

}  // namespace vp::cva6
