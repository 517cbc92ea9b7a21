#pragma once

#include <array>
#include <cstdint>

#include "models/monitor/fast/pe_graph.h"
#include "models/monitor/fast/spin_finder.h"
#include "models/monitor/pe_trace.h"

namespace vp {

/// Runs the PE an instruction at a time, with the cycles that a PeGraph gives, in stretches that can be taken back.
/// It stops at whatever could show outside the PE and its DSPM, or trap. That is left to Pe::step().
class PeReplay {
 public:
  /// The longest stretch.
  static constexpr Cycle kMostCycles = PeTrace::kRoom;

  PeReplay(Pe& pe, Scratchpad& dspm, const CounterBank& bank, PeTrace& trace)
      : pe_(pe), dspm_(dspm), bank_(bank), trace_(trace), graph_(pe, dspm) {}

  /// Takes the PE's control state over, unless it is within an instruction or cannot be replayed from here.
  bool enter() { return node_ != nullptr || (pe_.starts_instruction() && find_node()); }
  /// Gives it back, for a step or a look.
  void leave() {
    if (node_ != nullptr) pe_.set_control(std::exchange(node_, nullptr)->control);
  }
  /// After leave(), when the ISPM has changed.
  void forget() { graph_.clear(); }

  /// After enter(), begins a stretch in `cycle`.
  void begin(Cycle cycle);
  /// The stretch begins in the counters' own cycle. If it reads one there, that value holds however often it is run.
  void pin_read();
  /// For a step of the PE behind the counters, in `cycle`.
  void repeat_pinned_read(Cycle cycle) {
    if (cycle == pinned_cycle_) pe_.replace_result(pinned_value_);
  }

  /// Goes on through the instructions that end by `end` and read no counter outside `readable`. True if it stopped
  /// after a jump back. The finder, if any, is told what retires.
  bool run(Cycle end, CounterMask readable, SpinFinder* finder);
  Cycle now() const { return now_; }
  std::uint32_t last_pc() const { return commit_[-1].commit.pc; }
  /// The counters that the stretch has read after its first cycle.
  CounterMask counters_read() const { return read_; }

  /// One of these ends a stretch.
  void keep() { trace_.keep(commit_); }
  void undo();

 private:
  struct OldWord {
    std::uint32_t* word;
    std::uint32_t value;
  };

  bool find_node();
  template <bool Records>
  bool run(Cycle end, CounterMask readable, SpinFinder* finder);

  Pe& pe_;
  Scratchpad& dspm_;
  const CounterBank& bank_;
  PeTrace& trace_;
  PeGraph::Node* node_ = nullptr;
  Cycle now_ = 0;
  TimedPeCommit* commit_ = nullptr;
  CounterMask read_ = 0;
  Cycle pinned_cycle_ = kNever;
  std::uint32_t pinned_value_ = 0;

  /// What undo() restores.
  PeGraph::Node* first_node_ = nullptr;
  Pe::Data first_data_;
  std::size_t stores_ = 0;
  std::array<OldWord, kMostCycles> old_words_{};

  PeGraph graph_;
};

}  // namespace vp
