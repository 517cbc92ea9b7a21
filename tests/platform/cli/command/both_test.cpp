// --fidelity both around a scripted simulator, since the real twins cannot be made to differ.

#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "platform/cli/command.h"
#include "tests/common/scratch_folder.h"

namespace vp {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

struct BothFidelities : InScratchFolder {
  void SetUp() override {
    InScratchFolder::SetUp();
    write("s.toml", "format = 1\ncore0.program = 'disparity'\n[[expect]]\nvalue = 'main.cycles'\nmax = 1000");
    reference.cycles = twin.cycles = 1000;
    reference.host_seconds = 6;
    twin.host_seconds = 0.125;
  }

  ExitCode vp(Arguments arguments = {}) {
    const auto prepare = [](const std::vector<RunConfig>& configs) { return std::vector<PreparedRun>(configs.size()); };
    const auto simulate = [this](const PreparedRun&, const std::filesystem::path& folder, const RunListener&) {
      const bool is_twin = folder.filename() == "main.fast";
      std::ofstream(folder / "console.txt") << (is_twin ? twins_console : "one\ntwo\n");
      return is_twin ? twin : reference;
    };
    arguments.insert(arguments.begin(), {"--scenario", "s.toml", "--fidelity", "both", "--no-cache"});
    return dispatch(arguments, {{prepare, simulate, has_rtl}, out, err});
  }

  RunResult reference;
  RunResult twin;
  std::string twins_console = "one\ntwo\n";
  bool has_rtl = true;
  std::ostringstream out;
  std::ostringstream err;
};

TEST_F(BothFidelities, CompareTheConsoles) {
  twins_console = "one\ntoo\n";
  ASSERT_EQ(vp(), ExitCode::kOk) << err.str();
  EXPECT_THAT(out.str(), ContainsRegex("main +console.txt, from line 2 +- +- +differs\n"));
  EXPECT_EQ(nlohmann::json::parse(read("out/s/results.json"))["comparison"]["main"]["console_differs_from_line"], 2);
  EXPECT_THAT(read("out/s/report.html"), HasSubstr(">console.txt, from line 2</td><td>-</td><td>-</td><td>differs<"));
}

TEST_F(BothFidelities, NameTheFormThatRan) {
  ASSERT_EQ(vp({"--set", "llc.sets=64"}), ExitCode::kOk) << err.str();
  const auto run = nlohmann::json::parse(read("out/s/results.json"))["runs"]["main"];
  EXPECT_EQ(run["fidelity"], "mixed");
  EXPECT_EQ(run["config"]["llc.fidelity"], "fast");
}

TEST_F(BothFidelities, ShowAPublishedFigureOnlyForTheExperimentAsWritten) {
  write("s.toml",
        "format = 1\ncore0.program = 'disparity'\n[[variation]]\nrun = 'main'\n"
        "published_percent = 138.9\npublished_for = 'largest of four'");
  reference.measured_cycles = twin.measured_cycles = 1000;
  const auto shown = [this](const Arguments& arguments) {
    out.str("");
    EXPECT_EQ(vp(arguments), ExitCode::kOk) << err.str();
    return std::vector{out.str(), read("out/s/report.html")};
  };
  EXPECT_THAT(shown({}), testing::Each(HasSubstr("+138.9%, largest of four")));
  for (const Arguments& change : {Arguments{"--set", "dram.read_cycles=9"}, Arguments{"--pe", "mempol"}}) {
    EXPECT_THAT(shown(change), testing::Each(testing::Not(HasSubstr("138.9"))));
    EXPECT_THAT(read("out/s/results.json"), testing::Not(HasSubstr("138.9")));
  }
}

TEST_F(BothFidelities, ReportEachErrorAndTheSpeedUpAndJudgeTheReference) {
  twin.cycles = 1015;
  reference.cores[3].whole_run.mem_writes = 200;
  twin.cores[3].whole_run.mem_writes = 190;
  twin.cores[2].whole_run.halted_cycles = 7;
  ASSERT_EQ(vp(), ExitCode::kOk) << err.str();
  EXPECT_THAT(out.str(), ContainsRegex("main +cycles +1,000 +1,015 +\\+1.50%\n"));
  EXPECT_THAT(out.str(), ContainsRegex("cores.3..mem_writes +200 +190 +-5.00%\n"));
  EXPECT_THAT(out.str(), ContainsRegex("cores.2..halted_cycles +0 +7 +differs\n"));
  EXPECT_THAT(out.str(), ContainsRegex("main +[0-9]+ +3 +differs +equal +6.000 +0.125 +48.0x\n"));

  const auto results = nlohmann::json::parse(read("out/s/results.json"));
  EXPECT_EQ(results.at("fidelity"), "both");
  EXPECT_EQ(results.at("runs").size(), 1);
  EXPECT_EQ(results.at("runs").at("main").at("fidelity"), "rtl");
  const auto& comparison = results.at("comparison").at("main");
  EXPECT_EQ(comparison.at("speed_up"), 48);
  EXPECT_EQ(comparison.at("fast").at("config").at("core3.fidelity"), "fast");
  EXPECT_EQ(comparison.at("figures").at("cycles"),
            nlohmann::json({{"rtl", 1000}, {"fast", 1015}, {"error_percent", 1.5}}));
  EXPECT_TRUE(comparison.at("figures").at("cores[2].halted_cycles").at("error_percent").is_null());

  const std::string manual = read(VP_SOURCE_DIR "/docs/results.md");
  for (const auto& field : comparison.items()) EXPECT_THAT(manual, HasSubstr('`' + field.key() + '`'));
}

TEST_F(BothFidelities, ATinyErrorDoesNotReadAsNone) {
  reference.measured_cycles = 10'000'000;
  twin.measured_cycles = 10'000'001;
  vp();
  EXPECT_THAT(out.str(), ContainsRegex("measured_cycles +10,000,000 +10,000,001 +\\+1e-05%\n"));
}

TEST_F(BothFidelities, ATwinThatHangsIsNoAnswer) {
  twin.status = RunStatus::kHung;
  EXPECT_EQ(vp(), ExitCode::kNoAnswer);
  EXPECT_THAT(out.str(), ContainsRegex("status +finished +hung +differs"));
  EXPECT_THAT(err.str(), HasSubstr("run 'main.fast': hung"));
}

TEST_F(BothFidelities, NeedTwoThingsToCompare) {
  EXPECT_EQ(vp({"--set", "fidelity=fast"}), ExitCode::kBadInput);
  EXPECT_THAT(err.str(), HasSubstr("nothing to compare"));
  has_rtl = false;
  EXPECT_EQ(vp(), ExitCode::kBadInput);
  EXPECT_THAT(err.str(), HasSubstr("this build has no RTL"));
}

}  // namespace
}  // namespace vp
