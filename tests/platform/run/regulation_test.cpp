#include <gmock/gmock.h>

#include "common/input_error.h"
#include "common/text.h"
#include "platform/regulation/tokens.h"
#include "tests/platform/run/guest_run.h"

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
  config.regulator.period = period;
  config.cores[0].program = "mm_r";
  config.cores[0].accesses = 500;
  config.cores[1].share = 10;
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
    EXPECT_NEAR(static_cast<double>(result.regulation->halts), static_cast<double>(std::ranges::count(commands, 'H')),
                1);
    EXPECT_LE(result.whole_run.llc_reads - logged_reads, period / 29);
    EXPECT_EQ(result.regulation->deepest_debt, -lowest);
    EXPECT_GT(result.regulation->worst_halt_delay, 0U);
    EXPECT_GT(result.measured.halted_cycles, 0U);
    EXPECT_NEAR(result.regulation->budget_used, 1, 0.1);
  }
}

INSTANTIATE_TEST_SUITE_P(Periods, RegulationTest, testing::Values(500, 2000));

TEST(RegulationTest, AQuarterOfThePeakIsTheBoardsBudget) {
  EXPECT_EQ(budget_of(small_scenario("idle", true), 0), 172'000);
}

TEST(RegulationTest, RefusesSettingsThatOverflowThePesTokens) {
  RunConfig config = small_scenario("idle", true);
  config.regulator.period = 1'000'000;
  EXPECT_THAT([&] { prepare_runs({config}); }, testing::ThrowsMessage<InputError>(testing::HasSubstr("tokens")));
}

TEST(RegulationTest, SaysWhichParametersOtherFirmwareLacks) {
  const SourceFile firmware("#include <vp/parameter.h>\nVP_PARAMETER(period) = 1;\nint main(void) { return 0; }");
  RunConfig config = small_scenario("idle", true);
  config.pe_firmware = firmware.path;
  EXPECT_THAT(prepare_runs({config}).front().notices,
              testing::ElementsAre(testing::AllOf(testing::HasSubstr("regulator.window"),
                                                  testing::Not(testing::HasSubstr("regulator.period")))));
}

}  // namespace
}  // namespace vp::test
