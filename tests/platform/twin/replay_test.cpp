// A core that replays and runs ahead, against one that steps every cycle.
#include <gtest/gtest.h>

#include "platform/instruments/dma/dma_config.h"
#include "tests/platform/sim/guest_run.h"
#include "tests/platform/twin/random_stream.h"
#include "tests/platform/twin/seeds.h"
#include "tests/platform/twin/soc_pair.h"

namespace vp::test {
namespace {

constexpr unsigned kStreamRounds = 4;

SocConfig on_fast(SocConfig soc) {
  soc.llc.fidelity = soc.apmu.fidelity = soc.spu_fidelity = Fidelity::kFast;
  return with_tiles(soc, Fidelity::kFast);
}

template <typename Change>
LockStep against_the_stepper(const RunPlan& plan, Compared compared, const Change& change) {
  SocConfig stepped = on_fast(plan.config.soc);
  SocConfig replayed = stepped;
  stepped.replay.enabled = false;
  change(replayed);
  return compare_socs(plan, stepped, replayed, compared);
}

/// Returns the counts of all streams together.
template <typename Change>
ReplayCounts expect_same_streams(Compared compared, unsigned count, const Change& change) {
  ReplayCounts sum;
  for (const unsigned seed : seeds(count)) {
    const LockStep run = against_the_stepper(random_stream(seed, StreamKind::kTimed, kStreamRounds), compared,
                                             [&](SocConfig& soc) { change(soc, seed); });
    EXPECT_TRUE(run.difference.empty()) << "seed " << seed << ": " << run.difference;
    sum += run.replay;
  }
  return sum;
}

TEST(ReplayTest, StreamsInLoopsCommitTheSame) {
  const ReplayCounts counts = expect_same_streams(Compared::kCycles, 6, [](SocConfig&, unsigned) {});
  EXPECT_GT(counts.replayed, counts.stepped / 4);
}

TEST(ReplayTest, StreamsThatRunAheadDoTheSame) {
  EXPECT_GT(expect_same_streams(Compared::kCyclesUnwatched, 8, [](SocConfig&, unsigned) {}).rollbacks, 100U);
}

TEST(ReplayTest, RandomHorizonsRollbacksExitsAndFlushesChangeNothing) {
  const auto shuffle = [](SocConfig& soc, unsigned seed) { soc.clock.shuffle_seed = seed + 1; };
  const ReplayCounts counts = expect_same_streams(Compared::kCyclesUnwatched, 8, shuffle);
  EXPECT_GT(counts.rollbacks, 1000U);
#ifdef __x86_64__
  EXPECT_GT(counts.compiled, 10'000U);
#endif
}

TEST(ReplayTest, EachReplayedCycleLeavesWhatTheStepperDoes) {
  const ReplayCounts counts = expect_same_streams(Compared::kCyclesUnwatched, 8, [](SocConfig& soc, unsigned seed) {
    soc.replay.checked = true;
    soc.clock.shuffle_seed = seed % 2 * seed;
  });
  EXPECT_GT(counts.checked, counts.stepped / 4);
}

TEST(ReplayTest, AGraphThatIsOftenFullChangesNothing) {
  const auto shrink = [](SocConfig& soc, unsigned) { soc.replay.bytes = 512 << 10; };
  EXPECT_GT(expect_same_streams(Compared::kCyclesUnwatched, 4, shrink).flushes, 20U);
}

/// With and without the random choices, and checked. Returns the counts of the usual way.
ReplayCounts expect_same_program(const RunConfig& config) {
  const PreparedRun prepared = prepare_runs({config}).front();
  ReplayCounts usual;
  for (const unsigned way : {2, 1, 0}) {
    const LockStep run = against_the_stepper(*prepared.plan, Compared::kCyclesUnwatched, [way](SocConfig& soc) {
      soc.clock.shuffle_seed = way;
      soc.replay.checked = way == 2;
    });
    EXPECT_EQ(run.result.status, RunStatus::kFinished);
    EXPECT_TRUE(run.difference.empty()) << run.difference;
    usual = run.replay;
  }
  return usual;
}

#ifdef __x86_64__
TEST(ReplayTest, ALongBranchyLoopIsCompiledAndChangesNothing) {
  RunConfig config = bare(VP_SOURCE_DIR "/bench/branchy_loop.c", 1);
  config.max_cycles = 1'000'000;
  const LockStep run =
      against_the_stepper(*prepare_runs({config}).front().plan, Compared::kCyclesUnwatched, [](SocConfig&) {});
  EXPECT_TRUE(run.difference.empty()) << run.difference;
  EXPECT_GT(run.replay.compiled, 1000U);
}
#endif

TEST(ReplayTest, TheStudyWithHaltsAndTheDma) {
  RunConfig config = small_scenario("mm_rw", true);
  config.part<DmaConfig>().traffic = "copy";
  const ReplayCounts counts = expect_same_program(config);
  EXPECT_GT(counts.replayed, 3 * counts.stepped);
}

TEST(ReplayTest, EightCoresThatShareLines) {
  RunConfig config = bare(VP_SOURCE_DIR "/tests/platform/coherence/guests/false_sharing.c", 8);
  config.soc.cores = 8;
  EXPECT_GT(expect_same_program(config).rollbacks, 0U);
}

// Hart 0 ends the run while the others are far ahead in their loops.
TEST(ReplayTest, TheEndOfARunTakesBackTheCoresThatAreAhead) {
  const SourceFile source(R"(
    int main(void) {
      unsigned long hart;
      asm volatile("csrr %0, mhartid" : "=r"(hart));
      volatile double sum = 1;
      for (unsigned turn = 0; hart != 0 || turn < 3001; ++turn) sum = sum * 1.25 / 1.125;
      return 0;
    })");
  const ReplayCounts counts = expect_same_program(bare(source.path, 4));
  EXPECT_GT(counts.replayed, 20 * counts.stepped);
}

TEST(ReplayTest, CodeThatChangesInALoopRunsAsItIsNow) {
  const SourceFile source(R"(
    static unsigned code[2] = {0, 0x00008067};  // ret
    int main(void) {
      long sum = 0;
      for (unsigned turn = 0; turn < 60; ++turn) {
        code[0] = 0x00000513 | turn % 5 << 20;  // li a0, turn % 5
        asm volatile("fence.i" ::: "memory");
        sum += ((long (*)(void))code)();
      }
      return sum != 120;
    })");
  const ReplayCounts counts = expect_same_program(bare(source.path));
  EXPECT_GT(counts.replayed, 10 * counts.stepped);
}

// A look from inside a replayed cycle restores the control, which must not be taken for that of a later cycle.
TEST(ReplayTest, AnObserverThatLooksAtItsCoreChangesNothing) {
  struct Looker final : CoreObserver {
    void on_store(const Store& /*store*/, Cycle /*now*/) override { looks += tile->pc() != 0 ? 1 : 0; }
    Tile* tile = nullptr;
    unsigned looks = 0;
  } looker;
  RunPlan plan = random_stream(1, StreamKind::kTimed, kStreamRounds);
  plan.config.soc = on_fast(plan.config.soc);
  const RunResult alone = GuestRun(plan).result;

  const FreshKernel kernel;
  const ScratchFolder folder;
  const auto attach = [&](Soc& soc) { (looker.tile = &soc.core(0).tile)->add_observer(looker); };
  const RunResult looked_at = Simulation(plan, folder.path(), {.console = {}, .progress = {}, .attach = attach}).run();
  EXPECT_GT(looker.looks, 100U);
  EXPECT_EQ(looked_at.cycles, alone.cycles);
  EXPECT_EQ(looked_at.cores[0].whole_run.instructions, alone.cores[0].whole_run.instructions);
}

}  // namespace
}  // namespace vp::test
