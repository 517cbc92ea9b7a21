#include "models/bus/clock.h"

#include <gmock/gmock.h>

#include <deque>
#include <stdexcept>
#include <string>

#include "tests/models/bus/outside_initiator.h"
#include "tests/models/bus/schedules.h"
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

TEST(ClockTest, KeepsInStepWithKernelTime) {
  for (const Cycle batch : {1, 4096}) {
    const test::FreshKernel kernel;
    Clock clock("clock", {.batch = batch});
    Metronome block("block", clock, kNever);
    const outside::Process process("process", [&] {
      sc_core::wait(clock.duration(7) + test::ns(1));
      block.wake(clock.now() + 1);
    });
    clock.run(20);
    EXPECT_THAT(block.ticks, ElementsAre(0, 8));
  }
}

// SystemC leaves this order open, but it decides which of two masters gets the bus first.
TEST(ClockTest, WakesProcessesOfOneTimeInTheSameOrderWithAnyBatch) {
  std::vector<std::string> orders;
  for (const ClockConfig& schedule : test::kSchedules) {
    const test::FreshKernel kernel;
    Clock clock("clock", schedule);
    std::string& order = orders.emplace_back();
    std::deque<outside::Process> processes;
    for (const char* name : {"a", "b", "c", "d", "e"}) {
      processes.emplace_back(name, [&order, name] {
        for (unsigned step = 0; step < 40; ++step) {
          sc_core::wait(test::ns(100 * (1 + (*name + step) % 3)));
          order += name;
        }
      });
    }
    clock.run(1000);
    EXPECT_EQ(order.size(), 200U);
    EXPECT_EQ(order, orders.front());
  }
}

// Once for each test: ASan loses track of the stack when a SystemC thread throws, and then blames the next kernel.
std::string failure_of(const std::function<void()>& body) {
  const test::FreshKernel kernel;
  Clock clock("clock");
  const outside::Process process("process", body);
  try {
    clock.run(10);
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

TEST(ClockTest, ReportsAStop) { EXPECT_THAT(failure_of(sc_core::sc_stop), testing::HasSubstr("sc_stop()")); }

TEST(ClockTest, PassesOnWhatAProcessThrew) {
  EXPECT_THAT(failure_of([] { throw std::domain_error("from a process"); }), testing::HasSubstr("from a process"));
}

}  // namespace
}  // namespace vp
