#include "platform/guest/trap_text.h"

#include "tests/platform/boot/board_run.h"

namespace vp::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// The cross assembler knows F and D, so it says which words are theirs.
std::string with_fpu(const std::string& code) {
  return fmt::format(R"(__asm__ volatile(".option push; .option arch, +f, +d; {}; .option pop" ::: "t0", "memory");)",
                     code);
}

TEST(FloatingPointTest, EachKindOfInstructionIsReportedWithTheFlagsThatAvoidIt) {
  for (const char* code : {"fmv.d.x f0, x0", "fnmadd.s f0, f1, f2, f3", "flw f1, 0(sp)", "fsd f1, -8(sp)",
                           "c.fldsp f1, 0(sp)", "c.fsd f8, 0(a0)", "csrw fcsr, x0", "frflags t0"}) {
    SCOPED_TRACE(code);
    const SourceFile source("int main(void) {" + with_fpu(code) + "}");
    const GuestRun run(config_of(source.path, {}));
    EXPECT_EQ(run.result.status, RunStatus::kHung);
    EXPECT_THAT(run.diagnosis(), HasSubstr("floating point, which is an illegal instruction"));
    EXPECT_THAT(run.result.warnings,
                ElementsAre(AllOf(HasSubstr("(main"), HasSubstr("no FPU"), HasSubstr("-march=rv64imac -mabi=lp64"))));
  }
}

TEST(FloatingPointTest, AlsoIfTheProgramsHandlerEndsTheRun) {
  const SourceFile source(R"(
      #include <unistd.h>
      __attribute__((aligned(4))) void give_up(void) { _exit(57); }
      int main(void) { __asm__ volatile("csrw mtvec, %0" : : "r"(give_up));)" +
                          with_fpu("fadd.d f0, f0, f0") + "}");
  const GuestRun run(config_of(source.path, {}));
  EXPECT_EQ(run.result.exit_code, 57U);
  EXPECT_THAT(run.result.warnings, ElementsAre(HasSubstr("floating-point instruction")));
}

TEST(FloatingPointTest, TurningTheFpuOnIsHarmless) {
  const SourceFile source(R"(int main(void) { __asm__ volatile("csrs mstatus, %0" : : "r"(0x6000)); })");
  const GuestRun run(config_of(source.path, {}));
  EXPECT_EQ(run.result.status, RunStatus::kFinished);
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
