// The debugging tools together, as a user meets them.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <regex>

#include "common/text.h"
#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp::debugging {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kSpinner = R"(#include <stdio.h>
__attribute__((noipa)) void spin(void) { for (;;) {} }
int main(void) { puts("running"); spin(); })";

class Debugging : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    std::filesystem::create_symlink(VP_PROGRAM, "vp");
    write("spinner.c", kSpinner);
  }

  /// Returns both of its streams.
  static std::string shell(const std::string& script) {
    write("script.sh", script);
    // NOLINTNEXTLINE(cert-env33-c): the manual's commands are for a shell.
    EXPECT_NE(std::system("timeout 120 bash script.sh > shell.txt 2>&1"), -1);
    return read("shell.txt");
  }

  /// Runs `command`, and each GDB that it invites, in turn with these arguments.
  static std::string with_gdb(const std::string& command, const std::vector<std::string>& sessions) {
    std::string script = fmt::format(R"sh(: > vp.txt; {} >> vp.txt 2>&1 &
        until [[ $(grep -c gdb-multiarch vp.txt) == {} ]]; do kill -0 $! || break; sleep 0.05; done)sh",
                                     command, sessions.size());
    for (std::size_t index = 0; index < sessions.size(); ++index) {
      write(fmt::format("{}.gdb", index), sessions[index]);
      script +=
          fmt::format("\neval \"$(grep gdb-multiarch vp.txt | sed -n {}p) -nx -batch -x {}.gdb\" &", index + 1, index);
    }
    return shell(script + "\nwait; cat vp.txt");
  }

  static void expect_same_with_all_tools(const std::string& fidelity) {
    write("small.toml", R"(format = 1
        disparity = { width = 8, height = 8, levels = 2 }
        stressor.mm_bytes = 32768
        regulator.period = 1000
        core0 = { program = "disparity", share = 25 }
        core1 = { program = "mm_rw", share = 5, accesses = 1000000 }
        pe.firmware = "token_bucket"
        sample = { cycles = 3000 }
        [runs.main])");
    const std::string command = "./vp --scenario small.toml --fidelity " + fidelity;
    const std::string plain = shell(command + " --out off");
    const std::string watched =
        with_gdb(command + " --out on --trace --timeline --gdb 0 --gdb-pe 0 --wave 2000:3000",
                 {"tbreak vp_mark_region\ncontinue\nstepi 5\nx/4x $sp\nawatch vp_measure\ncontinue\ndelete\ncontinue",
                  "break poll_cores\nignore 1 3\ncontinue\nstepi 5\nmonitor counters\ndelete\ncontinue"});
    EXPECT_THAT(watched, AllOf(HasSubstr("atchpoint 2: vp_measure"), ContainsRegex("Breakpoint 1, .*poll_cores")));

    const auto figures = [](const std::string& folder) {
      nlohmann::json run = nlohmann::json::parse(read(folder + "/results.json"))["runs"]["main"];
      run.erase("host_seconds");
      return run;
    };
    ASSERT_EQ(figures("off")["status"], "finished") << plain;
    EXPECT_GT(figures("off")["cores"][1]["regulation"]["halts"], 0);
    EXPECT_EQ(nlohmann::json::diff(figures("off"), figures("on")), nlohmann::json::array()) << watched;
    for (const std::string file : {"/main/regulator.csv", "/main/counters.csv", "/main/console.txt"})
      EXPECT_EQ(read("off" + file), read("on" + file)) << file;
    for (const std::string file : {"hart0.trace", "pe.trace", "timeline.json", "wave.fst"})
      EXPECT_NE(read("on/main/" + file), "");
  }
};

TEST_F(Debugging, AllToolsTogetherChangeNoCycle) { expect_same_with_all_tools("fast"); }

TEST_F(Debugging, AllToolsTogetherChangeNoCycleOfTheRtl) { expect_same_with_all_tools("rtl"); }

TEST_F(Debugging, CtrlCShowsEachRunningRunAndLeavesNoFile) {
  write("two.toml", "format = 1\ncore0.program = 'spinner.c'\n[runs.a]\n[runs.b]\npe.firmware = 'token_bucket'");
  VpProcess process({"--scenario", "two.toml", "--jobs", "2", "--trace", "--timeline", "--out", "dir"});
  ASSERT_TRUE(process.await_output("[a] running") && process.await_output("[b] running"));
  process.signal_group(SIGINT);
  const Exited exited = process.wait();
  EXPECT_EQ(exited.signal, SIGINT);
  for (const std::string run : {"a", "b"}) {
    EXPECT_THAT(exited.err, ContainsRegex("run '" + run + "': interrupted at cycle [0-9]+\n  hart 0: running, pc"));
  }
  EXPECT_THAT(exited.err, ContainsRegex("PE: running, pc [^\n]*\\.[ch]:[0-9]+.\n"));
  EXPECT_THAT(contents("dir"), testing::IsEmpty());
}

TEST_F(Debugging, ALongRunShowsItsCoresAndWarnsAtOnce) {
  write("dead.c", "#include <vp/pe.h>\nint main(void) { vp_counter_setup(4, vp_sel_port(5), 0); }");
  const std::string shown = shell(R"(: > err; ./vp --program spinner.c --pe dead.c --fidelity fast 2>> err &
      until grep -q kHz err; do kill -0 $! || break; sleep 0.1; done; cat err; kill $!; wait)");
  EXPECT_THAT(shown, AllOf(HasSubstr("[spin(), off, off, off]"), HasSubstr("counter 4 can never count")));
  EXPECT_THAT(read("err"), ContainsRegex("hart 0: running, pc 0x[0-9a-f]+ .spin, spinner.c:2."));
}

TEST_F(Debugging, AReusedRunNamesNoLineThatHasMoved) {
  const std::string command = "./vp --program spinner.c --fidelity fast --max-cycles 9000";
  EXPECT_THAT(shell(command), HasSubstr("spinner.c:2"));
  EXPECT_THAT(shell(command), HasSubstr("reused"));
  write("spinner.c", std::string("\n") + kSpinner);
  EXPECT_THAT(shell(command), AllOf(HasSubstr("spinner.c:3"), Not(HasSubstr("spinner.c:2"))));
}

/// A command of a `console` block. In what it must print, "..." stands for anything.
struct ShownCommand {
  std::string command;
  std::string gdb_commands{};
  std::vector<std::string> pieces{};
};

std::vector<ShownCommand> commands_of(const std::string& page) {
  std::vector<ShownCommand> shown;
  bool inside = false;
  for (std::string_view line : split(page, '\n')) {
    if (line.starts_with("```")) {
      inside = line == "```console";
    } else if (inside && line.starts_with("$ ")) {
      shown.push_back({std::string(line.substr(2))});
    } else if (inside && line.starts_with("(gdb) ")) {
      shown.back().gdb_commands += fmt::format("{}\n", line.substr(line.find(' ') + 1));
    } else if (inside) {
      for (std::size_t gap = 0; gap != std::string_view::npos; line.remove_prefix(std::min(gap + 3, line.size()))) {
        gap = line.find("...");
        shown.back().pieces.emplace_back(trim(line.substr(0, gap)));
      }
    }
  }
  return shown;
}

class Guide : public Debugging {
 protected:
  /// Saves the files that the page asks for, and runs its commands. Returns what the last one printed.
  static std::string follow(const std::string& page, std::size_t least_commands) {
    const std::regex file(R"(as\s`(\S+)`:\s+```\w+\n([^`]*)```)");
    for (std::sregex_iterator match(page.begin(), page.end(), file), end; match != end; ++match) {
      write(match->str(1), match->str(2));
    }
    const std::vector<ShownCommand> shown = commands_of(page);
    EXPECT_GE(shown.size(), least_commands);
    std::string output;
    for (const auto& [command, gdb_commands, pieces] : shown) {
      output = gdb_commands.empty() ? shell(command) : with_gdb(command, {gdb_commands});
      std::size_t position = 0;
      for (const std::string& piece : pieces) {
        position = output.find(piece, position);
        if (position == std::string::npos) {
          ADD_FAILURE() << command << "\ndoes not print\n" << piece << "\nbut\n" << output;
          return output;
        }
        position += piece.size();
      }
    }
    return output;
  }
};

TEST_F(Guide, TheWalkthroughPrintsWhatItShows) {
  std::filesystem::create_directory("firmware");
  std::filesystem::copy(VP_SOURCE_DIR "/firmware/examples", "firmware/examples");
  const std::string guide = read(VP_SOURCE_DIR "/docs/guide-firmware.md");
  EXPECT_THAT(follow(guide.substr(guide.find("## Find a bug")), 6), Not(HasSubstr("never resumed"))) << "after the fix";
}

TEST_F(Guide, TheRealTimeGuidePrintsWhatItShows) { follow(read(VP_SOURCE_DIR "/docs/guide-realtime.md"), 7); }

TEST_F(Guide, TheArchitectsGuidePrintsWhatItShows) { follow(read(VP_SOURCE_DIR "/docs/guide-architect.md"), 2); }

}  // namespace
}  // namespace vp::debugging
