#include <gmock/gmock.h>

#include "platform/instruments/regulation/regulator_config.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

struct Ended {
  RunResult result;
  std::string diagnosis;
  std::string console;
};

/// Runs `body` as the function `culprit`.
Ended run_body(const std::string& body, RunConfig config = bare("")) {
  const SourceFile source(fmt::format(R"(
      #include <stdio.h>
      #include <vp/host.h>
      #include <vp/mmio.h>
      extern volatile uint64_t tohost;
      __attribute__((naked, aligned(4))) void retry(void) {{ __asm__("mret"); }}
      __attribute__((naked, aligned(4))) void skip(void) {{ __asm__("csrr t6, mepc; addi t6, t6, 4; csrw mepc, t6; mret"); }}
      __attribute__((noipa)) void culprit(void) {{ {} }}
      int main(void) {{ culprit(); return 0; }})",
                                      body));
  config.cores[0].program = source.path;
  const GuestRun run(config);
  return {run.result, run.diagnosis(), run.file("console.txt")};
}

void expect_hang(const Ended& ended, const testing::Matcher<std::string>& diagnosis) {
  EXPECT_EQ(ended.result.status, RunStatus::kHung);
  EXPECT_THAT(ended.diagnosis, diagnosis);
}

TEST(EndingsTest, ACachedStoreToTohostEndsTheRunAndEarlierOutputIsKept) {
  const Ended ended = run_body(R"(for (char c = 'a'; c <= 'h'; ++c) *vp_reg32(VP_UART_BASE) = c;
                                  for (;;) tohost = 42 << 1 | 1;)");
  EXPECT_EQ(ended.result.status, RunStatus::kFailed);
  EXPECT_EQ(ended.result.exit_code, 42U);
  EXPECT_THAT(ended.diagnosis, HasSubstr("code 42"));
  EXPECT_EQ(ended.console, "abcdefgh");
}

TEST(EndingsTest, AnyHartAndAnyWidthOfStoreWillDo) {
  const Ended ended = run_body("if (vp_hart_id() == 3) *(volatile uint8_t*)&tohost = 7; for (;;) {}", bare("", 4));
  EXPECT_EQ(ended.result.exit_code, 3U);
  EXPECT_EQ(run_body("__atomic_fetch_or(&tohost, 13, __ATOMIC_RELAXED);").result.exit_code, 6U);
  EXPECT_EQ(run_body("tohost = 4; __atomic_exchange_n(&tohost, 11, __ATOMIC_RELAXED);").result.exit_code, 5U);
}

TEST(EndingsTest, WhatFollowsTheExitDoesNotCount) {
  EXPECT_EQ(
      run_body("*vp_reg32(VP_UART_BASE) = 'a'; tohost = 1; *vp_reg32(0x3000) = 1; __builtin_trap();").result.status,
      RunStatus::kFinished);
}

TEST(EndingsTest, AFailedAssertionPrintsAndFails) {
  const Ended ended = run_body("\n#include <assert.h>\nassert(vp_hart_id() == 9);");
  EXPECT_EQ(ended.result.status, RunStatus::kFailed);
  EXPECT_THAT(ended.console, HasSubstr("vp_hart_id() == 9"));
}

TEST(EndingsTest, ATrapWithNoHandler) {
  const auto names_the_trap =
      AllOf(ContainsRegex("illegal instruction .* at pc 0x8[0-9a-f]+ .culprit"), HasSubstr("no handler"));
  expect_hang(run_body(R"(__asm__("unimp");)"), names_the_trap);
  RunConfig regulated;
  regulated.pe_firmware = "token_bucket";
  expect_hang(run_body(R"(__asm__("unimp");)", regulated), names_the_trap);
}

TEST(EndingsTest, AHandlerThatRetriesForEver) {
  expect_hang(
      run_body(R"c(__asm__("csrw mtvec, %0; lw zero, 0(%1)" : : "r"(retry), "r"(0x80001001UL));)c"),
      AllOf(HasSubstr("trap loop"), HasSubstr("misaligned load"), HasSubstr("0x80001001"), HasSubstr("culprit")));
}

TEST(EndingsTest, AHandlerThatSkipsFromFaultToFault) {
  expect_hang(run_body(R"c(__asm__("csrw mtvec, %0; jr %1" : : "r"(skip), "r"(0x30000000));)c"),
              ContainsRegex("trap loop: instruction access fault .*0x30000000.*nothing but traps"));
}

TEST(EndingsTest, AnInterruptThatIsNeverCleared) {
  expect_hang(run_body(R"c(*vp_reg32(VP_CLINT_BASE) = 1;
                           __asm__("csrw mtvec, %0; csrs mie, 8; csrs mstatus, 8; 1: j 1b" : : "r"(retry));)c"),
              ContainsRegex("trap loop: machine software interrupt 3 at .*culprit"));
}

TEST(EndingsTest, AHandlerThatSpinsOrSleeps) {
  const std::string trap = R"c(__asm__("lla t0, 1f; csrw mtvec, t0; unimp; .balign 4; 1: )c";
  expect_hang(run_body(trap + R"c(j 1b");)c"), ContainsRegex("spins in the handler of: illegal instruction"));
  expect_hang(run_body(trap + R"c(wfi; j 1b");)c"), ContainsRegex("asleep.*has not returned from illegal instruction"));
}

TEST(EndingsTest, CallsThatNeverReturnByMretAreNoLoop) {
  const Ended ended = run_body(R"c(__asm__("lla t0, 2f; csrw mtvec, t0; li t1, 6000; 1: ecall; .balign 4;"
                                           "2: addi t1, t1, -1; bnez t1, 1b" : : : "t0", "t1");)c");
  EXPECT_EQ(ended.result.status, RunStatus::kFinished) << ended.diagnosis;
}

TEST(EndingsTest, AnEvenValueInTohostIsPointedOut) {
  expect_hang(run_body(R"(tohost = 2; for (;;) __asm__("wfi");)"), HasSubstr("stored 0x2 to tohost"));
}

TEST(EndingsTest, ManyHandledTrapsAreNoLoop) {
  const Ended ended = run_body(R"(__asm__("csrw mtvec, %0" : : "r"(skip));
                                  for (int i = 0; i < 1500; ++i) __asm__ volatile("ecall" : : : "t6");)");
  EXPECT_EQ(ended.result.status, RunStatus::kFinished) << ended.diagnosis;
}

TEST(EndingsTest, AnAccessToAnUnmappedAddress) {
  expect_hang(run_body("(void)*vp_reg32(0x30000000); for (;;) {}"),
              ContainsRegex("hart 0 loaded from .* 0x30000000 at .*culprit"));
  expect_hang(run_body("(void)*vp_reg32(0xA0000000); for (;;) {}"), HasSubstr("0xa0000000"));
  expect_hang(run_body("((void (*)(void))0x30000000)();"),
              AllOf(HasSubstr("instruction access fault"), HasSubstr("0x30000000")));
  // This store reaches the bus only after the exit.
  expect_hang(run_body("*vp_reg32(0x30000000) = 1; *vp_reg32(VP_SRAM_BASE) = 1; for (;;) tohost = 1;"),
              ContainsRegex("hart 0 stored to .* 0x30000000 at .*culprit"));
}

TEST(EndingsTest, ALoadOnAMispredictedPathReachesNoDevice) {
  const Ended ended = run_body(R"(__asm__ volatile("1: li t0, -1; divu t0, t0, %0; bnez t0, 2f; ld t1, 0(%0); 2:"
                                                   : : "r"(0x30000000) : "t0", "t1");)");
  EXPECT_EQ(ended.result.status, RunStatus::kFinished) << ended.diagnosis;
}

TEST(EndingsTest, AllHartsAsleepForGood) {
  const Ended ended = run_body(R"(for (;;) __asm__("wfi");)", bare("", 2));
  expect_hang(ended, AllOf(HasSubstr("nothing can wake"), ContainsRegex("hart 1: asleep in wfi.*culprit")));
  EXPECT_LT(ended.result.cycles, 5000U);
  RunConfig awake = bare("", 2);
  awake.soc.clock.sleep = false;
  EXPECT_EQ(run_body(R"(for (;;) __asm__("wfi");)", awake).result.cycles, ended.result.cycles);

  RunConfig with_pe = bare("");
  with_pe.pe_firmware = "token_bucket";
  with_pe.idle_cycles = 20'000;
  expect_hang(run_body(R"(for (;;) __asm__("wfi");)", with_pe),
              AllOf(HasSubstr("asleep for 20000"), HasSubstr("PE: running")));
}

TEST(EndingsTest, AHartThatWaitsForItsTimerIsNotHung) {
  RunConfig config = bare("");
  config.idle_cycles = 10'000;
  const Ended ended = run_body(R"(*(volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIMECMP) = 200000;
                                  __asm__("csrs mie, %0; wfi" : : "r"(0x80));)",
                               config);
  EXPECT_EQ(ended.result.status, RunStatus::kFinished) << ended.diagnosis;
  EXPECT_NEAR(static_cast<double>(ended.result.cycles), 400'000, 2000);
}

TEST(EndingsTest, TheCycleLimit) {
  RunConfig config = bare("");
  config.max_cycles = 3001;
  const Ended ended = run_body("for (;;) {}", config);
  EXPECT_EQ(ended.result.status, RunStatus::kLimit);
  EXPECT_EQ(ended.result.cycles, 3001U);
  EXPECT_THAT(ended.diagnosis, AllOf(HasSubstr("3001"), ContainsRegex("hart 0: running.*culprit")));
}

TEST(EndingsTest, FirmwareThatGoesWrong) {
  for (const auto& [body, cause] : {std::pair{"__builtin_trap();", "breakpoint.*main"},
                                    {"*(volatile int*)0x3000 = 1;", "PE stored to .* 0x3000.*main"}}) {
    const SourceFile firmware(fmt::format("int main(void) {{ {} for (;;) {{}} }}", body));
    RunConfig config = bare("");
    config.pe_firmware = firmware.path;
    expect_hang(run_body("for (;;) {}", config), ContainsRegex(cause));
    expect_hang(run_body("", config), ContainsRegex(cause));
  }
}

TEST(EndingsTest, FirmwareCanSetErrno) {
  const SourceFile firmware("#include <errno.h>\nint main(void) { errno = 5; return errno; }");
  RunConfig config = bare("");
  config.pe_firmware = firmware.path;
  EXPECT_EQ(run_body("", config).result.status, RunStatus::kFinished);
}

TEST(EndingsTest, ACoRunnerThatEndsFirstGivesNoResult) {
  const SourceFile quick("#include <vp/host.h>\nint main(void) { vp_measure_begin(); vp_measure_end(); return 0; }");
  RunConfig config = small_scenario("idle", false);
  config.cores[1].program = quick.path;
  const GuestRun run(config);
  EXPECT_EQ(run.result.status, RunStatus::kFailed);
  EXPECT_THAT(run.diagnosis(), HasSubstr("core 1 ended the run before that of core 0"));
}

TEST(EndingsTest, ACoreThatIgnoresAHaltFailsTheRun) {
  RunConfig config = small_scenario("idle", true);
  const Ended ended = run_body(R"(__asm__("csrw mie, zero");
                                  for (uintptr_t a = 0x81000000;; a += 64) *vp_reg32(a) = 1;)",
                               config);
  EXPECT_EQ(ended.result.status, RunStatus::kFailed);
  EXPECT_THAT(ended.diagnosis, HasSubstr("core 0 does not acknowledge a halt"));
}

TEST(EndingsTest, AHaltThatIsIgnoredUntilTheEndGetsAWarning) {
  const Ended ended = run_body(R"(__asm__("csrw mie, zero");
                                  for (uintptr_t a = 0x81000000; a < 0x81004000; a += 64) (void)*vp_reg32(a);)",
                               small_scenario("idle", true));
  EXPECT_EQ(ended.result.status, RunStatus::kFinished);
  EXPECT_THAT(ended.result.warnings, testing::ElementsAre(HasSubstr("core 0 ran unregulated")));
}

TEST(EndingsTest, CountingOnAHaltChannelGetsAWarning) {
  const SourceFile policy(R"(#include <vp/pe.h>
      int main(void) { vp_counter_setup(2, vp_sel_llc(0, VP_SPU_READ_REQUEST), VP_INFO_COUNT); return vp_halt(3); })");
  RunConfig config = small_scenario("idle", false);
  config.pe_firmware = policy.path;
  EXPECT_THAT(run_body("", config).result.warnings, testing::ElementsAre(HasSubstr("the channel that halts core 2")));
}

TEST(EndingsTest, ACoreThatIsPayingOffItsDebtIsNotHung) {
  RunConfig config = small_scenario("idle", true);
  config.part<RegulatorConfig>().shares[0] = 3;
  config.idle_cycles = 3000;
  const Ended ended = run_body("for (uintptr_t a = 0x81000000; a < 0x81001000; a += 64) (void)*vp_reg32(a);", config);
  EXPECT_EQ(ended.result.status, RunStatus::kFinished) << ended.diagnosis;
  EXPECT_GT(ended.result.cores[0].whole_run.halted_cycles, 30'000U);
}

TEST(EndingsTest, TheMeasuredRegionIsWhatTheGuestMarks) {
  const Ended ended = run_body(R"(vp_measure_begin();
                                  const uint64_t start = vp_cycle();
                                  while (vp_cycle() - start < 5000) {}
                                  vp_measure_end();)");
  EXPECT_NEAR(static_cast<double>(ended.result.measured_cycles), 5075, 75);
  EXPECT_GT(ended.result.cycles, ended.result.measured_cycles + 128);
}

}  // namespace
}  // namespace vp::test
