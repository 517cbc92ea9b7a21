#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "models/core/fast/cycle_state.h"

namespace vp::cva6 {

/// fpu_wrap and fpnew: six pipelines that share one result bus. A result is worked out at issue, and no reader gets it
/// until the bus has taken it.
class Fpu {
 public:
  explicit Fpu(Window& window) : window_(window) {}

  /// Whether step() is due, before issue.
  bool active() const { return in_flight_ != 0; }
  void step(CycleState& cycle);
  /// Returns false if the last instruction has yet to enter its pipeline.
  bool issue(CycleState& cycle, Slot& slot, Operands operands);
  void flush();

  void describe(auto& key, Cycle now) {
    key(in_flight_);
    if (!active()) {
      if (key.kRestores) flush();
      return;
    }
    key(occupied_);
    key.deadline(divided_, now);
    describe(key, entering_);
    for (unsigned stage = 0; stage < kStages; ++stage) {
      for (unsigned left = occupied_[stage]; left != 0; left &= left - 1)
        describe(key, stages_[stage][std::countr_zero(left)]);
    }
  }

 private:
  enum Pipe : std::uint8_t { kFmaSingle, kFmaDouble, kDivider, kConverter, kSimpleSingle, kSimpleDouble, kPipes };
  static constexpr unsigned kStages = 3;
  /// An instruction leaves from the last stage. Shorter pipelines have their first further on.
  static constexpr std::array<unsigned, kPipes> kFirstStage = {1, 0, 0, 1, 2, 2};
  /// The divider's middle stage is the one that iterates.
  static constexpr unsigned kIterating = 1;

  struct Operation {
    Slot* slot = nullptr;
    Pipe pipe = kFmaSingle;
    /// For the divider.
    std::uint8_t iterations = 0;
  };

  static Pipe pipe_of(const Decoded& instruction);
  /// `finished` has a bit for each pipeline that has a result.
  static Pipe choose_result(Datapath& data, unsigned finished);
  void describe(auto& key, Operation& operation) {
    window_.describe_slot(key, operation.slot);
    key.when(operation.slot != nullptr, operation.pipe, operation.iterations);
  }
  void deliver(CycleState& cycle);
  void advance(unsigned stage, Cycle now);

  Window& window_;
  std::uint8_t in_flight_ = 0;
  /// Issued in the last cycle, or held since.
  Operation entering_;
  std::array<std::array<Operation, kPipes>, kStages> stages_{};
  /// For each stage, a bit for each pipeline in which it is occupied.
  std::array<std::uint8_t, kStages> occupied_{};
  /// The first cycle in which the divider's result can move on.
  Cycle divided_ = 0;
};

}  // namespace vp::cva6
