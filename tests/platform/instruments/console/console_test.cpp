// --console and console.input, through the real program.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <pty.h>
#include <sys/resource.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <nlohmann/json.hpp>
#include <string>
#include <thread>
#include <vector>

#include "common/file_descriptor.h"
#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

/// A pipe or a terminal, for vp's standard input.
struct Keyboard {
  explicit Keyboard(bool is_terminal) {
    std::array<int, 2> ends{};
    EXPECT_EQ(is_terminal ? openpty(&ends[1], ends.data(), nullptr, nullptr, nullptr) : pipe(ends.data()), 0);
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    input = FileDescriptor(ends[0]);
    keys = FileDescriptor(ends[1]);
  }
  void type(const std::string& text) const {
    EXPECT_EQ(::write(keys.get(), text.data(), text.size()), static_cast<ssize_t>(text.size()));
  }
  bool is_cooked() const {
    termios mode{};
    tcgetattr(input.get(), &mode);
    return (mode.c_lflag & ICANON) != 0 && (mode.c_lflag & ECHO) != 0 && mode.c_cc[VINTR] == '\x03';
  }

  FileDescriptor input;
  FileDescriptor keys;
};

struct ConsoleTest : InScratchFolder {
  static Words command(const std::string& guest, Words more, const std::string& fidelity = "fast") {
    more.insert(more.end(), {"--program", VP_SOURCE_DIR "/tests/platform/instruments/console/guests/" + guest,
                             "--fidelity", fidelity, "--out", "o"});
    return more;
  }
  static Exited piped(const std::string& text, const Words& arguments) {
    Keyboard pipe(false);
    pipe.type(text);
    pipe.keys = FileDescriptor();
    return VpProcess(arguments, pipe.input.get()).wait();
  }
  static Exited scripted(const std::string& guest, const std::string& script, const std::string& fidelity = "fast") {
    return VpProcess(command(guest, {"--set", "console.input=" + script, "--set", "idle_cycles=20000"}, fidelity))
        .wait();
  }
  static std::string console() { return read("o/main/console.txt"); }
  static std::uint64_t cycles() {
    return nlohmann::json::parse(read("o/results.json")).at("runs").at("main").at("cycles");
  }
};

TEST_F(ConsoleTest, ScriptedInputArrivesInItsCycleHoweverLongTheGuestSleeps) {
  ASSERT_EQ(scripted("echo.c", R"(["50000:more than a FIFO holds", "50000:a:b\", "900000:.\"])").code, 0);
  EXPECT_EQ(console(), "starting\nready>MORE THAN A FIFO HOLDS\nA:B.");
  const std::uint64_t early = cycles();
  ASSERT_EQ(scripted("echo.c", R"(["50000:more than a FIFO holds", "50000:a:b\", "900777:.\"])").code, 0);
  EXPECT_EQ(cycles(), early + 777);
}

TEST_F(ConsoleTest, ScriptedInputGivesTheCyclesOfTheRtl) {
  for (const char* guest : {"echo.c", "sum.c"}) {
    const std::string script = "['20001:12345678901234567', '30000:5', '40000:\x04']";
    ASSERT_EQ(scripted(guest, script).code, 0);
    const std::pair twin(console(), cycles());
    ASSERT_EQ(scripted(guest, script, "rtl").code, 0);
    EXPECT_EQ(std::pair(console(), cycles()), twin);
  }
  EXPECT_EQ(console(), "ready>sum 12345678901234572\n");
}

TEST_F(ConsoleTest, AGuestThatWaitsBeyondTheEndOfItsInputHasHung) {
  EXPECT_THAT(scripted("echo.c", "50000:a").err, HasSubstr("all harts are asleep"));
  EXPECT_THAT(scripted("sum.c", "50000:1").err, HasSubstr("the console's input has ended"));
  const Exited deaf = piped("a", command("echo.c", {"--console", "--set", "core0.flags=-DDEAF_TO_THE_END"}));
  EXPECT_EQ(deaf.code, 3);
  EXPECT_THAT(deaf.out, HasSubstr("ready>A^D\n"));
}

TEST_F(ConsoleTest, ABadScriptIsRefused) {
  for (const auto& [script, cause] : {std::pair{"ls", "has no cycle for 'ls'"},
                                      {"soon:ls", "a cycle of console.input cannot be"},
                                      {"['9:a', '8:b']", "has cycle 8 after cycle 9"}}) {
    const Exited exited = scripted("echo.c", script);
    EXPECT_EQ(exited.code, 2);
    EXPECT_THAT(exited.err, HasSubstr(cause));
  }
}

TEST_F(ConsoleTest, PipedInputWaitsForTheGuestAndEndsWithControlD) {
  std::string numbers;
  for (unsigned number = 1; number <= 1500; ++number) numbers += std::to_string(number) + '\n';
  EXPECT_EQ(piped(numbers, command("echo.c", {"--console"})).code, 0);
  EXPECT_EQ(console(), "starting\nready>" + numbers + "^D");
  EXPECT_THAT(piped(numbers, command("sum.c", {"--console"})).out, HasSubstr("sum 1125750\n"));
}

TEST_F(ConsoleTest, ItsRunsAreNeverReused) {
  EXPECT_THAT(piped("a", command("echo.c", {"--console"})).out, HasSubstr("ready>A^D"));
  EXPECT_THAT(piped("b", command("echo.c", {"--console"})).out, HasSubstr("ready>B^D"));
  EXPECT_EQ(piped("c", command("echo.c", {})).code, 3);
}

TEST_F(ConsoleTest, ItServesOneRun) {
  const Exited exited = piped("", {"--scenario", "memreg_25pct", "--fidelity", "fast", "--console"});
  EXPECT_EQ(exited.code, 2);
  EXPECT_THAT(exited.err, AllOf(HasSubstr("--console serves one run"), HasSubstr("--run NAME")));
}

TEST_F(ConsoleTest, AWaitingGuestDoesNotOutrunTheHostsClock) {
  for (const char* guest : {"echo.c", "sum.c"}) {
    const Words arguments = command(guest, {"--console", "--set", "idle_cycles=20000", "--set", "soc.clock_mhz=1"});
    const auto start = std::chrono::steady_clock::now();
    Keyboard pipe(false);
    VpProcess vp(arguments, pipe.input.get());
    ASSERT_TRUE(vp.await_output("ready>"));
    std::this_thread::sleep_for(std::chrono::seconds(2));
    pipe.keys = FileDescriptor();
    const Exited exited = vp.wait();
    const std::chrono::duration<double, std::micro> passed = std::chrono::steady_clock::now() - start;
    EXPECT_EQ(exited.code, 0) << exited.err;
    EXPECT_THAT(exited.err, Not(HasSubstr("kHz"))) << "a progress line";
    EXPECT_LT(static_cast<double>(cycles()), passed.count() + 100'000) << guest;
  }
}

TEST_F(ConsoleTest, ATerminalPassesEachKeyAndIsRestoredOnEveryWayOut) {
  for (const int signal : {0, SIGINT, SIGTERM, SIGQUIT}) {
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    const Keyboard terminal(true);
    VpProcess vp(command("echo.c", {"--console"}), terminal.input.get());
    ASSERT_TRUE(vp.await_output("ready>"));
    EXPECT_FALSE(terminal.is_cooked());
    terminal.type("a\x03\x1A\x13");
    ASSERT_TRUE(vp.await_output("A^C^Z^S"));
    if (signal == 0 || signal == SIGINT) {
      terminal.type(signal == 0 ? "." : "\x1D");
    } else {
      vp.signal_parent(signal);
    }
    const Exited exited = vp.wait();
    EXPECT_EQ(exited.signal, signal);
    EXPECT_THAT(exited.err, HasSubstr("Ctrl-] leaves"));
    EXPECT_TRUE(terminal.is_cooked()) << "after signal " << signal;
  }
}

}  // namespace
}  // namespace vp
