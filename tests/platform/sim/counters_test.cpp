#include <gmock/gmock.h>

#include <map>

#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

TEST(CountersTest, TheApmuAgreesWithTheSimulatorsTallies) {
  RunConfig config = bare(guest("four_sweeps.c"), VP_NUM_CORES);
  config.pe_firmware = guest("count_everything_pe.c");
  config.soc.llc.sets = 8;
  RunPlan plan = *prepare_runs({config}).front().plan;
  // The cores start in the SRAM, whose traffic nobody counts, and give the PE time: a countdown, then a jump.
  const std::array<std::uint32_t, 6> delay = {0x02800293, 0xFFF28293, 0xFE029EE3, 0x00100293, 0x01F29293, 0x00028067};
  const auto bytes = std::as_bytes(std::span(delay));
  const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
  plan.images.front().segments.push_back({VP_SRAM_BASE + 0x100, bytes.size(), {first, first + bytes.size()}, true});
  plan.starts.fill(VP_SRAM_BASE + 0x100);

  GuestRun run(plan);
  ASSERT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  Soc& soc = run.simulation.soc;
  soc.clock.run(1000);  // Until the bus is quiet and the last packet has been counted.
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    SCOPED_TRACE(core);
    const TrafficTally::Counts& tally = soc.core(core).tally.counts();
    EXPECT_GT(soc.memory_tally.requests(core, kWrite), 100U);
    EXPECT_EQ(run.counter(4 + core), tally.requests[kRead]);
    EXPECT_EQ(run.counter(8 + core), tally.requests[kWrite]);
    EXPECT_EQ(run.counter(12 + core), soc.memory_tally.requests(core, kRead));
    EXPECT_EQ(run.counter(16 + core), soc.memory_tally.requests(core, kWrite));
    EXPECT_EQ(run.counter(20 + core), tally.read_latency_sum);
    EXPECT_EQ(run.counter(24 + core), tally.worst_read_latency);
    EXPECT_GE(run.counter(core), 400 + 100 * core);
    EXPECT_EQ(run.counter(core), run.counter(28 + core)) << "one EVU miss for each fill";
  }
}

TEST(CountersTest, EachEvuCodeCountsItsEvent) {
  const GuestRun run(bare(guest("evu_events.c")));
  ASSERT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  std::map<unsigned, int> counts;
  std::istringstream lines(run.file("console.txt"));
  for (unsigned code = 0; lines >> code;) lines >> counts[code];
  ASSERT_EQ(counts.size(), 22U);

  // Exact where the program decides the number, and bounded where speculation or timing has a say.
  using testing::AllOf, testing::Ge, testing::Le;
  const std::map<unsigned, testing::Matcher<int>> expected = {
      {VP_EVU_ICACHE_MISS, AllOf(Ge(15), Le(18))},
      {VP_EVU_DCACHE_MISS, 16},
      {VP_EVU_ITLB_MISS, 3},
      {VP_EVU_DTLB_MISS, 3},
      {VP_EVU_LOAD, 7},
      {VP_EVU_STORE, 6},
      {VP_EVU_TRAP, 5},
      {VP_EVU_TRAP_RETURN, 5},
      {VP_EVU_BRANCH, 9},
      {VP_EVU_MISPREDICT, AllOf(Ge(4), Le(9))},
      {VP_EVU_BRANCH_EXCEPTION, 0},  // With compressed instructions no jump target is misaligned.
      {VP_EVU_CALL, 4},
      {VP_EVU_RETURN, 3},
      {VP_EVU_SCOREBOARD_FULL, Ge(1)},
      {VP_EVU_FETCH_EMPTY, Ge(10)},
      {VP_EVU_ICACHE_REQUEST, Ge(32)},
      {VP_EVU_DCACHE_REQUEST, Ge(1)},
      {VP_EVU_DCACHE_EVICTION, AllOf(Ge(8), Le(10))},
      {VP_EVU_TLB_FLUSH, 2},
      {VP_EVU_INTEGER, 11},
      {VP_EVU_FLOAT, 13},
      {VP_EVU_ISSUE_STALL, Ge(100)},
  };
  for (const auto& [code, matcher] : expected) EXPECT_THAT(counts[code], matcher) << "code " << code;
}

TEST(CountersTest, AMilestoneFiresAtEachCommitOfItsPc) {
  RunConfig config;
  config.cores[2].program = guest("milestones.c");
  GuestRun run(config);
  ASSERT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  EXPECT_THAT((std::array{run.counter(4), run.counter(5), run.counter(6), run.counter(7)}),
              testing::ElementsAre(1, 2, 3, 0));
}

}  // namespace
}  // namespace vp::test
