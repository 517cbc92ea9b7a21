#include <gmock/gmock.h>

#include <sstream>

#include "platform/cli/console_relay.h"
#include "platform/cli/progress.h"

namespace vp {
namespace {

using namespace std::chrono_literals;

constexpr Progress::Time kStart{};

TEST(ConsoleRelay, PassesTheBytesOfASingleRunAtOnce) {
  ConsoleRelay relay;
  const std::string bytes("a\r\n\0\xFF", 5);
  EXPECT_EQ(relay.pass(bytes), bytes);
  EXPECT_EQ(relay.finish(), "\n");
  EXPECT_EQ(relay.finish(), "");
}

TEST(ConsoleRelay, LabelsWholeLines) {
  ConsoleRelay relay("solo");
  EXPECT_EQ(relay.pass("on"), "");
  EXPECT_EQ(relay.pass("e\n\ntw"), "[solo] one\n[solo] \n");
  EXPECT_EQ(relay.finish(), "[solo] tw\n");
  EXPECT_NE(relay.pass(std::string(100'000, 'x')), "");
}

TEST(Progress, PrintsPlainLinesSparingly) {
  std::ostringstream stream;
  Progress progress(stream, 0, 2, kStart);
  progress.started("solo", kStart);
  for (int second = 1; second <= 20; ++second) {
    progress.advanced("solo", static_cast<Cycle>(second) * 200'000, kStart + second * 1s);
  }
  progress.ended("solo", "finished", 4'000'000, kStart + 20s);
  EXPECT_EQ(stream.str(),
            "[0/2] solo: cycle 400,000, 200 kHz\n"
            "[0/2] solo: cycle 3,400,000, 200 kHz\n"
            "[1/2] solo: finished at cycle 4,000,000 (20.0 s, 200 kHz)\n");
}

TEST(Progress, AdvisesFastOnceAfterHalfAMinute) {
  std::ostringstream stream;
  Progress progress(stream, 0, 1, kStart);
  progress.advise_fast(kStart);
  progress.started("a", kStart);
  const auto advises_at = [&](std::chrono::seconds time) {
    stream.str("");
    progress.advanced("a", 1, kStart + time);
    return stream.str().find("--fidelity fast gives the same figures") != std::string::npos;
  };
  EXPECT_FALSE(advises_at(29s));
  EXPECT_TRUE(advises_at(30s));
  EXPECT_FALSE(advises_at(90s));
}

TEST(Progress, RewritesOneLineOnATerminalAndSparesTheGuests) {
  std::ostringstream stream;
  Progress progress(stream, 80, 1, kStart);
  progress.started("a", kStart);
  progress.advanced("a", 5000, kStart + 1s);
  const std::string line = "[0/1] a: cycle 5,000, 5 kHz";
  EXPECT_EQ(stream.str(), "\r" + line);

  stream.str("");
  progress.make_way(/*leaves_line_open=*/true);
  progress.advanced("a", 6000, kStart + 2s);
  EXPECT_EQ(stream.str(), "\r" + std::string(line.size(), ' ') + "\r");

  stream.str("");
  progress.make_way(/*leaves_line_open=*/false);
  progress.advanced("a", 9000, kStart + 3s);
  EXPECT_EQ(stream.str(), "\r[0/1] a: cycle 9,000, 3 kHz");
}

TEST(Progress, ShowsTheCoresAsFullyAsTheTerminalAllows) {
  const auto line_within = [](std::size_t columns) {
    std::ostringstream stream;
    Progress progress(stream, columns, 1, kStart);
    progress.started("a", kStart);
    progress.set_activity("a", "sort(), halted, wfi, off");
    progress.advanced("a", 1'200'000, kStart + 4s);
    return stream.str();
  };
  EXPECT_EQ(line_within(0), "[0/1] a: cycle 1,200,000 [sort(), halted, wfi, off], 300 kHz\n");
  EXPECT_EQ(line_within(55), "\r[0/1] a 1.20M [sort(), halted, wfi, off], 300 kHz");
  EXPECT_EQ(line_within(40), "\r[0/1] a 1.20M rhwo, 300 kHz");
}

TEST(Progress, NeverFillsTheTerminalsLine) {
  std::ostringstream stream;
  Progress progress(stream, 30, 2, kStart);
  progress.started("contended", kStart);
  progress.started("contended_regulated", kStart);
  progress.advanced("contended", 1'200'000, kStart + 4s);
  EXPECT_EQ(stream.str(), "\r[0/2] contended 1.20M, 300...");
}

}  // namespace
}  // namespace vp
