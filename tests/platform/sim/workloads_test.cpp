#include <gmock/gmock.h>

#include "platform/workloads/stressor/stressor_config.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

struct StressorCase {
  const char* name;
  /// Per access: LLC reads and writes, memory reads and writes.
  std::array<double, 4> requests;
};

void PrintTo(const StressorCase& stressor, std::ostream* out) { *out << stressor.name; }

struct StressorTest : testing::TestWithParam<StressorCase> {};

TEST_P(StressorTest, IsInItsSteadyStateFromTheStartOfTheMeasuredRegion) {
  constexpr unsigned kAccesses = 400;
  RunConfig config;
  config.soc.llc.sets = 512;
  config.part<StressorConfig>() = {.llc_bytes = 128 << 10, .mm_bytes = 256 << 10};
  config.cores[1] = {.program = GetParam().name, .ways = {4, 5, 6, 7}, .accesses = kAccesses};
  const GuestRun run(config);
  ASSERT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  const CoreTally& tally = run.result.cores[1].measured;
  const std::array counts = {tally.llc_reads, tally.llc_writes, tally.mem_reads, tally.mem_writes};
  for (unsigned kind = 0; kind < counts.size(); ++kind) {
    EXPECT_NEAR(static_cast<double>(counts[kind]) / kAccesses, GetParam().requests[kind], 0.1) << "kind " << kind;
  }
}

INSTANTIATE_TEST_SUITE_P(AllFour, StressorTest,
                         testing::Values(StressorCase{"llc_r", {1, 0, 0, 0}}, StressorCase{"llc_rw", {1, 1, 0, 0}},
                                         StressorCase{"mm_r", {1, 0, 1, 0}}, StressorCase{"mm_rw", {1, 1, 1, 1}}),
                         testing::PrintToStringParamName());

TEST(WorkloadsTest, TheVictimStartsOnlyWhenTheStressorsEvictDirtyLines) {
  // A partition must be well above the 256 lines that the L1 keeps, or write-backs miss and evict clean lines.
  RunConfig config = small_scenario("mm_rw", false);
  config.soc.llc.sets = 512;
  config.part<StressorConfig>().mm_bytes = 256 << 10;
  const GuestRun run(config);
  ASSERT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  for (unsigned core = 1; core < VP_NUM_CORES; ++core) {
    const CoreTally& tally = run.result.cores[core].measured;
    EXPECT_GT(tally.mem_reads, 50U);
    EXPECT_GE(tally.mem_writes + 1, tally.mem_reads);
    EXPECT_EQ(run.result.cores[core].whole_run.halted_cycles, 0U);
  }
}

TEST(WorkloadsTest, APartitionKeepsTheVictimsLinesInTheLlc) {
  RunConfig config;
  config.soc.llc.sets = 128;
  config.part<StressorConfig>() = {.llc_bytes = 24 << 10, .mm_bytes = 256 << 10};
  for (CoreConfig& core : config.cores) core = {.program = "mm_r", .ways = {4, 5, 6, 7}};
  config.cores[0] = {.program = "llc_r", .ways = {0, 1, 2, 3}, .accesses = 400};
  const CoreTally apart = GuestRun(config).result.cores[0].measured;
  config.cores[0].ways = config.cores[1].ways;
  const CoreTally sharing = GuestRun(config).result.cores[0].measured;
  EXPECT_GT(apart.llc_reads, 200U);
  EXPECT_LE(apart.mem_reads, 2U);  // The first fetch of the code after the warm-up.
  EXPECT_GT(sharing.mem_reads, 200U);
}

TEST(WorkloadsTest, AtomicsWorkOnAllFourHarts) {
  const GuestRun run(bare(guest("atomics.c"), VP_NUM_CORES));
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
}

}  // namespace
}  // namespace vp::test
