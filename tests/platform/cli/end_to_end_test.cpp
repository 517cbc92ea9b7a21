// The real program, as a user or a script meets it.

#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/common/scratch_folder.h"
#include "tests/support/has_rtl.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;
using testing::StartsWith;

constexpr const char* kDefaultFidelity = test::kHasRtl ? "rtl" : "fast";

constexpr const char* kHello = R"(#include <stdio.h>
int main(void) {
  printf("hello\r\n\377");
  return 0;
})";

constexpr const char* kEndless = R"(#include <stdio.h>
int main(void) {
  printf("running\n");
  for (volatile unsigned i = 0;; ++i) {}
})";

constexpr const char* kSmallScenario = R"(format = 1
stressor = { llc_bytes = 4096, mm_bytes = 4096 }
core0.program = "hello.c"
[runs.alone]
[runs.shared]
core1.program = "LLC_r"
[runs.regulated]
pe.firmware = "token_bucket"
[[expect]]
value = "shared.measured_cycles / alone.measured_cycles"
min = 0.5
)";

class Vp : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    write("hello.c", kHello);
    write("endless.c", kEndless);
    write("small.toml", kSmallScenario);
  }

  static Exited vp(std::vector<std::string> arguments) { return VpProcess(std::move(arguments)).wait(); }
  static json results(const fs::path& folder) { return json::parse(read(folder / "results.json")); }

  static std::vector<std::string> endless_scenario() {
    return {"--scenario", "small.toml", "--set", "core0.program=endless.c", "--jobs", "2", "--out", "dir"};
  }
};

MATCHER_P(ExitedWith, code, "") { return arg.code == code; }

TEST_F(Vp, DescribesItself) {
  const Exited help = vp({"--help"});
  EXPECT_THAT(help, ExitedWith(0));
  EXPECT_THAT(help.out, AllOf(HasSubstr("--scenario"), HasSubstr("--max-cycles"), HasSubstr("list")));
  EXPECT_EQ(help.err, "");
  EXPECT_EQ(vp({}).out, help.out);
  EXPECT_THAT(vp({"--version"}).out, MatchesRegex("vp [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  EXPECT_THAT(vp({"list"}).out, AllOf(HasSubstr("memreg_25pct"), HasSubstr("mm_rw"), HasSubstr("token_bucket")));
}

TEST_F(Vp, BadInputExitsWithTwoAndWritesNothing) {
  write("key.toml", "format = 1\r\n[llc]\r\nset = 4\r\n");
  write("path.toml", "format = 1\ncore0.program = 'hello.c'\n[[expect]]\nvalue = 'main.cylces'\nmax = 1");
  write("broken.c", "int main(void) { return undeclared; }");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"--scenaro", "x"}, "did you mean '--scenario'?"},
      {{"--scenario", "memreg_25"}, "did you mean 'memreg_25pct'?"},
      {{"--scenario", "small"}, "did you mean 'small.toml'?"},
      {{"--scenario", "key.toml"}, "key.toml:3:1: error: unknown key 'llc.set'"},
      {{"--scenario", "path.toml"}, "did you mean 'cycles'?"},
      {{"--scenario", "small.toml", "--run", "alon"}, "did you mean 'alone'?"},
      {{"--scenario", "small.toml", "--set", "core1.share=0"}, "above 0"},
      {{"--scenario", "small.toml", "--harts", "2"}, "only with --program"},
      {{"--scenario", "small.toml", "--program", "hello.c"}, "exclude each other"},
      {{"--program", "gone.elf"}, "'gone.elf' does not exist"},
      {{"--program", "broken.c"}, "undeclared"},
      {{"--program", "hello.c", "--harts", "5"}, "the SoC has 4 cores"},
      {{"--program", "hello.c", "--jobs", "0"}, "--jobs cannot be 0"},
      {{"--program", "hello.c", "--max-cycles", "-1"}, "--max-cycles cannot be -1"},
      {{"--program", "hello.c", "--fidelity", "quick"}, "one of rtl, fast, both"},
      {{"--program", "hello.c", "--out", "--quiet"}, "--out needs a value"},
      {{"--program", "hello.c", "--out", "hello.c"}, "cannot write results to 'hello.c'"},
      {{"--program"}, "--program"},
      {{"--quiet"}, "nothing to run"},
      {{"lits"}, "the commands are: list"},
  };
  for (const auto& [arguments, words] : cases) {
    const Exited exited = vp(arguments);
    EXPECT_THAT(exited, ExitedWith(2));
    EXPECT_THAT(exited.err, AllOf(HasSubstr(words), HasSubstr("hint: ")));
    EXPECT_EQ(exited.out, "");
  }
  EXPECT_FALSE(fs::exists("out"));
}

TEST_F(Vp, AProgramsBytesPassUnchanged) {
  const Exited exited = vp({"--program", "hello.c", "--fidelity", kDefaultFidelity, "--quiet"});
  ASSERT_THAT(exited, ExitedWith(0));
  EXPECT_THAT(exited.out, StartsWith("hello\r\n\xFF\nmain: finished after "));
  EXPECT_EQ(exited.err, "");
  EXPECT_EQ(read("out/hello/main/console.txt"), "hello\r\n\xFF");
}

TEST_F(Vp, ResultsKeepTheContract) {
  const Exited exited = vp({"--program", "hello.c", "--harts", "2", "--set", "dram.read_cycles=9"});
  ASSERT_THAT(exited, ExitedWith(0));
  EXPECT_THAT(exited.err, ContainsRegex("main: finished at cycle [0-9,]+ .* kHz"));

  const json all = results("out/hello");
  EXPECT_EQ(all.at("format"), 1);
  EXPECT_EQ("vp " + all.at("version").get<std::string>() + "\n", vp({"--version"}).out);
  EXPECT_EQ(all.at("scenario"), "hello");
  EXPECT_EQ(all.at("fidelity"), kDefaultFidelity);
  EXPECT_EQ(all.at("config").at("dram.read_cycles"), 9);
  ASSERT_EQ(all.at("runs").size(), 1);
  const json& run = all.at("runs").at("main");
  EXPECT_EQ(run.at("status"), "finished");
  EXPECT_EQ(run.at("exit_code"), 0);
  EXPECT_GT(run.at("cycles"), 0);
  EXPECT_EQ(run.at("measured_cycles"), run.at("cycles"));
  EXPECT_EQ(run.at("slowdown"), 1.0);
  EXPECT_GT(run.at("host_seconds"), 0);
  EXPECT_EQ(run.at("functions"), json::object());
  const json& cores = run.at("cores");
  ASSERT_EQ(cores.size(), 4);
  for (const char* field : {"instructions", "halted_cycles", "llc_reads", "llc_writes", "mem_reads", "mem_writes"}) {
    for (const json& core : cores) EXPECT_TRUE(core.at(field).is_number_unsigned()) << field;
  }
  EXPECT_GT(cores[1].at("llc_reads"), 0);
  EXPECT_EQ(cores[2].at("llc_reads"), 0);
}

TEST_F(Vp, SetReachesTheHardware) {
  ASSERT_THAT(vp({"--program", "hello.c", "--out", "quick"}), ExitedWith(0));
  ASSERT_THAT(vp({"--program", "hello.c", "--out", "slow", "--set", "dram.read_cycles=200"}), ExitedWith(0));
  EXPECT_GT(results("slow")["runs"]["main"]["cycles"], results("quick")["runs"]["main"]["cycles"]);
}

TEST_F(Vp, AFailedGuestExitsWithOneAndShowsItsCode) {
  write("fail.c", "int main(void) { return 42; }");
  const Exited exited = vp({"--program", "fail.c"});
  EXPECT_THAT(exited, ExitedWith(1));
  EXPECT_THAT(exited.out, HasSubstr("failed (code 42)"));
  EXPECT_EQ(results("out/fail")["runs"]["main"]["status"], "failed");
  EXPECT_EQ(results("out/fail")["runs"]["main"]["exit_code"], 42);
}

TEST_F(Vp, AFailedExpectationExitsWithOneAndTheLimitWithThree) {
  write("s.toml", "format = 1\ncore0.program = 'hello.c'\n[[expect]]\nvalue = 'main.cycles'\nmax = 1");
  const Exited unmet = vp({"--scenario", "s.toml"});
  EXPECT_THAT(unmet, ExitedWith(1));
  EXPECT_THAT(unmet.out, ContainsRegex("main.cycles .* at most 1 +FAILED"));
  EXPECT_EQ(results("out/s")["expectations"][0]["outcome"], "failed");

  const Exited limited = vp({"--scenario", "s.toml", "--max-cycles", "300", "--quiet"});
  EXPECT_THAT(limited, ExitedWith(3));
  EXPECT_THAT(limited.err, AllOf(HasSubstr("limit"), HasSubstr("300")));
  EXPECT_EQ(results("out/s")["runs"]["main"]["status"], "limit");
  EXPECT_EQ(results("out/s")["runs"]["main"]["cycles"], 300);
}

TEST_F(Vp, ResultsDoNotDependOnJobs) {
  const Exited serial = vp({"--scenario", "small.toml", "--jobs", "1", "--out", "serial"});
  ASSERT_THAT(serial, ExitedWith(0));
  EXPECT_THAT(serial.out, AllOf(HasSubstr("[alone] hello\r\n"), HasSubstr("[shared] hello\r\n")));
  ASSERT_THAT(vp({"--scenario", "small.toml", "--jobs", "3", "--out", "parallel"}), ExitedWith(0));

  const auto without_host_time = [](const fs::path& folder) {
    json all = results(folder);
    for (json& run : all["runs"]) run.erase("host_seconds");
    auto files = contents(folder);
    std::erase_if(files,
                  [](const auto& file) { return file.first.find("/.vp-") != std::string::npos; });  // They hold it too.
    files["results.json"] = all.dump();
    return files;
  };
  EXPECT_EQ(without_host_time("serial"), without_host_time("parallel"));
}

TEST_F(Vp, OneRunBringsItsBaselineAndSkipsWhatNeedsOthers) {
  const Exited exited = vp({"--scenario", "small.toml", "--run", "regulated"});
  ASSERT_THAT(exited, ExitedWith(0));
  EXPECT_THAT(exited.err, HasSubstr("skipped 1 expectation: run 'shared' was not selected"));
  const json runs = results("out/small")["runs"];
  EXPECT_EQ(runs.size(), 2);
  EXPECT_EQ(runs.at("alone").at("slowdown"), 1);
  EXPECT_EQ(runs.at("regulated").at("slowdown"), runs.at("regulated").at("measured_cycles").get<double>() /
                                                     runs.at("alone").at("measured_cycles").get<double>());
}

TEST_F(Vp, AStaleRegulatorLogGoesAndTheUsersFilesStay) {
  ASSERT_THAT(vp({"--scenario", "small.toml", "--run", "regulated"}), ExitedWith(0));
  ASSERT_TRUE(fs::exists("out/small/regulated/regulator.csv"));
  write("out/small/regulated/notes.txt", "mine");
  ASSERT_THAT(vp({"--scenario", "small.toml", "--run", "regulated", "--pe", "none"}), ExitedWith(0));
  EXPECT_FALSE(fs::exists("out/small/regulated/regulator.csv"));
  EXPECT_EQ(read("out/small/regulated/notes.txt"), "mine");
}

TEST_F(Vp, AScenarioFromNotepadRunsFromAnyFolder) {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string("format = 1\r\ncore0.program = '../hello.c'\r\n")) utf16 += {letter, '\0'};
  write("my folder/win.toml", utf16);
  const Exited exited = vp({"--scenario", "my folder/win.toml"});
  EXPECT_THAT(exited, ExitedWith(0));
  EXPECT_THAT(read("out/win/main/console.txt"), StartsWith("hello"));
}

TEST_F(Vp, TheManualsExampleRuns) {
  const std::string manual = read(VP_SOURCE_DIR "/docs/scenarios.md");
  const std::size_t start = manual.find("format = 1");
  write("pair.toml", manual.substr(start, manual.find("```", start) - start));
  const Exited exited = vp({"--scenario", "pair.toml"});
  EXPECT_THAT(exited, ExitedWith(0));
  EXPECT_THAT(exited.out, HasSubstr("passed"));
}

TEST_F(Vp, AStopSignalEndsAllRunsAndKeepsEarlierResults) {
  ASSERT_THAT(vp({"--scenario", "small.toml", "--run", "alone", "--out", "dir"}), ExitedWith(0));
  const auto before = contents("dir");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    VpProcess process(endless_scenario());
    ASSERT_TRUE(process.await_output("running"));
    if (signal == SIGINT) {
      process.signal_group(signal);
    } else {
      process.signal_parent(signal);
    }
    const Exited exited = process.wait();
    EXPECT_EQ(exited.signal, signal);
    EXPECT_THAT(exited.err, AllOf(HasSubstr("interrupted"), Not(HasSubstr("broke off"))));
    EXPECT_EQ(contents("dir"), before);
  }
}

TEST_F(Vp, ChildrenDieWithAKilledParentAndTheNextRunTidiesUp) {
  VpProcess process(endless_scenario());
  ASSERT_TRUE(process.await_output("running"));
  process.signal_parent(SIGKILL);
  EXPECT_EQ(process.wait().signal, SIGKILL);

  ASSERT_THAT(vp({"--program", "hello.c", "--out", "dir"}), ExitedWith(0));
  for (const auto& [name, content] : contents("dir")) EXPECT_THAT(name, Not(HasSubstr("staging")));
}

TEST_F(Vp, ASecondInvocationSharesTheFolder) {
  VpProcess first({"--program", "endless.c", "--out", "dir"});
  ASSERT_TRUE(first.await_output("running"));
  ASSERT_THAT(vp({"--program", "hello.c", "--out", "dir"}), ExitedWith(0));
  first.signal_group(SIGINT);
  EXPECT_EQ(first.wait().signal, SIGINT);
  EXPECT_EQ(results("dir")["scenario"], "hello");
  EXPECT_THAT(read("dir/main/console.txt"), StartsWith("hello"));
}

}  // namespace
}  // namespace vp
