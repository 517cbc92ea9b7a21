#include <gtest/gtest.h>

#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

/// All that a run shows, the PE's and the guest's own readings of mcycle included.
std::string outcome(const RunPlan& plan) {
  const GuestRun run(plan);
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  std::string text = fmt::format("{} {}\n", run.result.cycles, run.result.measured_cycles);
  for (const CoreResult& core : run.result.cores) {
    for (const CoreTally& t : {core.whole_run, core.measured}) {
      text += fmt::format("{} {} {} {} {} {} {} {}\n", t.instructions, t.halted_cycles, t.llc_reads, t.llc_writes,
                          t.mem_reads, t.mem_writes, t.mean_read_latency, t.worst_read_latency);
    }
  }
  text += run.result.stats.tree.dump();
  return text + run.file("console.txt") + (plan.firmware ? run.file("regulator.csv") : "");
}

void expect_one_outcome(const RunConfig& config) {
  RunPlan plan = *prepare_runs({config}).front().plan;
  const std::string expected = outcome(plan);
  for (const ClockConfig clock :
       {ClockConfig{.sleep = false}, ClockConfig{.shuffle_seed = 1}, ClockConfig{.batch = 1}}) {
    plan.config.soc.clock = clock;
    EXPECT_EQ(outcome(plan), expected) << "sleep " << clock.sleep << ", seed " << clock.shuffle_seed << ", batch "
                                       << clock.batch;
  }
}

TEST(DeterminismTest, ARegulatedScenarioDoesNotDependOnScheduling) {
  expect_one_outcome(small_scenario("mm_rw", true));
}

TEST(DeterminismTest, CountsOfCyclesSurviveSleep) { expect_one_outcome(bare(guest("naps.c"))); }

}  // namespace
}  // namespace vp::test
