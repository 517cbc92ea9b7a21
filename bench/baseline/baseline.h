#pragma once

#include <Vbaseline_core.h>
#include <verilated.h>

#include "bench/baseline/pin_memory.h"

namespace vp::bench {

/// One stock CVA6 on a trivial memory, in a plain loop with two evaluations per cycle.
class Baseline {
 public:
  explicit Baseline(const Image& program) : memory(program), core(single_threaded(context_)) {
    core.boot_addr_i = program.entry;
    core.rst_ni = 0;
    for (const int level : {0, 1, 0, 1}) {
      core.clk_i = level;
      core.eval();
    }
    core.rst_ni = 1;
  }

  /// `observe` sees the pins as they are before the clock edge.
  template <typename Observer>
  void cycle(Observer&& observe) {
    memory.drive(core);
    core.clk_i = 0;
    core.eval();
    observe(core);
    memory.sample(core);
    core.clk_i = 1;
    core.eval();
  }

 private:
  static VerilatedContext* single_threaded(VerilatedContext& context) {
    context.threads(1);
    return &context;
  }
  VerilatedContext context_;

 public:
  PinMemory memory;
  Vbaseline_core core;
};

}  // namespace vp::bench
