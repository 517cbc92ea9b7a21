// Long-run budgets on the whole SoC, by the simulator's own tallies and not by the firmware's account.
#include <gtest/gtest.h>

#include <random>

#include "platform/instruments/regulation/regulation_result.h"
#include "platform/instruments/regulation/tokens.h"
#include "platform/workloads/disparity/disparity.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

constexpr double kMostBudgetUsed = 1.05;

RunConfig on_the_twins(RunConfig config) {
  config.soc.llc.fidelity = config.soc.apmu.fidelity = config.soc.spu_fidelity = Fidelity::kFast;
  for (TileConfig& tile : config.soc.tiles) tile.fidelity = Fidelity::kFast;
  return config;
}

/// Four stressors with random settings, of which the first never ends.
RunConfig random_stressors(const std::string& firmware, unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](std::uint32_t least, std::uint32_t most) { return least + random() % (most - least + 1); };
  constexpr std::array kStressors = {"mm_rw", "mm_r", "llc_r", "llc_rw"};
  RunConfig config = on_the_twins(small_scenario("idle", true));
  config.pe_firmware = firmware;
  config.part<RegulatorConfig>().period = between(1500, 3000);
  config.part<RegulatorConfig>().lend = false;
  config.part<RegulatorConfig>().window = between(1, 8);
  config.part<RegulatorConfig>().weight_llc_write = between(0, 6000);
  config.part<RegulatorConfig>().weight_mem_read = between(0, 9000);
  config.part<RegulatorConfig>().weight_mem_write = between(0, 9000);
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    config.cores[core].program = kStressors.at(between(0, kStressors.size() - 1));
    config.part<RegulatorConfig>().shares[core] = between(7, 25);
  }
  config.cores[0].accesses = 1'000'000;
  // Long enough for a full window and the last overshoot to be a small part of it.
  config.max_cycles = 500 * config.part<RegulatorConfig>().period;
  return config;
}

/// Since the reset, so the boot and the warm-up count too.
double budget_used(const RunConfig& config, const RunResult& result, unsigned core) {
  const CoreTally& tally = result.cores[core].whole_run;
  const RegulatorConfig& regulator = config.part<RegulatorConfig>();
  const auto tokens =
      static_cast<double>(tally.llc_reads * regulator.weight_llc_read + tally.llc_writes * regulator.weight_llc_write +
                          tally.mem_reads * regulator.weight_mem_read + tally.mem_writes * regulator.weight_mem_write);
  const double rate =
      config.part<RegulatorConfig>().shares[core] / 100 * regulator.peak_hit_rate * regulator.weight_llc_read;
  return tokens / (rate * static_cast<double>(result.cycles));
}

struct BudgetProperty : testing::TestWithParam<unsigned> {};

TEST_P(BudgetProperty, NoRegulatorLetsACoreExceedItsBudget) {
  for (const char* firmware : {"token_bucket", "mempol", "memguard"}) {
    const RunConfig config = random_stressors(firmware, GetParam());
    const GuestRun run(config);
    ASSERT_EQ(run.result.status, RunStatus::kLimit) << run.diagnosis();
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
      SCOPED_TRACE(fmt::format("{}, core {}", firmware, core));
      EXPECT_LE(budget_used(config, run.result, core), kMostBudgetUsed);
      if (core == 0) continue;  // It sleeps while the others warm up.
      // Nor does it starve one. The least is MemGuard's for a core that only hits: whole reads, at the dearest price.
      const std::int64_t budget = budget_of(config, core);
      const std::int64_t least =
          budget / dearest_read(config.part<RegulatorConfig>()) * config.part<RegulatorConfig>().weight_llc_read;
      EXPECT_GE(budget_used(config, run.result, core) * budget, (2 - kMostBudgetUsed) * least);
    }
  }
}

TEST_P(BudgetProperty, AShareOf100LendsNothing) {
  RunConfig config = random_stressors("mempol", GetParam());
  config.part<RegulatorConfig>().lend = true;
  const unsigned unlimited = GetParam() % VP_NUM_CORES;
  config.part<RegulatorConfig>().shares[unlimited] = 100;
  const GuestRun run(config);
  ASSERT_EQ(run.result.status, RunStatus::kLimit) << run.diagnosis();
  // The others may lend to each other.
  double used = 0;
  double shares = 0;
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    if (core == unlimited) continue;
    used += budget_used(config, run.result, core) * config.part<RegulatorConfig>().shares[core];
    shares += config.part<RegulatorConfig>().shares[core];
  }
  EXPECT_LE(used / shares, kMostBudgetUsed);
}

INSTANTIATE_TEST_SUITE_P(Seeds, BudgetProperty, testing::Range(1U, 5U));

/// Core 1 beside a victim, in the measured region.
double neighbours_budget_used(const std::string& firmware, double victims_share, double share) {
  RunConfig config = on_the_twins(small_scenario("idle", true));
  config.pe_firmware = firmware;
  config.part<DisparityConfig>() = {.width = 32, .height = 24, .levels = 2};
  config.max_cycles = 10'000'000;
  config.part<RegulatorConfig>().shares[0] = victims_share;
  config.cores[1].program = "mm_rw";
  config.part<RegulatorConfig>().shares[1] = share;
  const GuestRun run(config);
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  return regulation_of(run.result, 1)->budget_used.value();
}

TEST(BudgetTest, MemGuardHoldsAShareThatOneHaltsDelayWouldExceed) {
  EXPECT_NEAR(neighbours_budget_used("memguard", 25, 5), 1, kMostBudgetUsed - 1);
}

TEST(BudgetTest, MemPolLendsAVictimsShareOnlyIfItIsBelow100) {
  EXPECT_LE(neighbours_budget_used("mempol", 100, 10), kMostBudgetUsed);
  EXPECT_GT(neighbours_budget_used("mempol", 99, 10), 2);
}

}  // namespace
}  // namespace vp::test
