#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/platform/twin/random_stream.h"
#include "tests/platform/twin/seeds.h"
#include "tests/platform/twin/soc_pair.h"

namespace vp::test {
namespace {

struct Totals {
  unsigned streams = 0;
  Cycle cycles = 0;
  std::uint64_t instructions = 0;
  std::uint64_t floats = 0;
  std::map<std::uint64_t, std::size_t> traps;
};

Totals run_streams(StreamKind kind, unsigned count) {
  Totals totals;
  for (const unsigned seed : seeds(count)) {
    const LockStep run = run_in_lock_step(random_stream(seed, kind));
    ++totals.streams;
    EXPECT_EQ(run.result.status, RunStatus::kFinished)
        << "seed " << seed << ": " << fmt::to_string(fmt::join(run.result.diagnosis, "\n"));
    EXPECT_TRUE(run.difference.empty()) << "seed " << seed << ": " << run.difference;
    totals.floats += run.floats;
    totals.cycles += run.result.cycles;
    for (const CoreResult& core : run.result.cores) totals.instructions += core.whole_run.instructions;
    for (const auto& [cause, taken] : run.traps) totals.traps[cause] += taken;
  }
  fmt::print("{} streams, {} cycles, {} instructions, {} of floating point\n", totals.streams, totals.cycles,
             totals.instructions, totals.floats);
  for (const auto& [cause, taken] : totals.traps) fmt::print("mcause {:#x}: {} traps\n", cause, taken);
  return totals;
}

TEST(RandomStreamTest, TimedStreamsAgreeWithTheRtlAndTakeEveryTrap) {
  const Totals totals = run_streams(StreamKind::kTimed, 12);
  EXPECT_GT(totals.floats, totals.instructions / 50);
  for (const std::uint64_t exception : {1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 15}) {
    EXPECT_TRUE(totals.traps.contains(exception)) << "exception " << exception;
  }
  for (const std::uint64_t interrupt : {1, 3, 5, 7, 9, 11}) {
    EXPECT_TRUE(totals.traps.contains(1ULL << 63 | interrupt)) << "interrupt " << interrupt;
  }
}

// Upstream leaves a load untranslated in the cycle after a misaligned access, and may then take it for a device's.
TEST(RandomStreamTest, AStreamWithALoadRightAfterAMisalignedAccessAgreesWithTheRtl) {
  EXPECT_EQ(run_in_lock_step(random_stream(369, StreamKind::kTimed)).difference, "");
}

TEST(RandomStreamTest, TheRtlDoesTheSameWhetherOrNotItSleeps) {
  for (const unsigned seed : seeds(6)) {
    const RunPlan plan = random_stream(seed, StreamKind::kTimed);
    const SocConfig sleeping = with_tiles(plan.config.soc, Fidelity::kRtl);
    SocConfig awake = sleeping;
    awake.clock.sleep = false;
    const LockStep run = compare_socs(plan, awake, sleeping, Compared::kCycles);
    EXPECT_TRUE(run.difference.empty()) << "seed " << seed << ": " << run.difference;
  }
}

TEST(RandomStreamTest, TimelessStreamsAgreeWithTheRtl) { run_streams(StreamKind::kTimeless, 4); }

}  // namespace
}  // namespace vp::test
