#include <gmock/gmock.h>

#include "platform/instruments/pe_log/firmware_result.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "tests/common/scratch_folder.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

using testing::AllOf, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;

/// Selects an event that happens in most cycles on core 0, and lets it and the bus fall quiet before the end.
constexpr const char* kBusyGuest = R"(
  #include <vp/events.h>
  static volatile unsigned lines[512];
  int main(void) {
    vp_counter_setup(0, vp_sel_evu(0, 0), VP_INFO_COUNT);
    (void)*vp_counter_reg(0, VP_COUNTER_EVENT_SEL);
    vp_evu_select(0, 0, VP_EVU_INTEGER);
    for (unsigned i = 0; i < 512; i += 4) (void)lines[i];
    for (unsigned i = 0; i < 500; ++i) __asm__ volatile("nop; nop; nop; nop");
    vp_evu_select(0, 0, 0);
    for (unsigned i = 0; i < 300; ++i) __asm__ volatile("nop");
    return 0;
  })";

TEST(EventLinkRunTest, CountedAndLostAddUpToWhatWasSent) {
  const SourceFile source(kBusyGuest);
  RunConfig config = bare(source.path);
  config.soc.apmu.clock_percent = 25;
  config.soc.fault.core_spu_drop_every = 10;
  GuestRun run(config);
  ASSERT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  const LinkResult& link = run.result.link;
  EXPECT_EQ(link.apmu_cycles, run.result.cycles / 4);

  const PortResult& evu = link.ports.at("evu0");
  EXPECT_GT(evu.lost_in_fifo, 1000U);
  EXPECT_EQ(run.counter(0) + evu.lost_in_fifo, evu.sent);

  const CoreTally& tally = run.result.cores[0].whole_run;
  const PortResult& spu = link.ports.at("spu0");
  EXPECT_NEAR(spu.sent, 2 * (tally.llc_reads + tally.llc_writes), 2) << "a response may be outstanding";
  EXPECT_EQ(spu.lost_in_spu, spu.sent / 10);
  EXPECT_LE(spu.in_flight, 2U);
  EXPECT_NEAR(link.ports.at("memory").delivered, 2 * (tally.mem_reads + tally.mem_writes), 2);
  EXPECT_EQ(link.lost_events, evu.lost_in_fifo + spu.lost_in_spu);
  EXPECT_THAT(run.result.warnings,
              ElementsAre(AllOf(HasSubstr("on evu0"), HasSubstr("apmu.clock_percent")), HasSubstr("on spu0")));
}

TEST(EventLinkRunTest, TheSourceIdCanCarryThePrivilegeMode) {
  RunConfig config = bare(guest("three_modes.c"));
  config.soc.apmu.evu_privilege = true;
  {
    GuestRun run(config);
    ASSERT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
    EXPECT_THAT((std::array{run.counter(0), run.counter(1), run.counter(2)}), ElementsAre(3, 5, 7));
    EXPECT_THAT(run.result.warnings, IsEmpty());
  }
  config.soc.apmu.evu_privilege = false;
  GuestRun run(config);
  EXPECT_THAT((std::array{run.counter(0), run.counter(1), run.counter(2)}), ElementsAre(0, 0, 15));
}

RunConfig regulated_at(unsigned clock_percent) {
  RunConfig config = small_scenario("mm_rw", true);
  config.soc.apmu.clock_percent = clock_percent;
  config.max_cycles = 13'000;
  return config;
}

TEST(EventLinkRunTest, ARegulatorsPeriodAndLogAreInTheSocsCycles) {
  for (const unsigned percent : {50U, 300U}) {
    SCOPED_TRACE(percent);
    const RunConfig config = regulated_at(percent);
    const GuestRun run(config);
    std::istringstream rows(run.file("regulator.csv"));
    std::map<int, double> polls;
    for (std::string row; std::getline(rows, row);) {
      if (!row.starts_with("iter")) polls[std::stoi(row)] = std::stod(row.substr(row.find(',') + 1));
    }
    ASSERT_GE(polls.size(), 5U);
    EXPECT_NEAR(polls[4] - polls[0], 4.0 * config.part<RegulatorConfig>().period, 100);
    EXPECT_NEAR(polls.rbegin()->second, run.result.cycles, 2.0 * config.part<RegulatorConfig>().period);
  }
}

TEST(EventLinkRunTest, NeitherSleepNorTheOrderOfTicksChangesARun) {
  RunConfig config = regulated_at(70);
  config.soc.apmu.fifo_depth = 2;
  RunPlan plan = *prepare_runs({config}).front().plan;
  const auto outcome = [&plan](const ClockConfig& clock) {
    plan.config.soc.clock = clock;
    const GuestRun run(plan);
    EXPECT_GT(run.result.link.lost_events, 0U);
    std::string text = run.file("regulator.csv");
    for (const auto& [name, port] : run.result.link.ports) {
      text += fmt::format("{} {} {} {}\n", name, port.sent, port.delivered, port.lost_in_fifo);
    }
    return text;
  };
  EXPECT_EQ(outcome({.sleep = false, .shuffle_seed = 1}), outcome({}));
}

TEST(EventLinkRunTest, APeriodThatThePeCannotCountIsRefused) {
  RunConfig config = regulated_at(33);
  config.part<RegulatorConfig>().period = 2050;
  EXPECT_THAT(error_of([&] { prepare_runs({config}); }), HasSubstr("such as 2100"));
}

TEST(EventLinkRunTest, AFastPeLosesNoLogEntryAndStampsThemWithTheSocsCycles) {
  const SourceFile firmware(R"(
    #include <vp/pe.h>
    VP_RECORD(tick, uint32_t mcycle;);
    int main(void) {
      while (vp_now() < VP_SOC_CYCLES(4000)) VP_EMIT(tick, .mcycle = vp_now());
      for (;;) vp_wait_pending(0);
    })");
  const SourceFile program("int main(void) { for (;;) {} }");
  RunConfig config = bare(program.path);
  config.pe_firmware = firmware.path;
  config.soc.apmu.clock_percent = 800;
  config.soc.apmu.dspm_bytes = 16 << 10;  // A ring that the PE fills in fewer than 2048 of the SoC's cycles.
  config.max_cycles = 5000;
  const GuestRun run(config);
  EXPECT_EQ(run.result.stats.get<FirmwareResult>("firmware").lost_log_entries, 0U);
  const std::string rows = run.file("tick.csv");
  const std::string last = rows.substr(rows.rfind('\n', rows.size() - 2) + 1);
  EXPECT_NEAR(std::stod(last), 4000, 10);
  EXPECT_NEAR(std::stod(last.substr(last.find(',') + 1)), 32'000, 80);
}

}  // namespace
}  // namespace vp::test
