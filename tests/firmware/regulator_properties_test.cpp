// The bounds of docs/firmware.md, on random settings and traffic. They are checked against what the stand-ins for the
// cores spent, and not against the firmware's own account.
#include <gtest/gtest.h>

#include <span>

#include "platform/instruments/regulation/regulator_config.h"
#include "platform/instruments/regulation/tokens.h"
#include "tests/firmware/regulated_cores.h"

namespace vp::test {
namespace {

constexpr unsigned kSeeds = 6;
constexpr unsigned kPeriods = 60;
/// From a poll's start until its last command: no regulator's loop is longer.
constexpr Cycle kLoop = 700;

using Demand = RegulatedCores::Demand;

/// Random settings, and the terms of the bounds that follow from them.
struct Trial {
  Trial(const std::string& firmware, unsigned seed) : config(regulated_by(firmware)) {
    std::mt19937 random(seed);
    const auto between = [&](std::uint32_t least, std::uint32_t most) { return least + random() % (most - least + 1); };
    config.part<RegulatorConfig>().period = between(1200, 2400);
    config.part<RegulatorConfig>().window = between(1, 8);
    config.part<RegulatorConfig>().lend = false;
    config.part<RegulatorConfig>().weight_llc_write = between(0, 3000);
    config.part<RegulatorConfig>().weight_mem_read = between(0, 9000);
    config.part<RegulatorConfig>().weight_mem_write = between(0, 9000);
    for (double& share : config.part<RegulatorConfig>().shares) share = between(15, 60);
    delay = between(0, 400);
  }

  std::int64_t period() const { return config.part<RegulatorConfig>().period; }
  std::int64_t window() const { return config.part<RegulatorConfig>().window; }
  static std::int64_t most_reads(Cycle cycles) { return static_cast<std::int64_t>(cycles / RegulatedCores::kStep) + 1; }
  /// R times the cycles.
  std::int64_t peak(Cycle cycles) const { return most_reads(cycles) * dearest_read(config.part<RegulatorConfig>()); }
  /// D, for a regulator that polls.
  Cycle reaction() const { return kLoop + delay + RegulatedCores::kStep; }
  std::int64_t bucket_debt(std::int64_t budget) const {
    return std::max(peak(period()) - budget, peak(period() + reaction()) - 2 * budget);
  }
  std::int64_t window_debt(std::int64_t budget) const {
    return std::max(peak(period()), peak(period() + reaction()) - budget);
  }

  RunConfig config;
  Cycle delay = 0;
};

/// The most that these cores spent in any n periods, beyond n budgets.
std::int64_t worst_excess(const RegulatedCores& bench, std::span<const RegulatedCores::Core> cores,
                          std::int64_t budget) {
  std::int64_t worst = 0;
  std::int64_t excess = 0;
  for (std::size_t poll = 1; poll < bench.polls.size(); ++poll) {
    excess = std::max<std::int64_t>(excess, 0) - budget;
    for (const auto& core : cores) excess += core.spent(bench.polls[poll - 1].cycle, bench.polls[poll].cycle);
    worst = std::max(worst, excess);
  }
  return worst;
}

std::int64_t logged_debt(const RegulatedCores& bench, unsigned core) {
  std::int64_t debt = 0;
  for (const VpPoll& poll : bench.polls) debt = std::max<std::int64_t>(debt, -poll.cores[core].level);
  return debt;
}

/// A greedy core, two that come in bursts, and one that is quiet.
void run_mixed(RegulatedCores& bench, const Trial& trial) {
  bench.cores[0].demand = Demand::kGreedy;
  bench.cores[3].demand = Demand::kNone;
  bench.run_for(kPeriods * trial.period());
  EXPECT_GT(bench.cores[0].halts, 2U);
  EXPECT_EQ(bench.cores[3].halts, 0U);
  for (const auto& core : bench.cores) EXPECT_EQ(core.broken_handshakes, 0U);
  for (const VpPoll& poll : bench.polls) EXPECT_EQ(poll.missed_periods, 0U);
}

/// `debt_bound` gives O for a budget.
void expect_window_bound(const RegulatedCores& bench, const Trial& trial,
                         std::int64_t (Trial::*debt_bound)(std::int64_t) const) {
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    SCOPED_TRACE(core);
    const std::int64_t budget = budget_of(trial.config, core);
    const std::int64_t debt = (trial.*debt_bound)(budget);
    EXPECT_LE(logged_debt(bench, core), debt);
    // The counters are read up to a loop after the poll's start.
    EXPECT_LE(worst_excess(bench, {&bench.cores[core], 1}, budget), trial.window() * budget + debt + trial.peak(kLoop));
    EXPECT_LE(bench.cores[core].longest_halt, (debt + budget - 1) / budget * trial.period() + trial.reaction());
  }
}

struct RegulatorProperty : testing::TestWithParam<unsigned> {};

TEST_P(RegulatorProperty, TheTokenBucketKeepsItsBound) {
  const Trial trial("token_bucket", GetParam());
  RegulatedCores bench(trial.config, GetParam(), trial.delay);
  run_mixed(bench, trial);
  expect_window_bound(bench, trial, &Trial::bucket_debt);
  EXPECT_GE(bench.cores[0].spent(0, kNever), (kPeriods - 2) * budget_of(trial.config, 0));
}

TEST_P(RegulatorProperty, MemPolKeepsItsBound) {
  const Trial trial("mempol", GetParam());
  RegulatedCores bench(trial.config, GetParam(), trial.delay);
  run_mixed(bench, trial);
  expect_window_bound(bench, trial, &Trial::window_debt);
  EXPECT_GE(bench.cores[0].spent(0, kNever), (kPeriods - 2) * budget_of(trial.config, 0));
}

TEST_P(RegulatorProperty, MemPolLendsWithinTheGlobalBound) {
  Trial trial("mempol", GetParam());
  trial.config.part<RegulatorConfig>().lend = true;
  const std::int64_t global = global_budget(trial.config);
  RegulatedCores bench(trial.config, GetParam(), trial.delay);
  for (auto& core : bench.cores) core.demand = Demand::kNone;
  bench.cores[0].demand = Demand::kGreedy;
  bench.run_for(kPeriods * trial.period());
  const std::int64_t wanted = std::min(global, trial.peak(trial.period()));
  EXPECT_GT(bench.cores[0].spent(0, kNever), kPeriods * (budget_of(trial.config, 0) + wanted) / 2);

  // The lenders come back. They get their own budgets at once, and the borrower owes nothing.
  const Cycle back = bench.now();
  for (auto& core : bench.cores) core.demand = Demand::kGreedy;
  bench.run_for(kPeriods * trial.period());
  std::int64_t debts = 0;
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    const std::int64_t budget = budget_of(trial.config, core);
    EXPECT_GE(bench.cores[core].spent(back, kNever), (kPeriods - 2) * budget - trial.window_debt(budget)) << core;
    EXPECT_LE(logged_debt(bench, core), trial.window_debt(budget)) << core;
    debts += trial.window_debt(budget) + trial.peak(kLoop);
  }
  EXPECT_LE(worst_excess(bench, bench.cores, global), 2 * trial.window() * global + debts);
}

TEST_P(RegulatorProperty, MemGuardKeepsItsBound) {
  const Trial trial("memguard", GetParam());
  RegulatedCores bench(trial.config, GetParam(), trial.delay / 4);
  run_mixed(bench, trial);
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    SCOPED_TRACE(core);
    const std::int64_t quota = budget_of(trial.config, core) / dearest_read(trial.config.part<RegulatorConfig>());
    // Q, or what fits in before the PE has preloaded the channel; and then what fits into the halt's delay.
    const std::int64_t most =
        std::max(quota + 1, Trial::most_reads(kLoop)) + Trial::most_reads(trial.delay / 4 + RegulatedCores::kStep);
    std::int64_t logged = 0;
    for (std::size_t poll = 0; poll < bench.polls.size(); ++poll) {
      EXPECT_LE(bench.logged_reads(poll, core), most);
      logged += bench.logged_reads(poll, core);
    }
    EXPECT_LE(std::ssize(bench.cores[core].reads) - logged, 2 * most);
    const std::int64_t budget = budget_of(trial.config, core);
    const std::int64_t debt = most * dearest_read(trial.config.part<RegulatorConfig>());
    EXPECT_LE(logged_debt(bench, core), debt);
    EXPECT_LE(worst_excess(bench, {&bench.cores[core], 1}, budget), debt + trial.peak(kLoop));
    EXPECT_LE(bench.cores[core].longest_halt, (debt / budget + 1) * trial.period() + trial.reaction());
    if (core == 0) {
      EXPECT_GE(logged, (kPeriods - 2) * quota);
    }
  }
}

// Answers take up to three periods, so every command meets one that is still on its way.
TEST_P(RegulatorProperty, NoWakeUpIsLostHoweverLateTheCoresAnswer) {
  for (const char* firmware : {"token_bucket", "mempol", "memguard"}) {
    SCOPED_TRACE(firmware);
    Trial trial(firmware, GetParam());
    trial.config.part<RegulatorConfig>().period = kLoop + GetParam();
    trial.config.part<RegulatorConfig>().shares.fill(40);
    RegulatedCores bench(trial.config, GetParam(), 3 * trial.period());
    bench.run_for(200 * trial.period());
    for (auto& core : bench.cores) core.demand = Demand::kNone;
    const std::int64_t longest_debt = trial.peak(8 * trial.period()) / budget_of(trial.config, 0);
    bench.run_for((longest_debt + 8) * trial.period());
    for (const auto& core : bench.cores) {
      EXPECT_GT(core.halts, 2U);
      EXPECT_EQ(core.broken_handshakes, 0U);
      EXPECT_FALSE(core.halted_since || core.answer_at);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RegulatorProperty, testing::Range(1U, kSeeds + 1));

}  // namespace
}  // namespace vp::test
