// Programs, files and commands, as a scenario lists them.
#include <fmt/core.h>

#include "common/process.h"
#include "tests/linux/linux_run.h"

namespace vp {
namespace {

TEST(LinuxJob, TheShippedScenarioPasses) {
  const VpRun run({"--scenario", "linux"});
  EXPECT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_THAT(run.console(), HasSubstr("Hello from CPU 1 of 4\n"));
  EXPECT_THAT(run.file("soc.dts"), HasSubstr("apmu@10405000"));
}

TEST(LinuxJob, ProgramsGetTheirCoreArgumentsFilesAndParameters) {
  const ScratchFolder folder;
  write_whole_file(folder.path() / "it's data", "forty-two\n");
  const LinuxRun run(fmt::format(R"(
core2.commands = ["cd /tmp", "echo \"in $(pwd)\"", "cd", "report 'a  b' >said", "wc -l <said"]
core2.program = "{0}report.c"
core2.args = ["it's data", "$HOME; true"]
linux.files = ["{1}/it's data"]
params.answer = 7
)",
                                 kLinuxGuests, folder.path().string()));
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_EQ(run.console(),
            "in /tmp\n2\ncpu 2, answer 7, root of 2 1.414214\n[it's data] forty-two\n[$HOME; true] none\n");
  EXPECT_GT(run.runs["main"]["cores"][2]["measured"]["instructions"],
            run.runs["main"]["cores"][3]["measured"]["instructions"]);
}

TEST(LinuxJob, WithoutInputACommandReadsTheEndOfAFile) {
  const LinuxRun run("core0.commands = 'wc -c'");
  EXPECT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_EQ(run.console(), "0\n");
}

TEST(LinuxJob, AProcessThatMovesKeepsItsMetrics) {
  const LinuxRun run(fmt::format("core0.program = '{}mover.c'", kLinuxGuests));
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_EQ(run.runs["main"]["metrics"]["last_cpu"], 2);
}

TEST(LinuxJob, AProgramIsMeasuredNoFurtherThanItsEnd) {
  constexpr int kSleepCycles = 40'000'000;
  const LinuxRun run(fmt::format("core0.program = '{}report.c'\ncore1.commands = 'sleep 2'", kLinuxGuests));
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_GT(run.runs["main"]["cycles"], kSleepCycles);
  EXPECT_GT(run.runs["main"]["measured_cycles"], 10'000);
  EXPECT_LT(run.runs["main"]["measured_cycles"], kSleepCycles / 4);
}

TEST(LinuxJob, TheFirstFailureIsTheRunsExitCode) {
  const LinuxRun run("core0.commands = 'sleep 100'\ncore3.commands = ['echo first', 'true && (exit 7)', 'echo never']");
  EXPECT_EQ(run.exited.code, 1);
  EXPECT_EQ(run.runs["main"]["exit_code"], 7);
  EXPECT_EQ(run.console(), "first\ninit: core 3's commands failed with code 7\n");
}

TEST(LinuxJob, AProgramThatRepeatsNeedsACycleLimitAndRunsUpToIt) {
  const std::string lines = fmt::format("core1 = {{ program = '{}report.c', repeat = true }}", kLinuxGuests);
  EXPECT_THAT(LinuxRun(lines, {"--set", "max_cycles=0"}).exited.err, HasSubstr("so the run never would"));
  const LinuxRun limited(lines, {"--max-cycles", "35000000"});
  EXPECT_EQ(limited.runs["main"]["status"], "limit");
  EXPECT_THAT(limited.console(), HasSubstr("1.414214\ncpu 1,"));
}

TEST(LinuxJob, ALinkedProgramRunsAloneAndADynamicOneIsRefused) {
  const ScratchFolder folder;
  const std::string program = folder.path() / "report";
  const std::string sdk = "-I" VP_SOURCE_DIR "/firmware/sdk/include";
  const auto run_linked = [&](const char* how) {
    EXPECT_TRUE(
        run_process({"riscv64-linux-gnu-gcc", how, sdk, kLinuxGuests + "report.c", "-lm", "-o", program}).succeeded);
    return VpRun({"--program", program, "--set", "boot.mode=linux", "--fidelity", "fast"});
  };
  const VpRun alone = run_linked("-static");
  EXPECT_EQ(alone.exited.code, 0) << alone.exited.err;
  EXPECT_THAT(alone.exited.out, HasSubstr("cpu 0, answer 1,"));
  for (const char* how : {"-pie", "-no-pie"}) {
    const VpRun refused = run_linked(how);
    EXPECT_EQ(refused.exited.code, 2);
    EXPECT_THAT(refused.exited.err, HasSubstr("not linked statically"));
  }
}

TEST(LinuxJob, APanicEndsTheRunWithItsMessageAndAProgramsWordsDoNot) {
  const LinuxRun run(
      R"(core0.commands = ["echo 'Kernel panic - not syncing: a joke'", "echo c >/proc/sysrq-trigger"])");
  EXPECT_EQ(run.runs["main"]["status"], "failed");
  EXPECT_EQ(run.runs["main"]["diagnosis"][0], "the kernel panicked: sysrq triggered crash");
  EXPECT_THAT(run.runs["main"]["diagnosis"].dump(), HasSubstr("(arch_cpu_idle+"));
}

}  // namespace
}  // namespace vp
