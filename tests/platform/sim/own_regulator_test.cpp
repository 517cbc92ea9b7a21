// Firmware that halts cores and keeps no log, as it is measured from outside.

#include <gmock/gmock.h>

#include "common/text.h"
#include "platform/instruments/regulation/regulation_result.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

/// What the loop around the firmware's own measurement takes, without optimisation too.
constexpr Cycle kLoopOverhead = 400;

RunConfig own_regulator(std::string_view flags, std::uint32_t work) {
  RunConfig config = small_scenario("idle", false);
  config.cores[0].program = config.cores[1].program = "llc_r";
  config.pe_firmware = guest("own_regulator.c");
  for (const std::string_view flag : split(flags, ' ')) config.pe_flags.emplace_back(flag);
  config.parameters["work"] = {work};
  config.max_cycles = 30'000;
  return config;
}

std::uint32_t own_account(const GuestRun& run, const char* metric) {
  return run.result.stats.tree.at("metrics").at(metric);
}

/// Checks the loop's length against the firmware's own.
Regulation checked_regulation(const GuestRun& run) {
  const Regulation regulation = regulation_of(run.result, 1).value();
  EXPECT_GE(regulation.loop_cycles, own_account(run, "longest"));
  EXPECT_LE(regulation.loop_cycles, own_account(run, "longest") + kLoopOverhead);
  return regulation;
}

struct OwnRegulatorWaits : testing::TestWithParam<const char*> {};

TEST_P(OwnRegulatorWaits, ALoopThatFitsIsTimedAndNotLate) {
  const GuestRun run(own_regulator(GetParam(), 1200));
  const Regulation regulation = checked_regulation(run);
  EXPECT_GT(regulation.loop_cycles, 1000U);
  EXPECT_EQ(regulation.period, 2000U);
  EXPECT_EQ(regulation.late_timers, 0U);
  EXPECT_THAT(run.result.warnings, testing::IsEmpty());

  EXPECT_NEAR(static_cast<double>(regulation.halts), own_account(run, "polls") / 2.0, 1.5);
  EXPECT_GT(regulation.mean_halt_delay, 0);
  EXPECT_GE(static_cast<double>(regulation.worst_halt_delay), regulation.mean_halt_delay);
  EXPECT_EQ(regulation_of(run.result, 0)->halts, 0U);
  EXPECT_FALSE(regulation.budget || regulation.overshoot || regulation.missed_periods ||
               run.result.stats.tree["cores"][1].contains("periods"));
}

TEST_P(OwnRegulatorWaits, ALoopLongerThanItsPeriodIsWarnedOf) {
  const GuestRun run(own_regulator(GetParam(), 5000));
  const Regulation regulation = checked_regulation(run);
  EXPECT_NEAR(static_cast<double>(regulation.late_timers), own_account(run, "overruns"), 1);
  EXPECT_THAT(run.result.warnings,
              testing::ElementsAre(testing::HasSubstr(
                  fmt::format("period of 2000 cycles: its loop takes up to {} cycles", regulation.loop_cycles))));
}

TEST_P(OwnRegulatorWaits, OnlyTheTimerAfterALongPollIsLate) {
  RunConfig config = own_regulator(GetParam(), 2500);
  config.parameters["every"] = {5};
  const GuestRun run(config);
  EXPECT_EQ(own_account(run, "overruns"), 2U);
  EXPECT_EQ(checked_regulation(run).late_timers, 2U);
}

INSTANTIATE_TEST_SUITE_P(Styles, OwnRegulatorWaits,
                         testing::Values("-DRUNTIME -DDECLARED", "-DRUNTIME", "-DDEADLINE", "-DDEADLINE -O0",
                                         "-DELAPSED", "-DELAPSED -DCOUNTS", "-DELAPSED -O0"));

TEST(OwnRegulator, ADelayOrAWaitForEventsIsNoPartOfTheLoop) {
  for (const char* flags : {"-DSLEEPS -DCOUNTS", "-DSLEEPS -DDECLARED", "-DEVENTS"}) {
    SCOPED_TRACE(flags);
    const GuestRun run(own_regulator(flags, 600));
    EXPECT_EQ(checked_regulation(run).late_timers, 0U);
    EXPECT_THAT(run.result.warnings, testing::IsEmpty());
  }
}

TEST(OwnRegulator, ThePeriodAndTheLoopAreInTheSocsCycles) {
  RunConfig config = own_regulator("-DDEADLINE", 1200);
  config.soc.apmu.clock_percent = 50;
  const Regulation regulation = regulation_of(GuestRun(config).result, 1).value();
  EXPECT_EQ(regulation.period, 4000U);
  EXPECT_NEAR(static_cast<double>(regulation.loop_cycles), 2400, kLoopOverhead);
}

TEST(OwnRegulator, HasABudgetIfItTakesTheShares) {
  const SourceFile firmware("#include <vp/pe.h>\nVP_PARAMETER(budgets[4]);\nint main(void) { return vp_resume(1); }");
  RunConfig config = own_regulator("-O2", 0);
  config.pe_firmware = firmware.path;
  const RunResult result = GuestRun(config).result;
  const Regulation regulation = regulation_of(result, 1).value();
  EXPECT_EQ(regulation.halts, 0U);
  EXPECT_EQ(regulation.budget, 172'000);
  EXPECT_NEAR(regulation.budget_used.value(), bandwidth_of(result, 1) / 25, 1e-6);
}

TEST(OwnRegulator, ABudgetLastsForThePeriodThatTheFirmwareHolds) {
  RunConfig config = small_scenario("idle", true);
  config.parameters["period"] = {4 * config.part<RegulatorConfig>().period};
  config.max_cycles = 0;
  const RunResult result = GuestRun(config).result;
  EXPECT_NEAR(regulation_of(result, 0).value().budget_used.value(), bandwidth_of(result, 0) / (25.0 / 4), 1e-6);
}

TEST(OwnRegulator, AHaltThatLastsOneLongPeriodIsNoHang) {
  const SourceFile firmware(R"(#include <vp/pe.h>
      static unsigned polls;
      static void start(struct VpComponent* self) { vp_timer_at(self, 5000); }
      static void poll(struct VpComponent* self) {
        vp_set_halted(0, ++polls == 1);
        vp_timer_at(self, self->deadline + 200000);
      }
      VP_COMPONENT(policy, 1) = {.on_start = start, .on_timer = poll};)");
  RunConfig config = small_scenario("idle", false);
  for (TileConfig& tile : config.soc.tiles) tile.fidelity = Fidelity::kFast;
  config.pe_firmware = firmware.path;
  config.idle_cycles = 20'000;
  const GuestRun run(config);
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  EXPECT_GT(run.result.cores[0].whole_run.halted_cycles, 190'000U);
}

TEST(OwnRegulator, FirmwareThatCannotHaltIsNone) {
  const SourceFile firmware("int main(void) { return 0; }");
  RunConfig config = own_regulator("-O2", 0);
  config.pe_firmware = firmware.path;
  EXPECT_FALSE(regulation_of(GuestRun(config).result, 1));
}

}  // namespace
}  // namespace vp::test
