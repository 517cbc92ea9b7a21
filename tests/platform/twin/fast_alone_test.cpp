// The fast tile against itself, with settings that the RTL does not have or that must not matter.
#include <gtest/gtest.h>

#include "tests/platform/sim/guest_run.h"
#include "tests/platform/twin/random_stream.h"
#include "tests/platform/twin/seeds.h"
#include "tests/platform/twin/soc_pair.h"
#include "tests/support/rng.h"

namespace vp::test {
namespace {

template <typename Change>
void expect_unchanged(StreamKind kind, Compared compared, unsigned count, const Change& change) {
  for (const unsigned seed : seeds(count)) {
    const RunPlan plan = random_stream(seed, kind);
    const SocConfig usual = with_tiles(plan.config.soc, Fidelity::kFast);
    SocConfig changed = usual;
    change(changed, seed);
    const LockStep run = compare_socs(plan, usual, changed, compared);
    EXPECT_EQ(run.result.status, RunStatus::kFinished) << "seed " << seed;
    EXPECT_TRUE(run.difference.empty()) << "seed " << seed << ": " << run.difference;
  }
}

TEST(FastTileTest, SleepingChangesNoCycle) {
  expect_unchanged(StreamKind::kTimed, Compared::kCycles, 12,
                   [](SocConfig& soc, unsigned) { soc.clock.sleep = false; });
}

TEST(FastTileTest, TheOrderOfTicksChangesNoCycle) {
  expect_unchanged(StreamKind::kTimed, Compared::kCycles, 12,
                   [](SocConfig& soc, unsigned seed) { soc.clock.shuffle_seed = seed + 1; });
}

TEST(FastTileTest, ABatchOfOneChangesNoCycle) {
  expect_unchanged(StreamKind::kTimed, Compared::kCycles, 12, [](SocConfig& soc, unsigned) { soc.clock.batch = 1; });
}

// Every other test here watches the commits, which a core may then handle differently.
TEST(FastTileTest, BeingWatchedChangesNoCycle) {
  for (const unsigned seed : seeds(12)) {
    RunPlan plan = random_stream(seed, StreamKind::kTimed);
    plan.config.soc = with_tiles(plan.config.soc, Fidelity::kFast);
    const RunResult watched = compare_socs(plan, plan.config.soc, plan.config.soc, Compared::kCycles).result;
    const RunResult alone = GuestRun(plan).result;
    EXPECT_EQ(alone.cycles, watched.cycles) << "seed " << seed;
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
      EXPECT_EQ(alone.cores[core].whole_run.instructions, watched.cores[core].whole_run.instructions)
          << "seed " << seed;
    }
  }
}

TEST(FastTileTest, SizesOfCachesAndTlbsChangeNoResult) {
  expect_unchanged(StreamKind::kTimeless, Compared::kResults, 40, [](SocConfig& soc, unsigned seed) {
    constexpr unsigned kTwoSets = 32;
    Rng rng(seed);
    TileConfig& tile = soc.tiles[0];
    tile.icache_ways = 1U << rng.below(4);
    tile.dcache_ways = 1U << rng.below(4);
    tile.icache_bytes = tile.icache_ways * kTwoSets << rng.below(11);
    tile.dcache_bytes = tile.dcache_ways * kTwoSets << rng.below(11);
    tile.tlb_entries = 2U << rng.below(6);
  });
}

TEST(FastTileTest, TheComparisonSeesOneCycleMoreInTheDram) {
  const RunPlan plan = random_stream(0, StreamKind::kTimeless);
  const SocConfig usual = with_tiles(plan.config.soc, Fidelity::kFast);
  SocConfig slower = usual;
  ++slower.dram.read_cycles;
  EXPECT_NE(compare_socs(plan, usual, slower, Compared::kCycles).difference, "");
  EXPECT_EQ(compare_socs(plan, usual, slower, Compared::kResults).difference, "");
}

}  // namespace
}  // namespace vp::test
