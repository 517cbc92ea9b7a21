#include <gmock/gmock.h>

#include "common/input_error.h"
#include "common/text.h"
#include "platform/instruments/regulation/regulation_result.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "platform/instruments/regulation/tokens.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

struct Row {
  Cycle cycle;
  std::array<std::uint64_t, 4> requests;
  char decision;
  std::int64_t level;
};

std::vector<Row> rows_of(const GuestRun& run, unsigned core) {
  std::vector<Row> rows;
  const std::string text = run.file("regulator.csv");
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> cells = split(line, ',');
    if (cells.size() != 9 || cells[2] != std::to_string(core)) continue;
    const auto number = [&](unsigned column) { return std::stoull(std::string(cells[column])); };
    rows.push_back(
        {number(1), {number(3), number(4), number(5), number(6)}, cells[7][0], std::stoll(std::string(cells[8]))});
  }
  return rows;
}

/// Four stressors, of which the first ends the run.
RunConfig four_stressors(std::uint32_t period) {
  RunConfig config = small_scenario("mm_rw", true);
  config.part<RegulatorConfig>().period = period;
  config.cores[0].program = "mm_r";
  config.cores[0].accesses = 1200;
  config.part<RegulatorConfig>().shares[1] = 10;
  return config;
}

struct RegulationTest : testing::TestWithParam<std::uint32_t> {};

// At the shortest period, commands arrive while the handler is still answering the last one.
TEST_P(RegulationTest, HoldsEachCoreToItsShareAndLosesNothing) {
  const std::uint32_t period = GetParam();
  GuestRun run(four_stressors(period));
  ASSERT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    SCOPED_TRACE(core);
    const CoreResult& result = run.result.cores[core];
    const std::vector<Row> rows = rows_of(run, core);
    ASSERT_GT(rows.size(), 50U);
    EXPECT_NEAR(static_cast<double>(rows.back().cycle - rows.front().cycle),
                static_cast<double>(period * (rows.size() - 1)), 8);

    std::string commands;
    std::uint64_t logged_reads = 0;
    std::int64_t lowest = 0;
    for (const Row& row : rows) {
      if (row.decision != '-') commands += row.decision;
      logged_reads += row.requests[0];
      lowest = std::min(lowest, row.level);
    }
    EXPECT_THAT(commands, testing::MatchesRegex("(HR){10,}H?"));
    // The last command may still be on its way, and the last period is not logged.
    EXPECT_NEAR(static_cast<double>(regulation_of(run.result, core)->halts),
                static_cast<double>(std::ranges::count(commands, 'H')), 1);
    EXPECT_LE(result.whole_run.llc_reads - logged_reads, period / 29);
    EXPECT_EQ(regulation_of(run.result, core)->deepest_debt, -lowest);
    EXPECT_GT(regulation_of(run.result, core)->worst_halt_delay, 0U);
    EXPECT_GT(result.measured.halted_cycles, 0U);
    EXPECT_NEAR(regulation_of(run.result, core)->budget_used.value(), 1, 0.1);
  }
}

INSTANTIATE_TEST_SUITE_P(Periods, RegulationTest, testing::Values(errata_under_test() ? 600 : 500, 2000));

/// Four stressors that never end, stopped after `cycles`.
RunConfig endless_stressors(const std::string& firmware, std::uint32_t period, Cycle cycles) {
  RunConfig config = small_scenario("mm_rw", true);
  config.pe_firmware = firmware;
  config.part<RegulatorConfig>().period = period;
  config.cores[0].program = "llc_r";
  config.cores[1].program = "mm_r";
  config.part<RegulatorConfig>().shares.fill(15);
  config.max_cycles = cycles;
  return config;
}

TEST(RegulationTest, TheMeasuredOvershootLeavesOutTheDebtOfTheBoot) {
  constexpr double kPeriod = 600;
  RunConfig config = small_scenario("idle", true);
  config.part<RegulatorConfig>().period = kPeriod;
  config.cores[0].program = "llc_r";
  config.cores[0].accesses = 200;
  const GuestRun run(config);
  ASSERT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  const Regulation regulation = *regulation_of(run.result, 0);
  // The token bucket's bound, for a core that spends at most four budgets in a period.
  const double bound = std::max(3.0, 4 * (1 + static_cast<double>(regulation.worst_halt_delay) / kPeriod) - 2);
  EXPECT_GT(regulation.overshoot, bound);
  EXPECT_LE(regulation.measured_overshoot.value(), bound);
  EXPECT_GT(regulation.measured_overshoot, 1);
}

TEST(RegulationTest, TheTokenBucketHolds1200CyclesForFourCoresInAnIspmOf2KiB) {
  RunConfig config = endless_stressors("token_bucket", 1200, 60'000);
  config.soc.apmu.ispm_bytes = 2048;
  GuestRun run(config);
  ASSERT_EQ(run.result.status, RunStatus::kLimit) << run.diagnosis();
  EXPECT_THAT(run.result.warnings, testing::IsEmpty());
  EXPECT_EQ(rows_of(run, 0).size(), 49U);
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    EXPECT_GT(regulation_of(run.result, core)->halts, 5U);
    EXPECT_EQ(regulation_of(run.result, core)->missed_periods, 0U);
    EXPECT_LT(regulation_of(run.result, core)->loop_cycles, 1200U);
  }
}

TEST(RegulationTest, WarnsOfAPeriodThatThePeCannotHold) {
  GuestRun run(endless_stressors("token_bucket", 100, 20'000));
  EXPECT_THAT(run.result.warnings, testing::ElementsAre(testing::HasSubstr("cannot hold regulator.period = 100")));
  const Regulation regulation = *regulation_of(run.result, 0);
  const std::vector<Row> rows = rows_of(run, 0);
  EXPECT_NEAR(static_cast<double>(rows.size() + regulation.missed_periods.value()), 200, 12);
  // The PE never waits, so its polls are one loop apart.
  Cycle longest_gap = 0;
  for (std::size_t row = 1; row < rows.size(); ++row)
    longest_gap = std::max(longest_gap, rows[row].cycle - rows[row - 1].cycle);
  EXPECT_NEAR(static_cast<double>(regulation.loop_cycles), static_cast<double>(longest_gap), 30);
}

TEST(RegulationTest, ACoreThatWaitsForMemGuardsNextPeriodHasNotHung) {
  RunConfig config = endless_stressors("memguard", 20'000, 45'000);
  config.part<RegulatorConfig>().shares.fill(1);
  config.idle_cycles = 5000;
  GuestRun run(config);
  EXPECT_EQ(run.result.status, RunStatus::kLimit) << run.diagnosis();
}

struct RegulatorSoak : testing::TestWithParam<const char*> {};

// The period is shorter than a stressor takes to answer a halt.
TEST_P(RegulatorSoak, NoWakeUpIsLostAndNoCoreStaysHalted) {
  constexpr std::uint32_t kPeriod = 700;
  GuestRun run(endless_stressors(GetParam(), kPeriod, 250'000));
  ASSERT_EQ(run.result.status, RunStatus::kLimit) << run.diagnosis();
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    SCOPED_TRACE(core);
    const Regulation regulation = *regulation_of(run.result, core);
    const std::vector<Row> rows = rows_of(run, core);
    EXPECT_GT(regulation.halts, 20U);
    // Each halt but the last, which may be on its way, is followed by one resume.
    EXPECT_NEAR(static_cast<double>(regulation.halts),
                static_cast<double>(std::ranges::count(rows, 'R', &Row::decision)), 1);

    // A core reads again once its debt is paid and the handler has run twice.
    const double longest_pause = (regulation.overshoot.value() + 3) * kPeriod + 2.0 * regulation.worst_halt_delay;
    Cycle last_read = rows.front().cycle;
    for (const Row& row : rows) {
      ASSERT_LE(static_cast<double>(row.cycle - last_read), longest_pause) << "in cycle " << row.cycle;
      if (row.requests[0] != 0) last_read = row.cycle;
    }
    EXPECT_GT(last_read + longest_pause + kPeriod, run.result.cycles);
  }
}

INSTANTIATE_TEST_SUITE_P(Regulators, RegulatorSoak, testing::Values("token_bucket", "mempol", "memguard"),
                         [](const auto& test) { return std::string(test.param); });

TEST(RegulationTest, AQuarterOfThePeakIsTheBoardsBudget) {
  EXPECT_EQ(budget_of(small_scenario("idle", true), 0), 172'000);
}

TEST(RegulationTest, RefusesSettingsThatOverflowThePesTokens) {
  RunConfig config = small_scenario("idle", true);
  config.part<RegulatorConfig>().period = 1'000'000;
  EXPECT_THAT([&] { prepare_runs({config}); }, testing::ThrowsMessage<InputError>(testing::HasSubstr("tokens")));
}

TEST(RegulationTest, SaysWhichParametersOtherFirmwareLacks) {
  const SourceFile firmware("#include <vp/parameter.h>\nVP_PARAMETER(period) = 1;\nint main(void) { return 0; }");
  RunConfig config = small_scenario("idle", true);
  config.pe_firmware = firmware.path;
  EXPECT_THAT(
      prepare_runs({config}).front().replacement_notice,
      testing::AllOf(testing::HasSubstr("regulator.window"), testing::Not(testing::HasSubstr("regulator.period"))));
}

}  // namespace
}  // namespace vp::test
