// What a run that is stuck says about itself, with real programs and at both fidelities.

#include <gmock/gmock.h>

#include "platform/counters/counter_text.h"
#include "tests/platform/sim/guest_run.h"
#include "tests/support/has_rtl.h"

namespace vp::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kSpins = "int main(void) { for (;;) {} }";

/// main() is on line 2.
std::string main_of(const std::string& header, const std::string& body) {
  return fmt::format("#include <vp/{}.h>\nint main(void) {{ {} }}", header, body);
}

/// Both fidelities must say the same, word for word.
class Stuck : public testing::Test {
 protected:
  Stuck() {
    config.max_cycles = 200'000;
    config.idle_cycles = 10'000;
  }

  RunResult run(const std::string& program, const std::string& firmware = "") {
    config.cores[0].program = file_of(program);
    if (!firmware.empty()) config.pe_firmware = file_of(firmware);
    RunPlan plan = *prepare_runs({config}).front().plan;
    RunResult fast = run_at(Fidelity::kFast, plan);
    if (kHasRtl) {
      const RunResult rtl = run_at(Fidelity::kRtl, plan);
      EXPECT_EQ(rtl.cycles, fast.cycles);
      EXPECT_EQ(rtl.diagnosis, fast.diagnosis);
      EXPECT_EQ(rtl.warnings, fast.warnings);
    }
    return fast;
  }

  /// The same text keeps its path, and so is built once.
  std::string file_of(const std::string& text) { return files.try_emplace(text, text).first->second.path; }

  RunResult run_at(Fidelity fidelity, RunPlan& plan) {
    SocConfig& soc = plan.config.soc;
    for (TileConfig& tile : soc.tiles) tile.fidelity = fidelity;
    soc.apmu.fidelity = soc.llc.fidelity = soc.spu_fidelity = fidelity;
    GuestRun guest_run(plan);
    said = guest_run.diagnosis();
    // The cycles after the end, in which stores drain.
    EXPECT_LT(guest_run.simulation.soc.clock.elapsed() - guest_run.result.cycles, 2000U);
    return guest_run.result;
  }

  RunConfig config;
  std::string said;
  std::map<std::string, SourceFile> files;
};

TEST_F(Stuck, ShowsTheLinesAndTheLastInstructions) {
  config.bare_harts = 1;
  config.max_cycles = 3000;
  run(main_of("host", "\nfor (;;) __asm__(\"xori t3, t3, 77\");"),
      main_of("pe", "\n\nfor (;;) __asm__(\"andi t4, t4, 55\");"));
  EXPECT_THAT(said, ContainsRegex("hart 0: running, pc 0x[0-9a-f]+ .main[^,]*, guest.c:3.\n"));
  EXPECT_THAT(said, ContainsRegex("(    0x8[0-9a-f]+  (xor[i]? t3,t3,77|j 0x[0-9a-f]+) +main[^,]*, guest.c:3\n){8}PE"));
  EXPECT_THAT(said, ContainsRegex("PE: running, [^\n]*(\n    0x1042[0-9a-f]+  (and[i]? t4,t4,55|j 0x[0-9a-f]+) +"
                                  "main[^,]*, guest.c:4){8}$"));
}

TEST_F(Stuck, AMeasuredCoreThatIsNeverResumedEndsTheRunWhileOthersRunOn) {
  config.cores[1].program = file_of(kSpins);
  const RunResult result = run(kSpins, main_of("pe", "while (!vp_halt(0)) {} for (;;) {}"));
  EXPECT_EQ(result.status, RunStatus::kHung);
  EXPECT_THAT(said, AllOf(HasSubstr("core 0, which is measured, has been halted"), HasSubstr("hart 1: running"),
                          ContainsRegex("hart 0: halted since cycle [0-9]+, [^\n]*\n  waits for the PE to resume it"),
                          ContainsRegex("likely cause: core 0 was halted at cycle [0-9]+ and never resumed")));
}

TEST_F(Stuck, ACoRunnerThatIsNeverResumedGetsAWarning) {
  config.cores[1].program = file_of(kSpins);
  const std::string program = main_of("host", "while (vp_cycle() < 6000) {}");
  const RunResult result = run(program, main_of("pe", "while (!vp_halt(1)) {}"));
  EXPECT_EQ(result.status, RunStatus::kFinished);
  EXPECT_THAT(result.warnings, ElementsAre(ContainsRegex("core 1 was halted .* never resumed: the PE is held")));
  // This halt is no longer than a debt could be.
  EXPECT_THAT(run(program, main_of("pe", "while (!vp_halt(1)) {} for (;;) {}")).warnings, IsEmpty());
}

TEST_F(Stuck, AWaitOnAMaskThatNoCounterCanSet) {
  config.max_cycles = 6000;
  const auto cause_of = [this](const std::string& set_up) {
    run(kSpins, main_of("pe", set_up + "vp_wait_pending(1 << 5);"));
    EXPECT_THAT(said, ContainsRegex("PE: waiting in cnt.wfp [^\n]*inlined at guest.c:2.\n  waits for counter 5"));
    return said.substr(std::min(said.find("likely cause: the PE"), said.size()));
  };
  EXPECT_THAT(cause_of(""), HasSubstr("mask 0x20, which no counter can set: counter 5 selects no event"));
  EXPECT_THAT(cause_of("vp_counter_setup(5, vp_sel_llc(2, 1), 0);"), HasSubstr("on spu2, and core 2 runs nothing"));
  EXPECT_THAT(cause_of("vp_counter_setup(5, vp_sel_evu(0, 1), 0);"), HasSubstr("that slot has no event"));
  EXPECT_THAT(cause_of("while (!vp_halt(0)) {} vp_counter_setup(5, vp_sel_dram(0, 2), 0);"),
              HasSubstr("write_request on memory from core0, and core 0 is halted"));
  // These have only not happened yet.
  EXPECT_EQ(cause_of("vp_counter_setup(5, vp_sel_dram(0, 2), 0);"), "");
  EXPECT_EQ(cause_of("*vp_reg32(VP_APMU_PERIOD) = 1000000;"), "");
}

TEST_F(Stuck, ATimerThatIsNotArmedAgain) {
  run(kSpins, R"(#include <vp/pe.h>
      static void start(struct VpComponent* self) { vp_timer_at(self, vp_now() + 3000); }
      static void poll(struct VpComponent* self) { vp_halt(0); }
      VP_COMPONENT(policy, 1) = {.on_start = start, .on_timer = poll};)");
  EXPECT_THAT(said,
              AllOf(HasSubstr("never resumed: the PE is blocked for good"), HasSubstr("a timer fires only once")));
}

TEST_F(Stuck, AnInterruptThatIsRaisedButNotEnabled) {
  config.bare_harts = 1;
  config.max_cycles = 5000;
  // All that counter 7 needs to end the run. Each case leaves out one step.
  const std::vector<std::pair<std::string, std::string>> steps = {
      {"*vp_counter_reg(7, VP_COUNTER_EVENT_INFO) = 1 << 24;", "counter 7 has overflowed, but its interrupt is not"},
      {"*vp_reg32(VP_PLIC_BASE + 4 * 163) = 1;", "source 163, is raised but its priority 0 is not above the threshold"},
      {"*vp_reg32(VP_PLIC_BASE + VP_PLIC_ENABLE + 20) = 8;", "source 163, is raised but not enabled in the PLIC"},
      {"__asm__(\"csrs mie, %0\" : : \"r\"(0x800));", "external interrupt of hart 0 is raised but not enabled: mie is"},
      {"__asm__(\"csrs mstatus, 8\");", "is raised but not enabled: mstatus.MIE is clear"}};
  const auto without = [&](std::size_t left_out) {
    std::string body = R"(__asm__("lla t0, 1f; csrw mtvec, t0; j 2f; .balign 4; 1: li a0, 0; j _exit; 2:" ::: "t0");)";
    for (std::size_t step = 0; step < steps.size(); ++step) body += step != left_out ? steps[step].first : "";
    return run(main_of("mmio", body + "*vp_counter_reg(7, VP_COUNTER_VALUE) = VP_COUNTER_OVERFLOW; for (;;) {}"));
  };
  ASSERT_EQ(without(steps.size()).status, RunStatus::kFinished) << said;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    EXPECT_THAT(without(step).diagnosis, testing::Contains(HasSubstr("likely cause")).Times(1)) << said;
    EXPECT_THAT(said, HasSubstr(steps[step].second));
  }

  run(main_of("mmio", "*(volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIMECMP) = 9; __asm__(\"wfi\");"));
  EXPECT_THAT(said, AllOf(HasSubstr("waits for an interrupt, and mie enables none"),
                          HasSubstr("the timer interrupt of hart 0 is raised but not enabled")));
}

TEST_F(Stuck, AnEventSelThatCanNeverMatchGetsAWarning) {
  config.bare_harts = 1;
  const std::string program = main_of("events", R"(
      vp_counter_setup(9, vp_sel_port(12) | vp_sel_event(1), 0);
      vp_counter_stop(9);
      *vp_counter_reg(10, VP_COUNTER_EVENT_SEL) = vp_sel_port(5);
      *vp_counter_reg(10, VP_COUNTER_EVENT_SEL) |= vp_sel_event(1);)");
  EXPECT_THAT(
      run(program, main_of("pe", "for (;;) vp_counter_setup(4, 0x5F0010, 0);")).warnings,
      testing::UnorderedElementsAre(
          ContainsRegex("counter 4 can never count: the PE .*0x5f0010 .*inlined at guest.c:2.*outside its mask"),
          ContainsRegex("counter 9 can never count: hart 0 .*inlined at guest.c:3.*port 12")));
}

TEST_F(Stuck, AHandlerThatSpinsUntilItsTimerIsNoHang) {
  const RunResult result = run(R"c(#include <stdlib.h>
#include <vp/regs.h>
__attribute__((aligned(4))) static void on_timer(void) { exit(0); }
__attribute__((aligned(4))) static void on_call(void) {
  for (volatile int turn = 0; turn < 2000; ++turn) {}
  volatile unsigned long* const clint = (unsigned long*)VP_CLINT_BASE;
  clint[VP_CLINT_MTIMECMP / 8] = clint[VP_CLINT_MTIME / 8] + 4000;
  __asm__ volatile("csrw mtvec, %0; csrs mie, %1; csrsi mstatus, 8; 1: j 1b" : : "r"(on_timer), "r"(1 << 7));
}
int main(void) { __asm__ volatile("csrw mtvec, %0; ecall" : : "r"(on_call)); })c");
  EXPECT_EQ(result.status, RunStatus::kFinished) << said;
}

TEST(StuckTest, ClearingALargeCacheIsNoHang) {
  const SourceFile source(main_of("host", "__asm__(\"fence.i\");"));
  RunConfig config = bare(source.path);
  config.soc.tiles[0] = {.fidelity = Fidelity::kFast, .dcache_bytes = 1 << 20, .dcache_ways = 1};
  const GuestRun run(config);
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  EXPECT_GT(run.result.cycles, 65'536U);
}

TEST(CounterTextTest, NamesWhatARegisterSelects) {
  EXPECT_EQ(event_sel_text(0x5F001F, board_topology()), "read_request on spu0");
  EXPECT_EQ(event_sel_text(0x9F3F2F, board_topology()), "write_request on memory from core3");
  EXPECT_EQ(event_sel_text(0x1F0044, board_topology()), "slot 2 on evu0");
  EXPECT_EQ(event_sel_text(0, board_topology()), "nothing");
  EXPECT_EQ(event_info_text(0x8001E0), "add bits 15:0");
  EXPECT_EQ(event_info_text(0x1A924E4), "count_in 2..5 bits 7:4, interrupt");
}

TEST(CounterTextTest, SaysWhyASelectorNeverMatches) {
  const auto why = [](std::uint32_t word, bool privilege = false) {
    SocConfig config;
    config.apmu.evu_privilege = privilege;
    return why_never_matches(word, topology_of(config)).value_or("");
  };
  EXPECT_EQ(why(0) + why(0x5F001F) + why(0x1F) + why(0x1F3F11, true), "");
  EXPECT_THAT(why(0x50001F), HasSubstr("port value 0x5 has a bit outside its mask 0x0"));
  EXPECT_THAT(why(0x5F000F), HasSubstr("event value is 0"));
  EXPECT_THAT(why(0x0F001F), HasSubstr("port 0"));
  EXPECT_THAT(why(0x5F005F), HasSubstr("event 5"));
  EXPECT_THAT(why(0x5F2F1F), HasSubstr("source 2, which the port spu0"));
  EXPECT_THAT(why(0x1F3F11), HasSubstr("apmu.evu_privilege"));
}

}  // namespace
}  // namespace vp::test
