#pragma once

#include <array>
#include <cstdint>

#include "models/core/fast/csr_file.h"
#include "models/core/fast/cycle_state.h"
#include "models/core/fast/window.h"

namespace vp::cva6 {

/// fpu_wrap and fpnew: six pipelines that share one result bus. A result is worked out at issue, and kept in its slot
/// until the bus takes it.
class Fpu {
 public:
  Fpu(Registers& registers, const CsrFile& csrs) : registers_(registers), csrs_(csrs) {}

  /// Whether step() is due, before issue.
  bool active() const { return in_flight_ != 0; }
  void step(CycleState& cycle);
  /// Returns false if the last instruction has yet to enter its pipeline.
  bool issue(Slot& slot);
  void flush();

 private:
  enum Pipe : std::uint8_t { kFmaSingle, kFmaDouble, kDivider, kConverter, kSimpleSingle, kSimpleDouble, kPipes };
  static constexpr unsigned kStages = 3;
  /// An instruction leaves from the last stage. Shorter pipelines have their first further on.
  static constexpr std::array<unsigned, kPipes> kFirstStage = {1, 0, 0, 1, 2, 2};
  /// The divider's middle stage is the one that iterates.
  static constexpr unsigned kIterating = 1;

  /// rr_arb_tree with up to four inputs, which are bits.
  struct Arbiter {
    unsigned grant(unsigned requests);

    unsigned turn = 0;
  };
  struct Operation {
    Slot* slot = nullptr;
    Pipe pipe = kFmaSingle;
    /// For the divider.
    std::uint8_t iterations = 0;
  };

  static Pipe pipe_of(const Decoded& instruction);
  void deliver(Cycle now);
  void advance(unsigned stage, Cycle now);

  Registers& registers_;
  const CsrFile& csrs_;
  unsigned in_flight_ = 0;
  /// Issued in the last cycle, or held since.
  Operation entering_;
  std::array<std::array<Operation, kPipes>, kStages> stages_{};
  /// For each stage, a bit for each pipeline in which it is occupied.
  std::array<unsigned, kStages> occupied_{};
  /// The first cycle in which the divider's result can move on.
  Cycle divided_ = 0;
  Arbiter groups_;
  Arbiter fma_formats_;
  Arbiter simple_formats_;
};

}  // namespace vp::cva6
