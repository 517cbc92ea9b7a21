#include <gmock/gmock.h>

#include <sstream>

#include "platform/experiment/scenario/scenario_progress.h"

namespace vp {
namespace {

using namespace std::chrono_literals;

/// A scenario's progress, on a clock that the test sets.
struct Display {
  Display(std::size_t columns, std::size_t runs)
      : progress({.out = guest, .err = stream, .columns = columns, .now = [this] { return now; }}, runs, false) {}

  /// What is printed when the run reports this cycle, so long after the start.
  std::string at(std::chrono::seconds time, const Task& run, Cycle cycle) {
    now = Time() + time;
    progress.advanced(run, cycle);
    return std::exchange(stream, {}).str();
  }

  Time now;
  std::ostringstream guest;
  std::ostringstream stream;
  ScenarioProgress progress;
};

const Task kRun{.folder = "a"};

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
  Display display(0, 2);
  Task solo{.folder = "solo"};
  display.progress.started(solo);
  std::string shown;
  for (int second = 1; second <= 20; ++second) shown += display.at(second * 1s, solo, second * Cycle{200'000});
  solo.result.emplace().cycles = 4'000'000;
  display.progress.ended(solo);
  EXPECT_EQ(shown + display.stream.str(),
            "[0/2] solo: cycle 400,000, 200 kHz\n"
            "[0/2] solo: cycle 3,400,000, 200 kHz\n"
            "[1/2] solo: finished at cycle 4,000,000 (20.0 s, 200 kHz)\n");
}

TEST(Progress, AdvisesFastOnceAfterHalfAMinute) {
  Display display(0, 1);
  display.progress.advise_fast();
  display.progress.started(kRun);
  const auto advises = testing::HasSubstr("--fidelity fast gives the same figures");
  EXPECT_THAT(display.at(29s, kRun, 1), testing::Not(advises));
  EXPECT_THAT(display.at(30s, kRun, 1), advises);
  EXPECT_THAT(display.at(90s, kRun, 1), testing::Not(advises));
}

TEST(Progress, RewritesOneLineOnATerminalAndSparesTheGuests) {
  Display display(80, 1);
  display.progress.started(kRun);
  const std::string line = "[0/1] a: cycle 5,000, 5 kHz";
  EXPECT_EQ(display.at(1s, kRun, 5000), "\r" + line);
  display.progress.console(kRun, "half a line");
  EXPECT_EQ(display.at(2s, kRun, 6000), "\r" + std::string(line.size(), ' ') + "\r");
  display.progress.console(kRun, "\n");
  EXPECT_EQ(display.at(3s, kRun, 9000), "\r[0/1] a: cycle 9,000, 3 kHz");
  EXPECT_EQ(display.guest.str(), "half a line\n");
}

TEST(Progress, ShowsTheCoresAsFullyAsTheTerminalAllows) {
  const auto line_within = [](std::size_t columns) {
    Display display(columns, 1);
    display.progress.started(kRun);
    display.progress.activity(kRun, "sort(), halted, wfi, off");
    return display.at(4s, kRun, 1'200'000);
  };
  EXPECT_EQ(line_within(0), "[0/1] a: cycle 1,200,000 [sort(), halted, wfi, off], 300 kHz\n");
  EXPECT_EQ(line_within(55), "\r[0/1] a 1.20M [sort(), halted, wfi, off], 300 kHz");
  EXPECT_EQ(line_within(40), "\r[0/1] a 1.20M rhwo, 300 kHz");
}

TEST(Progress, NeverFillsTheTerminalsLine) {
  Display display(30, 2);
  const Task contended{.folder = "contended"};
  const Task regulated{.folder = "contended_regulated"};
  display.progress.started(contended);
  display.progress.started(regulated);
  EXPECT_EQ(display.at(4s, contended, 1'200'000), "\r[0/2] contended 1.20M, 300...");
}

}  // namespace
}  // namespace vp
