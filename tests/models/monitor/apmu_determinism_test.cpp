#include <gtest/gtest.h>

#include <random>

#include "tests/models/monitor/apmu_bench.h"

namespace vp::test {
namespace {

using namespace rv32;

/// All that can be seen of a run.
struct History {
  std::vector<std::pair<Cycle, PeCommit>> commits;
  Recorder<InterruptLines>::Log interrupts;
  std::vector<std::pair<Cycle, std::uint64_t>> responses;
  std::vector<PeStatus> statuses;
  std::uint64_t lost = 0;
};

/// Sleeps on three counters, and after each wake-up reads all that depends on time.
Code program() {
  Code loop{cnt_wfp(4, 1), lw(5, 2), cnt_rd(6, 0), sw(6, 3), cnt_wr(0, 5, 9), csrr(7, kMcycle)};
  for (Word csr = kMinstret; csr <= kLastEventCounter; ++csr) loop += csrr(7, csr);
  return {li(1, 0b111), li(2, VP_APMU_TIMER), li(3, VP_SRAM_BASE), loop,
          jump(-4 * static_cast<int>(loop.words.size()))};
}

History simulate(unsigned seed, const ClockConfig& clock_config, bool peek, const ApmuConfig& config = {}) {
  constexpr Cycle kEnd = 20'000;
  std::mt19937 random(seed);
  const auto below = [&](unsigned limit) { return static_cast<std::uint32_t>(random() % limit); };
  ApmuBench bench(config, clock_config);
  bench.start(program());
  for (unsigned index = 0; index < 6; ++index) {
    bench.configure(index, select(1 + index, 1), kIrqEnable | (index % 2 == 0 ? 0 : Operation{}.event_info()));
    bench.bus.write32(counter(index, VP_COUNTER_BUDGET), kOverflow - 1);
  }

  const Cycle first = std::max<Cycle>(200, bench.now() + 1);
  for (Cycle cycle = first; cycle < kEnd; cycle += 1 + below(60)) {
    // One draw to a call, since compilers differ in the order of arguments.
    const EventPacket packet = {.id = 1, .info = below(3)};
    bench.packets.put(cycle, 1 + below(8), packet);
  }
  std::vector<const Transfer*> transfers;
  for (Cycle cycle = first; cycle < kEnd; cycle += below(2) == 0 ? below(8) : below(200)) {
    const auto write_counter = [&](std::uint64_t value) { return write_of(counter(below(6)), 4, value); };
    const std::array choices = {write_of(VP_APMU_STATUS, 4, below(3) / 2),
                                write_of(VP_APMU_PERIOD, 4, below(400)),
                                write_counter(random()),
                                read_of(VP_APMU_TIMER, 8),
                                read_of(counter(below(10)), 4),
                                read_of(VP_ISPM_BASE, 8)};
    Transfer transfer = choices[below(choices.size())];
    transfer.not_before = cycle;
    transfers.push_back(&bench.bus.post(transfer));
  }

  History history;
  while (bench.now() < kEnd) {
    bench.clock.run(1 + below(100));
    if (peek) bench.bus.peek32(VP_APMU_TIMER);
    history.statuses.push_back(bench.apmu.pe_status());
  }
  for (unsigned port = 1; port <= VP_NUM_PORTS; ++port) history.lost += bench.apmu.port_counts(port).lost;
  history.commits = bench.commits;
  history.interrupts = bench.interrupts.log;
  for (const Transfer* transfer : transfers) history.responses.emplace_back(transfer->answered, transfer->value());
  return history;
}

void expect_equal(const History& actual, const History& expected) {
  EXPECT_TRUE(actual.commits == expected.commits);
  EXPECT_EQ(actual.interrupts, expected.interrupts);
  EXPECT_EQ(actual.responses, expected.responses);
  EXPECT_TRUE(actual.statuses == expected.statuses);
  EXPECT_EQ(actual.lost, expected.lost);
}

TEST(ApmuDeterminism, SleepTickOrderBatchesAndDebugReadsChangeNothing) {
  for (unsigned seed = 1; seed <= 5; ++seed) {
    SCOPED_TRACE(seed);
    const History awake = simulate(seed, {.sleep = false}, false);
    ASSERT_GT(awake.commits.size(), 1000U);
    ASSERT_GT(awake.interrupts.size(), 50U);
    expect_equal(simulate(seed, {}, false), awake);
    expect_equal(simulate(seed, {}, true), awake);
    expect_equal(simulate(seed, {.batch = 1, .shuffle_seed = seed}, false), awake);
  }
}

TEST(ApmuDeterminism, NorDoTheyOnAClockOfItsOwn) {
  for (const unsigned percent : {13U, 70U, 130U, 450U}) {
    SCOPED_TRACE(percent);
    const ApmuConfig config{.clock_percent = percent, .fifo_depth = 2};
    const History awake = simulate(percent, {.sleep = false}, false, config);
    ASSERT_GT(awake.commits.size(), 200U);
    ASSERT_TRUE(percent > 13 || awake.lost > 0);
    expect_equal(simulate(percent, {}, false, config), awake);
    expect_equal(simulate(percent, {}, true, config), awake);
    expect_equal(simulate(percent, {.batch = 1, .shuffle_seed = percent}, false, config), awake);
  }
}

}  // namespace
}  // namespace vp::test
