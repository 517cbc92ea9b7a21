#include <gmock/gmock.h>

#include "models/monitor/crossing_fifo.h"
#include "tests/models/monitor/apmu_bench.h"

namespace vp::test {
namespace {

constexpr std::array kClockPercents = {10U, 33U, 50U, 99U, 101U, 250U, 800U};

TEST(ClockRatioTest, EachOwnCycleBelongsToTheSocCycleInWhichItEnds) {
  for (const unsigned percent : kClockPercents) {
    const ClockRatio ratio(percent);
    EXPECT_EQ(ratio.to_own(100'000'000'000), Cycle{1'000'000'000} * percent);
    for (Cycle own = 0; own < 1000; ++own) {
      const Cycle soc = ratio.soc_cycle_of(own);
      ASSERT_LE(ratio.to_own(soc), own) << percent;
      ASSERT_GT(ratio.to_own(soc + 1), own) << percent;
    }
    EXPECT_EQ(ratio.soc_cycle_of(kNever), kNever);
    EXPECT_EQ(ratio.soc_cycle_of(kNever / 2), kNever);
  }
}

TEST(CrossingFifoTest, EachSideLearnsOfTheOtherAfterTheLatency) {
  PortCounts counts;
  CrossingFifo fifo(2, 3, counts);
  fifo.write({.id = 1}, 10, 100);
  fifo.write({}, 11, 100);
  fifo.write({.id = 2}, 12, 100);
  EXPECT_EQ(counts.lost, 0U) << "an idle packet takes no place";
  EXPECT_EQ(fifo.read(102, 19).id, 0);
  EXPECT_EQ(fifo.read(103, 20).id, 1);

  fifo.write({.id = 3}, 23, 103);
  fifo.write({.id = 4}, 24, 103);
  EXPECT_EQ(fifo.read(104, 30).id, 2);
  EXPECT_EQ(fifo.read(106, 31).id, 4);
  EXPECT_EQ(fifo.due(), kNever);
  EXPECT_EQ(counts.lost, 1U);
  EXPECT_EQ(counts.delivered, 3U);
  EXPECT_EQ(counts.fifo_peak, 2U);
}

/// Sends a packet in every `spacing`-th of 2000 cycles, and checks the APMU's counter against the link's counts.
PortCounts after_a_stream(const ApmuConfig& config, Cycle spacing) {
  ApmuBench bench(config);
  bench.configure(0, select(3, 1));
  const Cycle first = bench.now() + 1;
  for (Cycle cycle = 0; cycle < 2000; cycle += spacing) bench.packets.put(first + cycle, 3, {.id = 1});
  bench.clock.run(3000);
  const PortCounts counts = bench.apmu.port_counts(3);
  const std::uint32_t counted = bench.bus.read32(counter(0)) & VP_COUNTER_VALUE_MASK;
  EXPECT_EQ(counted + counts.lost, 2000 / spacing);
  EXPECT_EQ(counts.delivered, counted);
  EXPECT_EQ(counts.arrived, 2000 / spacing);
  EXPECT_EQ(bench.apmu.port_counts(4).arrived, 0U);
  return counts;
}

TEST(EventLinkTest, ASlowerClockTakesOnePacketInEachOfItsCycles) {
  for (const unsigned percent : {10U, 33U, 50U}) {
    SCOPED_TRACE(percent);
    const PortCounts counts = after_a_stream({.clock_percent = percent}, 1);
    EXPECT_NEAR(counts.delivered, 20 * percent, ApmuConfig{}.fifo_depth);
    EXPECT_EQ(counts.fifo_peak, ApmuConfig{}.fifo_depth);
  }
}

TEST(EventLinkTest, NothingIsLostWhileTheApmuKeepsUp) {
  EXPECT_EQ(after_a_stream({.clock_percent = 10}, 10).lost, 0U);
  for (const unsigned percent : {100U, 101U, 250U, 800U}) {
    EXPECT_EQ(after_a_stream({.clock_percent = percent}, 1).lost, 0U) << percent;
  }
}

TEST(EventLinkTest, AFifoShorterThanTheSynchronisersRoundTripLosesAtAnyClock) {
  // A place is away for 2 cycles on the way there and 1 + 4 on the way back.
  EXPECT_NEAR(after_a_stream({.clock_percent = 200, .fifo_depth = 4}, 1).delivered, 2000.0 * 4 / 7, 4);
}

TEST(EventLinkTest, TheTimerAndMcycleCountTheApmusCycles) {
  using namespace rv32;
  for (const unsigned percent : kClockPercents) {
    SCOPED_TRACE(percent);
    ApmuBench bench({.clock_percent = percent});
    bench.start({li(1, 1), cnt_wfp(2, 1), csrr(3, kMcycle), wfi()});
    bench.configure(0, select(1, 1));
    bench.bus.write32(VP_APMU_PERIOD, ~0U);
    const std::uint32_t before = bench.peek_in(1000, VP_APMU_TIMER);
    EXPECT_EQ(bench.peek_in(3000, VP_APMU_TIMER) - before, 20 * percent);

    bench.packets.put(5000, 1, {.id = 1});
    bench.run_to(6000);
    // The wait retires 3 cycles after the packet has crossed, and the next instruction reads mcycle.
    EXPECT_EQ(bench.x(3), 50 * percent + ApmuConfig{}.crossing_cycles + 4);
    EXPECT_THAT(bench.commits_of(3), testing::ElementsAre(bench.apmu.ratio().soc_cycle_of(bench.x(3))));
    EXPECT_EQ(bench.apmu.cycles(), 60 * percent);
  }
}

TEST(EventLinkTest, ThePeReachesTheBusAtAnyClock) {
  using namespace rv32;
  for (const unsigned percent : kClockPercents) {
    ApmuBench bench({.clock_percent = percent});
    bench.start({li(1, VP_SRAM_BASE), li(2, 0x12345678), sw(2, 1), sb(0, 1, 1), lw(3, 1), lhu(4, 1, 2), wfi()});
    bench.run_to(1000);
    EXPECT_EQ(bench.x(3), 0x12340078U) << percent;
    EXPECT_EQ(bench.x(4), 0x1234U) << percent;
    EXPECT_EQ(bench.outside.accesses.size(), 4U) << percent;
  }
}

}  // namespace
}  // namespace vp::test
