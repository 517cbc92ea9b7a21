#include <gtest/gtest.h>

#include "platform/instruments/dma/dma_config.h"
#include "tests/platform/sim/guest_run.h"
#include "tests/platform/twin/soc_pair.h"

namespace vp::test {
namespace {

void expect_same_cycles(const RunConfig& config, std::uint32_t evu_codes = 0) {
  const LockStep run = run_in_lock_step(config, evu_codes);
  EXPECT_EQ(run.result.status, RunStatus::kFinished);
  EXPECT_TRUE(run.difference.empty()) << run.difference;
}

RunConfig sharing(const std::string& program) {
  return bare(VP_SOURCE_DIR "/tests/platform/coherence/guests/" + program, VP_NUM_CORES);
}

TEST(TileTwinTest, Disparity) { expect_same_cycles(small_scenario("idle", false)); }
TEST(TileTwinTest, ContendedAndRegulated) { expect_same_cycles(small_scenario("mm_rw", true)); }
TEST(TileTwinTest, FalseSharing) { expect_same_cycles(sharing("false_sharing.c")); }
TEST(TileTwinTest, FalseSharingOnEightCoresAndOnTwoWithTheDma) {
  for (const unsigned cores : {8, 2}) {
    RunConfig config = sharing("false_sharing.c");
    config.soc.cores = config.bare_harts = cores;
    config.part<DmaConfig>().is_asked_for = cores == 2;
    expect_same_cycles(config);
  }
}

TEST(TileTwinTest, ARegulatedDma) {
  RunConfig config = small_scenario("idle", true);
  config.part<DmaConfig>().traffic = "copy";
  config.part<RegulatorConfig>().dma_share = 20;
  expect_same_cycles(config);
}

TEST(TileTwinTest, ContendedOnDdr4) {
  RunConfig config = small_scenario("mm_rw", false);
  config.soc.dram.model = "ddr4";
  config.soc.clock.megahertz = 1000;
  config.soc.ccu.reads = 4;
  config.cores[2].program = config.cores[3].program = kIdleProgram;
  expect_same_cycles(config);
}

TEST(TileTwinTest, LocksAndBarriers) { expect_same_cycles(sharing("parallel.c")); }
TEST(TileTwinTest, Atomics) { expect_same_cycles(bare(guest("atomics.c"), VP_NUM_CORES)); }
TEST(TileTwinTest, AnAddressWithMoreBitsThanAPhysicalOne) {
  const SourceFile source(R"(
    static volatile long word = 7;
    int main(void) { return *(volatile long*)((unsigned long)&word | 0xFFUL << 56) != 7; })");
  expect_same_cycles(bare(source.path));
}
TEST(TileTwinTest, Naps) { expect_same_cycles(bare(guest("naps.c"))); }
TEST(TileTwinTest, TheEvusOwnTests) {
  expect_same_cycles(bare(guest("evu_events.c")));
  expect_same_cycles(bare(guest("milestones.c")));
}

TEST(TileTwinTest, AWriteToThePmpThatRacesAFetchALoadOrAStore) {
  for (const char* access : {"-DFETCH", "-DACCESS=ld", "-DACCESS=sd"}) {
    RunConfig config = bare(guest("pmp_races.c"), VP_NUM_CORES);
    config.cores[0].flags = {access};
    const LockStep run = run_in_lock_step(config);
    EXPECT_EQ(run.result.status, RunStatus::kFinished) << access;
    EXPECT_FALSE(run.traps.empty()) << access;
    EXPECT_TRUE(run.difference.empty()) << access << ": " << run.difference;
  }
}

// The guest checks the values that the ISA asks for.
TEST(TileTwinTest, WhereUpstreamDepartsFromTheIsa) { expect_same_cycles(bare(guest("isa_corners.c"))); }

TEST(TileTwinTest, PagingWithEveryEvuCode) {
  RunConfig config;
  config.cores[0] = {.program = "paging", .ways = {}, .accesses = 300};
  for (std::uint32_t codes = 0x03020100; codes < 0x20000000; codes += 0x04040404) expect_same_cycles(config, codes);
}

}  // namespace
}  // namespace vp::test
