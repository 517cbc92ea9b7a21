// Built-in workloads and the SDK's programs as processes, and the regulation study.
#include "tests/linux/linux_run.h"

namespace vp {
namespace {

TEST(LinuxWorkloads, TheRegulationStudyPasses) {
  const VpRun run({"--scenario", "linux_memreg"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.out << run.exited.err;
  for (const auto& [name, result] : run.runs.items()) EXPECT_THAT(result["warnings"], testing::IsEmpty()) << name;
}

TEST(LinuxWorkloads, AWrongResultFailsTheRun) {
  // The host still computes with integers.
  const LinuxRun run("core1 = { program = 'disparity', flags = ['-DDISPARITY_FLOATS'] }\ndisparity.size = 'test'");
  EXPECT_EQ(run.exited.code, 1);
  EXPECT_THAT(run.exited.err, HasSubstr("the guest's result is wrong: disparity_best["));
}

TEST(LinuxWorkloads, EachKernelAgreesWithTheHostAndMetricsAreRead) {
  const LinuxRun run(R"(
core0 = { program = "chase", accesses = 500 }
core1.program = "mser"
core2.program = "sift"
core3.program = "stitch"
chase.bytes = 4096
mser.size = "test"
sift.size = "test"
stitch.size = "test"
)");
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  const json& result = run.runs["main"];
  EXPECT_EQ(result["metrics"]["accesses"], 500);
  EXPECT_GT(result["metrics"]["cycles"], 500);
  EXPECT_NEAR(result["metrics"]["cycles"], result["measured_cycles"], 2000);
}

TEST(LinuxWorkloads, AProgramOfTheSdkInstallsItsComponentBesideARegulator) {
  const VpRun run({"--scenario", "histogram_install", "--fidelity", "fast", "--set", "boot.mode=linux", "--set",
                   "core0.share=100", "--set", "core1.program=idle", "--max-cycles", "100000000"});
  EXPECT_EQ(run.runs["main"]["status"], "finished") << run.exited.err;
  EXPECT_THAT(run.console(), testing::ContainsRegex("^[1-9][0-9]{2,} reads\nfrom"));
  // Its marks leave out the start of the process, and the requests.
  EXPECT_GT(run.runs["main"]["cores"][0]["measured"]["instructions"], 1000);
  EXPECT_LT(run.runs["main"]["measured_cycles"], 1'000'000);
}

TEST(LinuxWorkloads, ThoseThatNeedBareMetalAreRefused) {
  for (const char* lines : {"core0.program = 'paging'", "core0.program = 'stream'",
                            "core0 = { program = 'chase', accesses = 1 }\nchase.uncached = true"}) {
    const LinuxRun run(lines);
    EXPECT_EQ(run.exited.code, 2);
    EXPECT_THAT(run.exited.err, HasSubstr("cannot run under Linux"));
  }
}

}  // namespace
}  // namespace vp
