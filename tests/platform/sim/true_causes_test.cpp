// A diagnosis names the cause that holds, and no other.

#include <gmock/gmock.h>

#include "platform/instruments/regulation/regulator_config.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class TrueCauses : public testing::Test {
 protected:
  static RunResult run(RunConfig config) {
    for (TileConfig& tile : config.soc.tiles) tile.fidelity = Fidelity::kFast;
    config.soc.apmu.fidelity = config.soc.llc.fidelity = config.soc.spu_fidelity = Fidelity::kFast;
    return GuestRun(config).result;
  }

  static std::vector<std::string> causes(const RunResult& result) {
    EXPECT_NE(result.status, RunStatus::kFinished);
    std::vector<std::string> lines = result.diagnosis;
    std::erase_if(lines, [](const std::string& line) { return !line.starts_with("likely cause"); });
    return lines;
  }

  static RunResult run_main(const std::string& body, const std::string& handler = "", const std::string& pe = "") {
    const SourceFile source(fmt::format(R"(#include <vp/mmio.h>
        #define REG(device, offset) *vp_reg32(VP_##device##_BASE + (offset))
        #define ROUTE_UART REG(PLIC, 8) = 1; REG(PLIC, VP_PLIC_ENABLE) = 4; REG(UART, VP_UART_IER) = 2
        #define ENABLE(lines) __asm__ volatile("csrw mtvec, %0; csrs mie, %1; csrsi mstatus, 8" :: "r"(handler), "r"(lines))
        #define WORK for (volatile long i = 0;; ++i) {{}}
        __attribute__((interrupt("machine"), aligned(4), used)) static void handler(void) {{ {} }}
        int main(void) {{ {} }})",
                                        handler, body));
    const SourceFile firmware("#include <vp/pe.h>\n" + pe);
    RunConfig config = bare(source.path);
    config.max_cycles = 40'000;
    if (!pe.empty()) config.pe_firmware = firmware.path;
    return run(config);
  }

  static RunResult run_beside(const std::string& body) {
    const SourceFile source("volatile int flag; int main(void) { " + body + " }");
    RunConfig config = small_scenario("idle", false);
    config.cores[1].program = source.path;
    return run(config);
  }
};

TEST_F(TrueCauses, AFaultStandsAlone) {
  const RunResult result =
      run_main("REG(UART, VP_UART_IER) = 2; REG(PLIC, 8) = 1; *vp_reg32(0x30000000) = 1; for (;;);");
  EXPECT_THAT(result.diagnosis.front(), HasSubstr("stored to the unmapped address 0x30000000"));
  EXPECT_THAT(causes(result), IsEmpty());
}

TEST_F(TrueCauses, AnInterruptThatNobodyWaitsForIsNone) {
  EXPECT_THAT(causes(run_main("REG(UART, VP_UART_IER) = 2; for (;;);")), IsEmpty());
  EXPECT_THAT(causes(run_main("ROUTE_UART; WORK")), IsEmpty());
  EXPECT_THAT(causes(run_main("REG(CLINT, VP_CLINT_MSIP) = 1; for (;;);")), IsEmpty());
  EXPECT_THAT(causes(run_main("REG(UART, VP_UART_IER) = 2; ENABLE(0x800); for (;;);")),
              ElementsAre(HasSubstr("the UART, PLIC source 2, is raised but not enabled in the PLIC")));
}

TEST_F(TrueCauses, FirmwareThatHasDoneItsWorkIsNone) {
  const std::string once = "static void start(struct VpComponent* c) {} VP_COMPONENT(once, 1) = {.on_start = start};";
  EXPECT_THAT(causes(run_main("WORK", "", once)), IsEmpty());
}

TEST_F(TrueCauses, AnInterruptStorm) {
  const std::string claims = "REG(PLIC, VP_PLIC_CLAIM) = REG(PLIC, VP_PLIC_CLAIM);";
  EXPECT_THAT(causes(run_main("ENABLE(0x800); ROUTE_UART; WORK", claims)),
              ElementsAre(testing::ContainsRegex("PLIC source 2, the UART, was claimed [0-9]{3} times")));
  EXPECT_THAT(causes(run_main("ENABLE(0x800); ROUTE_UART; WORK")),
              ElementsAre(HasSubstr("PLIC source 2, the UART, is pending, and the handler never claims it")));
  const std::string alarm = "REG(CLINT, VP_CLINT_MTIMECMP) = 0; REG(CLINT, VP_CLINT_MTIMECMP + 4) = 0; ENABLE(0x80);";
  EXPECT_THAT(causes(run_main(alarm + "WORK")), ElementsAre(HasSubstr("its timer interrupt")));

  const std::string ticks = "REG(CLINT, VP_CLINT_MTIMECMP) = REG(CLINT, VP_CLINT_MTIME) + 200;";
  EXPECT_THAT(causes(run_main(alarm + "for (;;) __asm__(\"wfi\");", ticks)), IsEmpty());
}

TEST_F(TrueCauses, AWarmUpThatDoesNotEnd) {
  RunConfig config = small_scenario("mm_rw", true);
  config.part<RegulatorConfig>().shares[2] = 0.01;
  config.max_cycles = 400'000;
  const RunResult result = run(config);
  EXPECT_THAT(causes(result),
              ElementsAre(testing::ContainsRegex("because core 2 is still warming up, halted 9.% [^,]*;")));
  EXPECT_EQ(result.measured_cycles, 0U);
}

TEST_F(TrueCauses, ACoRunnerThatIsParked) {
  EXPECT_THAT(run_beside("for (;;);").warnings, ElementsAre(HasSubstr("core 1 only spins")));
  EXPECT_THAT(run_beside("while (!flag);").warnings, ElementsAre(HasSubstr("core 1 only spins")));
  EXPECT_THAT(run_beside("for (;;) __asm__(\"wfi\");").warnings, ElementsAre(HasSubstr("core 1 only sleeps")));
  EXPECT_THAT(run_beside("for (;;) ++flag;").warnings, IsEmpty());
  EXPECT_THAT(run_beside("for (long i = 0;; ++i) __asm__ volatile(\"\" : \"+r\"(i));").warnings, IsEmpty());
}

TEST_F(TrueCauses, TheBoardsClockSetUpIsHarmless) {
  const RunResult result = run_main("*vp_reg32(0x1A10002C) = 0x20202; return *vp_reg32(0x1A10002C) != 0x20202;");
  EXPECT_EQ(result.status, RunStatus::kFinished);
}

}  // namespace
}  // namespace vp::test
