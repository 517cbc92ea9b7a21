// A hart that stops for good beside a busy one. No program is known to do that, so the tests stop it from outside.

#include <gmock/gmock.h>

#include <string>

#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

constexpr Cycle kStopped = 3000;

/// Hart 0 spins, and hart 1 repeats `instruction` until `stop` is called.
RunResult run_and_stop(const std::string& instruction, void (*stop)(Simulation&)) {
  const SourceFile source("#include <vp/host.h>\nint main(void) { for (;;) if (vp_hart_id() == 1) __asm__(\"" +
                          instruction + "\"); }");
  RunConfig config = bare(source.path, 2);
  config.max_cycles = 30'000;
  config.soc.llc.fidelity = config.soc.apmu.fidelity = config.soc.spu_fidelity = Fidelity::kFast;
  for (TileConfig& tile : config.soc.tiles) tile.fidelity = Fidelity::kFast;
  const RunPlan plan = *prepare_runs({config}).front().plan;
  const FreshKernel kernel;
  const ScratchFolder folder;
  Simulation simulation(plan, folder.path(), {});
  EXPECT_TRUE(simulation.run_until(kStopped));
  stop(simulation);
  return simulation.run();
}

TEST(DeadlockTest, EndsTheRunThoughAnotherHartIsBusy) {
  // To its watch the hart is then awake, and does nothing.
  const RunResult result = run_and_stop("wfi", [](Simulation& run) { run.harts[1].on_wait(false, run.now()); });
  ASSERT_EQ(result.status, RunStatus::kHung);
  EXPECT_THAT(result.diagnosis.front(), testing::StartsWith("the pipeline of hart 1 is deadlocked"));
  EXPECT_GT(result.cycles, kStopped + 6144);
}

TEST(DeadlockTest, ASleepingHartIsNone) {
  EXPECT_EQ(run_and_stop("wfi", [](Simulation& /*run*/) {}).status, RunStatus::kLimit);
}

TEST(DeadlockTest, AHartThatIsFrozenForASnapshotIsNone) {
  const auto freeze = [](Simulation& run) {
    while (!run.soc.core(1).tile.freeze()) run.pass_cycle();
  };
  EXPECT_EQ(run_and_stop("nop", freeze).status, RunStatus::kLimit);
}

}  // namespace
}  // namespace vp::test
