// What the patches mend in the core and the coherence unit, at both fidelities.
#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "tests/platform/sim/guest_run.h"
#include "tests/platform/twin/soc_pair.h"

namespace vp::test {
namespace {

RunPlan twin_guest(const std::string& file, unsigned harts, const std::string& parameter, std::uint32_t value) {
  RunConfig config = bare(VP_SOURCE_DIR "/tests/platform/twin/guests/" + file, harts);
  config.soc.llc.fidelity = config.soc.apmu.fidelity = config.soc.spu_fidelity = Fidelity::kFast;
  config.parameters[parameter] = {value};
  return *prepare_runs({config}).front().plan;
}

void expect_agreement(const LockStep& run) {
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << fmt::to_string(fmt::join(run.result.diagnosis, "\n"));
  EXPECT_TRUE(run.difference.empty()) << run.difference;
}

/// Against a twin that only steps: one that runs ahead, with the ticks in their order and shuffled.
void expect_agreement_on_fast(const RunPlan& plan) {
  SocConfig ahead = with_tiles(plan.config.soc, Fidelity::kFast);
  SocConfig stepped = ahead;
  stepped.replay.enabled = false;
  for (const unsigned seed : {0, 1, 2}) {
    ahead.clock.shuffle_seed = seed;
    expect_agreement(compare_socs(plan, stepped, ahead, Compared::kCyclesUnwatched));
  }
}

struct FaultTest : testing::TestWithParam<std::uint32_t> {
  RunPlan plan = twin_guest("faults.c", 1, "place", GetParam());
};

TEST_P(FaultTest, TrapsWhereUpstreamDeadlocks) { expect_agreement_on_fast(plan); }
TEST_P(FaultTest, TakesTheCyclesOfTheRtl) { expect_agreement(run_in_lock_step(plan)); }
INSTANTIATE_TEST_SUITE_P(Places, FaultTest, testing::Range(0U, 6U));

struct LiftedFaultTest : testing::Test {
  RunPlan plan = twin_guest("lifted_fault.c", 2, "rounds", 192);
};

TEST_F(LiftedFaultTest, LetsTheLoadEnd) { expect_agreement_on_fast(plan); }
TEST_F(LiftedFaultTest, TakesTheCyclesOfTheRtl) { expect_agreement(run_in_lock_step(plan)); }

struct NewCodeTest : testing::TestWithParam<std::uint32_t> {
  static constexpr std::uint32_t kSteal = 2;
  static constexpr std::uint32_t kUpgrade = 3;
  RunPlan plan = twin_guest("new_code.c", GetParam() == kSteal || GetParam() == kUpgrade ? 4 : 2, "move", GetParam());
};

TEST_P(NewCodeTest, IsFreshForAnotherHartAfterItsFenceI) { expect_agreement_on_fast(plan); }
TEST_P(NewCodeTest, IsWhatTheRtlFetchesInAnyOrderOfTicks) {
  plan.config.soc.clock.shuffle_seed = GetParam() % 2;
  expect_agreement(run_in_lock_step(plan));
}
INSTANTIATE_TEST_SUITE_P(Moves, NewCodeTest, testing::Range(0U, 7U));

}  // namespace
}  // namespace vp::test
