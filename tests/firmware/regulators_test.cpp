#include <gmock/gmock.h>

#include "common/input_error.h"
#include "firmware/pe/sliding_window.h"
#include "platform/instruments/regulation/parameters.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "platform/instruments/regulation/tokens.h"
#include "platform/sim/firmware.h"
#include "tests/firmware/regulated_cores.h"

namespace vp::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// With a budget of 10 and a window of 3.
std::vector<int> window_levels(const std::vector<std::uint32_t>& spends, std::uint32_t first_total = 0) {
  SlidingWindow window{};
  window.budget = 10;
  window.total = first_total;
  std::ranges::fill(window.history, first_total);
  std::vector<int> levels;
  levels.reserve(spends.size());
  for (const std::uint32_t spend : spends) levels.push_back(sliding_window_poll(&window, 3, levels.size() % 3, spend));
  return levels;
}

TEST(SlidingWindowTest, ASpendCountsForOneWindow) {
  EXPECT_THAT(window_levels({0, 30, 0, 0, 0, 0}), ElementsAre(30, 0, 0, 0, 30, 30));
}

TEST(SlidingWindowTest, AnExcessIsPaidBackAtOneBudgetPerPollAcrossAWrapToo) {
  for (const std::uint32_t first_total : {0U, UINT32_MAX - 40}) {
    EXPECT_THAT(window_levels({55, 0, 0, 0, 0, 0, 0}, first_total), ElementsAre(-25, -15, -5, 5, 15, 25, 30));
  }
}

TEST(SlidingWindowTest, TheDebtOfACoreThatNeverHaltsDoesNotWrap) {
  EXPECT_THAT(window_levels(std::vector<std::uint32_t>(9, VP_TOKEN_LIMIT)), testing::Each(testing::Lt(0)));
}

TEST(MemGuardTest, StopsACoreAtItsQuotaAndSavesNothingUp) {
  RunConfig config = regulated_by("memguard");
  config.part<RegulatorConfig>().period = 20'000;
  RegulatedCores bench(config, 1, 0);
  bench.cores[0].demand = RegulatedCores::Demand::kNone;
  bench.run_for(2 * config.part<RegulatorConfig>().period);
  bench.cores[0].demand = RegulatedCores::Demand::kGreedy;
  bench.run_for(7 * config.part<RegulatorConfig>().period / 2);
  ASSERT_EQ(bench.polls.size(), 5U);
  constexpr unsigned kQuota = 1'720'000 / 20'520;
  // The reads during a preload go uncounted. With the errata that takes 23 cycles, in which a stand-in can make two.
  const unsigned uncounted = errata_under_test() ? 2 : 1;
  for (unsigned poll = 2; poll < 5; ++poll) {
    EXPECT_THAT(bench.logged_reads(poll, 0), AllOf(testing::Ge(kQuota), testing::Le(kQuota + uncounted)));
    EXPECT_EQ(bench.polls[poll].cores[0].decision, VP_DECISION_RESUME);
  }
}

TEST(MemGuardTest, TheOverflowHaltsACoreWithoutThePe) {
  RunConfig config = regulated_by("memguard");
  config.part<RegulatorConfig>().period = 20'000;
  RegulatedCores bench(config, 1, 0);
  for (auto& core : bench.cores) core.demand = RegulatedCores::Demand::kGreedy;
  bench.run_for(800);
  bench.poke32(VP_APMU_STATUS, VP_APMU_STATUS_HOLD);
  ASSERT_EQ(bench.cores[0].halts, 0U);
  bench.run_for(2000);
  EXPECT_EQ(bench.cores[0].halts, 1U);
}

TEST(RegulatorsTest, ThePeriodIsInTheSocsCyclesOnAnyClock) {
  RunConfig config = regulated_by("token_bucket");
  config.soc.apmu.clock_percent = 200;
  RegulatedCores bench(config, 1, 0);
  bench.run_for(10 * config.part<RegulatorConfig>().period);
  EXPECT_EQ(bench.polls.size(), 10U);
}

std::string refusal_of(const RunConfig& config) {
  try {
    Compiler compiler;
    Image firmware = build_firmware(compiler, config);
    claims_of(firmware, 0xF);
    set_regulator_parameters(firmware, config);
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

TEST(RegulatorsTest, RefuseWhatTheyCannotDo) {
  RunConfig mempol = regulated_by("mempol");
  mempol.part<RegulatorConfig>().window = SLIDING_WINDOW_MOST_POLLS;
  EXPECT_EQ(refusal_of(mempol), "");
  mempol.part<RegulatorConfig>().global_share = 99;
  EXPECT_THAT(refusal_of(mempol), HasSubstr("less than the 100"));
  mempol.part<RegulatorConfig>().global_share = 100;
  ++mempol.part<RegulatorConfig>().window;
  EXPECT_THAT(refusal_of(mempol), HasSubstr("remembers 128"));

  RunConfig memguard = regulated_by("memguard");
  memguard.part<RegulatorConfig>().shares[2] = 1;
  EXPECT_THAT(refusal_of(memguard), AllOf(HasSubstr("core2.share"), HasSubstr("less than one read")));
  memguard.pe_components = {"token_bucket"};
  EXPECT_THAT(refusal_of(memguard), AllOf(HasSubstr("component memguard"), HasSubstr("component token_bucket")));
}

TEST(RegulatorsTest, AnIdleCoreHasNoShareToLend) {
  RunConfig config = regulated_by("mempol");
  config.cores[3] = {};
  config.part<RegulatorConfig>().shares[3] = 100;
  EXPECT_EQ(global_budget(config), 3 * 172'000);
  config.part<RegulatorConfig>().global_share = 100;
  EXPECT_EQ(global_budget(config), 4 * 172'000);
}

TEST(RegulatorsTest, AShareOf100IsSetAsideFromTheGlobalBudget) {
  RunConfig config = regulated_by("mempol");
  config.part<RegulatorConfig>().shares[0] = 100;
  EXPECT_EQ(global_budget(config), 3 * 172'000);
  config.part<RegulatorConfig>().global_share = 200;
  EXPECT_EQ(global_budget(config), 4 * 172'000);
}

}  // namespace
}  // namespace vp::test
