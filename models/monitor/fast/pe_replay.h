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

  /// After enter(), begins a stretch in `cycle`. It stops before it would read a counter outside `readable`.
  void begin(Cycle cycle, CounterMask readable);
  /// The stretch begins in the counters' own cycle. If it reads one there, that value holds however often it is run.
  void pin_read();
  /// For a step of the PE behind the counters, in `cycle`.
  void repeat_pinned_read(Cycle cycle) {
    if (cycle == pinned_cycle_) pe_.replace_result(pinned_value_);
  }

  /// Goes on through the instructions that end by `end`. True if it stopped
  /// after a jump back. The finder, if any, is told what retires.
  bool run(Cycle end, SpinFinder* finder);
  Cycle now() const { return now_; }
  std::uint32_t last_pc() const { return commit_[-1].commit.pc; }
  /// The counters that the stretch has read after its first cycle.
  CounterMask counters_read() const { return read_; }

  /// One of these ends a stretch.
  void keep() { trace_.keep(commit_); }
  void undo();

 private:
  /// What an instruction is about to do.
  struct Work {
    std::uint32_t result = 0;
    std::uint32_t outcome = 0;
    std::uint32_t address = 0;
    std::uint32_t stored = 0;
  };
  struct OldWord {
    std::uint32_t* word;
    std::uint32_t value;
  };

  bool find_node();
  bool is_in_one_word(std::uint32_t address, unsigned bytes) const {
    return dspm_.contains(address) && address % 4 + bytes <= 4;
  }
  bool evaluate(const PeGraph::Node& node, Cycle now, Work& work);
  void store(std::uint32_t address, unsigned bytes, std::uint32_t data);
  template <bool Records>
  bool run_to(Cycle end, SpinFinder* finder);

  Pe& pe_;
  Scratchpad& dspm_;
  const CounterBank& bank_;
  PeTrace& trace_;
  PeGraph::Node* node_ = nullptr;
  Cycle now_ = 0;
  TimedPeCommit* commit_ = nullptr;
  CounterMask readable_ = 0;
  CounterMask read_ = 0;
  Cycle pinned_cycle_ = kNever;
  std::uint32_t pinned_value_ = 0;

  /// What undo() restores.
  PeGraph::Node* first_node_ = nullptr;
  Pe::Data first_data_;
  OldWord* old_words_end_ = nullptr;
  std::array<OldWord, kMostCycles> old_words_{};

  PeGraph graph_;
};

}  // namespace vp
