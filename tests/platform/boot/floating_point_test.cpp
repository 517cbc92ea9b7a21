#include "platform/guest/trap_text.h"

#include "tests/platform/boot/board_run.h"

namespace vp::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string with_fpu_off(const std::string& code) {
  return fmt::format(R"(__asm__ volatile("li t0, 0x6000; csrc mstatus, t0; {}" ::: "t0", "memory");)", code);
}

TEST(FloatingPointTest, EachKindOfInstructionIsReportedWhileTheFpuIsOff) {
  for (const char* code : {"fmv.d.x f0, x0", "fnmadd.s f0, f1, f2, f3", "flw f1, 0(sp)", "fsd f1, -8(sp)",
                           "c.fldsp f1, 0(sp)", "c.fsd f8, 0(a0)", "csrw fcsr, x0", "frflags t0"}) {
    SCOPED_TRACE(code);
    const SourceFile source("int main(void) {" + with_fpu_off(code) + "}");
    const GuestRun run(config_of(source.path, {}));
    EXPECT_EQ(run.result.status, RunStatus::kHung);
    EXPECT_THAT(run.diagnosis(), HasSubstr("floating point with the FPU off"));
    EXPECT_THAT(run.result.warnings,
                ElementsAre(AllOf(HasSubstr("(main"), HasSubstr("the FPU is off"), HasSubstr("csrs mstatus"))));
  }
}

TEST(FloatingPointTest, AlsoIfTheProgramsHandlerEndsTheRun) {
  const SourceFile source(R"(
      #include <unistd.h>
      __attribute__((aligned(4))) void give_up(void) { _exit(57); }
      int main(void) { __asm__ volatile("csrw mtvec, %0" : : "r"(give_up));)" +
                          with_fpu_off("fadd.d f0, f0, f0") + "}");
  const GuestRun run(config_of(source.path, {}));
  EXPECT_EQ(run.result.exit_code, 57U);
  EXPECT_THAT(run.result.warnings, ElementsAre(HasSubstr("floating-point instruction")));
}

TEST(FloatingPointTest, AHandlerThatTurnsTheFpuOnGetsNoWarning) {
  const SourceFile source(R"(
      __attribute__((naked, aligned(4))) void turn_on(void) { __asm__("li t0, 0x2000; csrs mstatus, t0; mret"); }
      int main(void) { __asm__ volatile("csrw mtvec, %0" : : "r"(turn_on));)" +
                          with_fpu_off("fadd.d f0, f0, f0") + "return 3; }");
  const GuestRun run(config_of(source.path, {}));
  EXPECT_EQ(run.result.exit_code, 3U);
  EXPECT_THAT(run.result.warnings, testing::IsEmpty());
}

TEST(FloatingPointTest, OtherTrapsAreNotMistakenForIt) {
  // Zeros, ones, unimp, a CSR that is not there, uret, and a vector load.
  for (const std::uint32_t word : {0x0U, 0xFFFFFFFFU, 0xC0001073U, 0x00402573U, 0x00200073U, 0x02056007U})
    EXPECT_FALSE(needs_fpu(2, word)) << std::hex << word;
  EXPECT_FALSE(needs_fpu(5, 0x53));
}

}  // namespace
}  // namespace vp::test
