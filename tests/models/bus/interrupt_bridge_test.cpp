#include "models/bus/interrupt_bridge.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <utility>
#include <vector>

#include "tests/models/bus/outside_initiator.h"
#include "tests/models/bus/schedules.h"
#include "tests/support/kernel.h"

namespace vp {
namespace {

using Levels = std::vector<std::pair<Cycle, InterruptLines>>;

struct LevelRecorder : Block {
  using Block::Block;
  Cycle tick(Cycle now) override {
    if (const auto level = input.take(now)) levels.emplace_back(now, *level);
    return kNever;
  }
  Input<InterruptLines> input{*this};
  Levels levels;
};

struct InterruptSource : sc_core::sc_module {
  explicit InterruptSource(const sc_core::sc_module_name& name) : sc_module(name) {}
  sc_core::sc_out<bool> irq{"irq"};
};

TEST(InterruptBridgeTest, SendsEachLevelAtTheNextEdge) {
  for (const ClockConfig& schedule : test::kSchedules) {
    const test::FreshKernel kernel;
    Clock clock("clock", schedule);
    InterruptSource source("source");
    InterruptBridge bridge("bridge", clock);
    LevelRecorder recorder("recorder", clock);
    bridge.bind(source.irq);
    bridge.interrupt.bind(recorder.input);
    const outside::Process process("process", [&] {
      // In cycle 2; within cycle 4; a pulse within cycle 20; long after.
      for (const double time : {100, 201, 1010, 1020, 500'000}) {
        sc_core::wait(test::ns(time) - sc_core::sc_time_stamp());
        source.irq = !source.irq.read();
      }
    });
    clock.run(5000);
    EXPECT_FALSE(clock.idle());
    clock.run(5010);
    EXPECT_TRUE(clock.idle());
    EXPECT_EQ(recorder.levels, (Levels{{3, 1}, {6, 0}, {22, 1}, {23, 0}, {10'001, 1}}));
  }
}

TEST(InterruptBridgeTest, SendsASignalThatStartsHigh) {
  const test::FreshKernel kernel;
  Clock clock("clock");
  sc_core::sc_signal<bool> signal("signal", true);
  InterruptBridge bridge("bridge", clock);
  LevelRecorder recorder("recorder", clock);
  bridge.bind(signal);
  bridge.interrupt.bind(recorder.input);
  clock.run(10);
  EXPECT_EQ(recorder.levels, (Levels{{1, 1}}));
}

}  // namespace
}  // namespace vp
