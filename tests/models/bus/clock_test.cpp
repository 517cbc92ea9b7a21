#include "models/bus/clock.h"

#include <gmock/gmock.h>

#include <stdexcept>

#include "tests/support/kernel.h"

namespace vp {
namespace {

using testing::ElementsAre;

/// Asks for a tick every `step` cycles, and records those that it gets.
struct Metronome : Block {
  Metronome(const sc_core::sc_module_name& name, Clock& clock, Cycle step) : Block(name, clock), step(step) {}
  Cycle tick(Cycle now) override {
    ticks.push_back(now);
    if (now == stop_at) clock().stop();
    if (now == throw_at) throw std::domain_error("from a block");
    return step == kNever ? kNever : (now / step + 1) * step;
  }
  Cycle step;
  Cycle stop_at = kNever;
  Cycle throw_at = kNever;
  std::vector<Cycle> ticks;
};

TEST(ClockTest, TicksEachBlockOnlyWhenItIsDue) {
  const test::FreshKernel kernel;
  Clock clock("clock", {.batch = 50});
  Metronome near("near", clock, 63);
  Metronome far("far", clock, 64);
  Metronome asleep("asleep", clock, kNever);
  clock.run(130);
  EXPECT_THAT(near.ticks, ElementsAre(0, 63, 126));
  EXPECT_THAT(far.ticks, ElementsAre(0, 64, 128));
  EXPECT_THAT(asleep.ticks, ElementsAre(0));
  EXPECT_EQ(clock.elapsed(), 130U);
  EXPECT_FALSE(clock.idle());
}

TEST(ClockTest, TicksEveryCycleWithSleepingOff) {
  const test::FreshKernel kernel;
  Clock clock("clock", {.sleep = false});
  Metronome asleep("asleep", clock, kNever);
  clock.run(3);
  EXPECT_THAT(asleep.ticks, ElementsAre(0, 1, 2));
  EXPECT_TRUE(clock.idle());
}

TEST(ClockTest, NoBlockSleepsWhileCyclesAreObserved) {
  struct ThreeCycles : CycleObserver {
    explicit ThreeCycles(Clock& clock) : clock(clock) { clock.observe(*this, 70); }
    void before_cycle(Cycle /*now*/) override { elapsed.push_back(clock.elapsed()); }
    void after_cycle(Cycle now) override {
      elapsed.push_back(clock.elapsed());
      if (now == 72) clock.stop_observing();
    }
    Clock& clock;
    std::vector<Cycle> elapsed;
  };
  const test::FreshKernel kernel;
  Clock clock("clock");
  Metronome block("block", clock, 100);
  ThreeCycles observer(clock);
  clock.run(250);
  EXPECT_THAT(observer.elapsed, ElementsAre(70, 71, 71, 72, 72, 73));
  EXPECT_THAT(block.ticks, ElementsAre(0, 70, 71, 72, 100, 200));
}

TEST(ClockTest, StopsAfterTheCurrentCycleAndGoesOnFromThere) {
  const test::FreshKernel kernel;
  Clock clock("clock");
  Metronome block("block", clock, 10);
  block.stop_at = 20;
  clock.run(1000);
  EXPECT_EQ(clock.elapsed(), 21U);
  clock.run(10);
  EXPECT_THAT(block.ticks, ElementsAre(0, 10, 20, 30));
}

TEST(ClockTest, RethrowsWhatABlockThrew) {
  const test::FreshKernel kernel;
  Clock clock("clock");
  Metronome block("block", clock, 10);
  block.throw_at = 20;
  EXPECT_THROW(clock.run(100), std::domain_error);
}

/// An ordinary SystemC module with a thread of its own.
struct Outsider : sc_core::sc_module {
  SC_HAS_PROCESS(Outsider);
  Outsider(const sc_core::sc_module_name& name, Block& peer) : sc_module(name), peer(peer) { SC_THREAD(poke); }
  void poke() {
    wait(peer.clock().duration(7) + sc_core::sc_time(1, sc_core::SC_NS));
    peer.wake(peer.clock().now() + 1);
  }
  Block& peer;
};

TEST(ClockTest, KeepsInStepWithKernelTimeInBatchesOfOne) {
  const test::FreshKernel kernel;
  Clock clock("clock", {.batch = 1});
  Metronome block("block", clock, kNever);
  const Outsider outsider("outsider", block);
  clock.run(20);
  EXPECT_THAT(block.ticks, ElementsAre(0, 8));
}

}  // namespace
}  // namespace vp
