// The APMU's driver, through its tool and its ioctls.
#include <fmt/core.h>

#include <regex>

#include "tests/linux/linux_run.h"

namespace vp {
namespace {

using testing::ContainsRegex;

const std::string kExamples = VP_SOURCE_DIR "/firmware/examples/";

TEST(LinuxDriver, TheToolCountsEventsAndRefusesWhatCannotBe) {
  const LinuxRun run(R"(
core1.ways = "4-7"
core1.commands = ["apmu event 1 0 7", "apmu count 5 0x2f0011", "apmu counters", "apmu cores", "! apmu remove 1",
                  "! apmu start 0 0 0", "! apmu read five", "chmod 666 /dev/apmu", "! setuidgid nobody apmu cores"]
)");
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_THAT(run.console(), ContainsRegex("event_info\n +5 +[1-9][0-9]+ +0x2f0011 +0\ncore"));
  EXPECT_THAT(run.console(), ContainsRegex("0  0xffff +0  no channel\n +1  0x00f0 +0  no channel\n"));
  EXPECT_THAT(run.console(), HasSubstr("apmu: remove: the firmware has no queue"));
  EXPECT_THAT(run.console(), HasSubstr("apmu: start: the run has no firmware"));
  EXPECT_THAT(run.console(), HasSubstr("apmu: five: this is no number"));
  EXPECT_THAT(run.console(), HasSubstr("apmu: /dev/apmu: only root may use it"));
}

TEST(LinuxDriver, TheToolInstallsConfiguresAndRemovesAComponent) {
  const LinuxRun run(fmt::format(R"(
pe.components = ["queue"]
linux.components = ["{}latency_histogram.c"]
core2.commands = ["apmu install 7 latency_histogram.bin", "apmu configure 7 1 2 25",
                  "apmu configure 7 2 0 0 0 0 0 0 0 0 0 0", "! apmu count 22 0", "apmu remove 7", "apmu count 22 0",
                  "! apmu configure 7", "! apmu install 8 /etc/passwd"]
)",
                                 kExamples));
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  const std::string console = run.console();
  std::smatch reply;
  ASSERT_TRUE(std::regex_search(console, reply, std::regex("^0: 1 2 25\n([0-9]+): 2 "))) << console;
  EXPECT_GT(std::stoi(reply[1]), 1000);
  EXPECT_LT(std::stoi(reply[1]), run.runs["main"]["cores"][2]["llc_reads"]);
  EXPECT_THAT(console, HasSubstr("apmu: count: the firmware owns this counter\n"
                                 "apmu: configure: no component has this ID\n"
                                 "apmu: /etc/passwd: this is no component"));
}

TEST(LinuxDriver, RefusesBadArgumentsAndOtherUsersAndOutwaitsNoPe) {
  const LinuxRun run(
      fmt::format("pe.firmware = 'token_bucket'\npe.components = ['queue']\n"
                  "core0.program = '{}bad_calls.c'",
                  kLinuxGuests));
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_EQ(run.console(), R"(unknown command: ENOTTY
no argument: EFAULT
second start: EBUSY
core 4: EINVAL
no way: EINVAL
way 16: EINVAL
counter 32: EINVAL
halt channel: EBUSY
doorbell: EBUSY
slot 4: EINVAL
13 words: EINVAL
bare start: EINVAL
short code: EINVAL
no image: EFAULT
map to write: EPERM
map too much: EINVAL
counter 31: ok
mapped: 1234
unprotect: EACCES
held PE: ETIMEDOUT
inherited: EPERM
inherited map: EPERM
)");
}

TEST(LinuxDriver, ASoakOfShortHaltsLosesNoWakeUp) {
  const LinuxRun run(fmt::format(R"(
pe.firmware = "{0}soak_pe.c"
params.rounds = 1000
linux.programs = ["{0}soak.c"]
core0.commands = ["soak", "grep -m 1 apmu-halt /proc/interrupts"]
)",
                                 kLinuxGuests),
                     {"--max-cycles", "100000000"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  std::string console = run.console();
  EXPECT_GT(std::erase(console, '~'), 10U);
  std::string sent;
  for (unsigned line = 0; sent.size() < console.find("core 0"); ++line)
    sent += fmt::format("line {} of what the UART sends meanwhile\n", line);
  for (unsigned core = 0; core < 4; ++core) {
    sent += fmt::format("core {}: 1000 halts, busy\n", core);
    // The platform counts those in which the core fell asleep before the resume came.
    const json& halts = run.runs["main"]["cores"][core]["regulation"]["halts"];
    EXPECT_GT(halts, 500);
    EXPECT_LE(halts, 1000);
  }
  ASSERT_EQ(console.substr(0, sent.size()), sent);
  // Some commands came while the kernel served the UART, and so had to be put off.
  EXPECT_THAT(console.substr(sent.size()), ContainsRegex("^ *[0-9]+: +[1-9]"));
}

}  // namespace
}  // namespace vp
