#include "tests/common/scratch_folder.h"
#include "tests/platform/boot/board_run.h"

namespace vp::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// `body` runs on hart 0. A hart that is sent to `arrive` notes that in the SRAM, and sleeps.
std::string board_source(const std::string& body) {
  return fmt::format(R"(
      #include <assert.h>
      #include <stdint.h>
      #define WORD(address) (*(volatile uint32_t*)(uintptr_t)(address))
      #define ARRIVED(hart) WORD(0x1C000100 + 4 * (hart))
      __attribute__((naked)) void arrive(void) {{
        __asm__("csrr t0, mhartid; slli t1, t0, 2; li t2, 0x1C000100; add t1, t1, t2; sw t0, 0(t1); 1: wfi; j 1b");
      }}
      void send_to(void (*entry)(void)) {{ WORD(0x10404000) = (uintptr_t)entry; }}
      void ring_mailbox(void) {{ WORD(0x0C000028) = 1; WORD(0x0C002180) = 0x400; WORD(0x10404024) = 1; }}
      void overflow(int counter) {{
        WORD(0x10407008 + 0x1000 * counter) = 1 << 24;
        WORD(0x10407000 + 0x1000 * counter) = 0x40000000;
      }}
      void enable(int counter) {{ WORD(0x0C002290 + 0x100 * counter) = 1 << (28 + counter); }}
      void prioritise(int counter) {{ WORD(0x0C000270 + 4 * counter) = 1; }}
      void linger(void) {{ for (volatile int turn = 0; turn < 200; ++turn) {{}} }}
      int main(void) {{ {} return 0; }})",
                     body);
}

struct BootedRun {
  explicit BootedRun(const std::string& body, const std::vector<std::string>& assignments = {}) {
    const SourceFile source(board_source(body));
    const GuestRun run(on_board(source.path, assignments));
    result = run.result;
    text = run.diagnosis() + run.file("console.txt");
  }
  RunResult result;
  std::string text;
};

constexpr const char* kWakeOneByOne = R"(
    send_to(arrive);
    WORD(0x1C007F00) = 0x12345678;
    linger();
    assert(ARRIVED(1) + ARRIVED(2) + ARRIVED(3) == 0);
    ring_mailbox();
    linger();
    assert(ARRIVED(1) == 1 && ARRIVED(2) == 0 && WORD(0x10404024) == 0 && WORD(0x0C002180) == 0);
    for (int counter = 1; counter >= 0; --counter) {
      assert(ARRIVED(2 + counter) == 0);
      prioritise(counter), enable(counter), overflow(counter);
      linger();
      assert(ARRIVED(2 + counter) == 2 + counter);
      WORD(0x10407000 + 0x1000 * counter) = 0;
    }
    linger();
    assert(WORD(0x0C001010) == 3u << 28 && WORD(0x0C002290) == 0);
    assert(WORD(0x1C007F00) == 0x12345678);)";

TEST(BootRomTest, TheMailboxWakesHart1AndACounterEachOfTheOthers) {
  const BootedRun run(kWakeOneByOne);
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.text;
}

TEST(BootRomTest, TheRtlTakesTheSameCycles) {
  const BootedRun run(kWakeOneByOne, {"fidelity=rtl"});
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.text;
  EXPECT_EQ(run.result.cycles, BootedRun(kWakeOneByOne).result.cycles);
}

TEST(BootRomTest, TheSocIsAsAfterTheBoardsReset) {
  const BootedRun run(R"(
      assert(WORD(0x1A106018) == 0x80000000 && WORD(0x1A10601C) == 0x80800000 && WORD(0x1A106020) == 0x70000000);
      assert(WORD(0x10406000) == 1 && WORD(0x10401040) == 0 && WORD(0x10404000) == 0);
      WORD(0x10000) = 0;
      assert(WORD(0x10000) == 0xF1402573);  // csrr a0, mhartid
      WORD(0x1A10407C) = 1;
      *(volatile uint64_t*)0x50042010 = 0x07000010;
      assert(WORD(0x1A10407C) == 1 && WORD(0x50042010) == 0x07000010);)");
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.text;
}

TEST(BootRomTest, ADirectStartHasTheSameDevicesAndCachesAllOfDram) {
  const SourceFile source(board_source(R"(
      WORD(0x1A104004) = 3, WORD(0x50040008) = 0x80000000, send_to(arrive), ring_mailbox();
      assert(WORD(0x1A10601C) == 0xA0000000);)"));
  EXPECT_EQ(GuestRun(config_of(source.path, {})).result.status, RunStatus::kFinished);
}

TEST(BootRomTest, HartsThatStayThereAreNoHang) {
  const BootedRun run("for (int turn = 0; turn < 20; ++turn) linger();", {"idle_cycles=5000"});
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.text;
  EXPECT_GT(run.result.cycles, 4 * 5000U);
}

TEST(BootRomTest, AWaitForThemNamesTheRomAndWhatIsMissing) {
  const BootedRun spins("overflow(0), overflow(1), enable(1); while (ARRIVED(2) == 0) {}", {"max_cycles=20000"});
  EXPECT_EQ(spins.result.status, RunStatus::kLimit);
  EXPECT_THAT(spins.text, AllOf(HasSubstr("hart 1: asleep in the boot ROM"),
                                HasSubstr("the mailbox, PLIC source 10; it has not been raised"),
                                HasSubstr("counter 0, PLIC source 156; it is not enabled on context 5"),
                                HasSubstr("counter 1, PLIC source 157; its priority 0 is not above the threshold 0"),
                                HasSubstr("likely cause: nothing has woken harts 1, 2, 3 from the boot ROM")));

  const BootedRun sleeps(R"(send_to(arrive), ring_mailbox(); __asm__("wfi");)");
  EXPECT_EQ(sleeps.result.status, RunStatus::kHung);
  EXPECT_THAT(sleeps.text, HasSubstr("nothing has woken harts 2, 3 from the boot ROM"));
}

TEST(BootRomTest, AFaultIsNotBlamedOnThem) {
  for (const char* body : {"__builtin_trap();", "WORD(0x30000000) = 1; linger();"}) {
    const BootedRun run(body);
    EXPECT_EQ(run.result.status, RunStatus::kHung);
    EXPECT_THAT(run.text, Not(HasSubstr("likely cause")));
  }
}

TEST(BootRomTest, AWakeUpWithNoEntryAddressIsExplained) {
  EXPECT_THAT(BootedRun("ring_mailbox(); linger();").text, HasSubstr("the boot ROM sent hart 1 to 0x0; store its"));
}

TEST(BootRomTest, RefusesWhatOnlyADirectStartCanDo) {
  const SourceFile source(board_source(""));
  const auto error_for = [](const RunConfig& config) { return error_of([&] { prepare_runs({config}); }); };
  EXPECT_THAT(error_for(config_of(source.path, {"boot.mode=rom"}, 4)), HasSubstr("drop --harts"));
  RunConfig config = on_board(source.path);
  config.cores[2].program = "mm_r";
  EXPECT_THAT(error_for(config), HasSubstr("drop core2.program"));
  config.cores[0].program = "disparity";
  EXPECT_THAT(error_for(config), HasSubstr("a program of your own"));

  const SourceFile in_sram("long tohost; void _start(void) {}");
  const std::string elf = in_sram.folder.path() / "in_sram.elf";
  ASSERT_TRUE(tool_succeeds({"riscv64-unknown-elf-gcc", "-nostdlib", "-msmall-data-limit=0", in_sram.path, "-o", elf},
                            {"-Wl,-Ttext=0x1C007F80,-Tbss=0x80000000"}, in_sram.folder.path() / "messages.txt"));
  EXPECT_THAT(error_for(on_board(elf)), HasSubstr("reaches into the last 256 bytes of the SRAM"));
}

/// Four loads or stores to each of 64 lines. The third sweep lies beyond the cached window.
constexpr const char* kCountHitsAndMisses = R"(
    #include <assert.h>
    #include <stdint.h>
    #define CONTROL ((volatile uint32_t*)0x1A106000)
    uint32_t gained[4];
    __attribute__((noipa)) void sweep(uintptr_t base, int stores, int enable) {
      const uint32_t before[] = {CONTROL[2], CONTROL[3], CONTROL[4], CONTROL[5]};
      CONTROL[1] = enable;
      for (uintptr_t at = base; at < base + 4096; at += 16) {
        if (stores) *(volatile uint32_t*)at = 1; else (void)*(volatile uint32_t*)at;
      }
      if (stores) __asm__("fence.i");
      CONTROL[1] = 0;
      for (int index = 0; index < 4; ++index) gained[index] = CONTROL[2 + index] - before[index];
    }
    // The rest is the program's own code and stack.
    #define ABOUT(index, count) assert(gained[index] - (count) <= 12)
    int main(void) {
      sweep(0x80100000, 0, 0);
      assert(gained[0] + gained[1] + gained[2] + gained[3] == 0);
      sweep(0x80200000, 0, 1);
      ABOUT(0, 64), ABOUT(1, 192), ABOUT(2, 0), ABOUT(3, 0);
      sweep(0x80900000, 0, 1);
      ABOUT(0, 0), ABOUT(1, 0);
      sweep(0x80300000, 1, 1);
      ABOUT(0, 64), ABOUT(1, 192), ABOUT(2, 0), ABOUT(3, 256);
    })";

TEST(SocControlTest, CountsTheLlcsHitsAndMissesWhileEnabled) {
  const SourceFile source(kCountHitsAndMisses);
  const GuestRun run(on_board(source.path));
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.file("console.txt");
}

TEST(SocControlTest, AlsoThoseOfTheRtl) {
  const SourceFile source(kCountHitsAndMisses);
  const GuestRun run(on_board(source.path, {"llc.fidelity=rtl"}));
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.file("console.txt");
}

}  // namespace
}  // namespace vp::test
