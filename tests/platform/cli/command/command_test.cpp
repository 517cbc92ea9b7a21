// The command around a scripted simulator, for the outcomes that the real one cannot be made to give at will.

#include <gmock/gmock.h>

#include <csignal>
#include <sstream>

#include "platform/cli/command.h"
#include "tests/common/scratch_folder.h"

namespace vp {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class RunCommand : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    write("s.toml", R"(format = 1
core0.program = "disparity"
[runs.light]
[runs.heavy]
core1.program = "mm_r"
[[expect]]
value = "light.cycles"
max = 100
)");
    results["light"].cycles = results["heavy"].cycles = 100;
  }

  ExitCode vp(const Arguments& arguments) {
    const auto prepare = [](const std::vector<RunConfig>& configs) {
      return std::vector<PreparedRun>(configs.size(), {nullptr, {"the same for each run"}});
    };
    const auto simulate = [this](const PreparedRun&, const std::filesystem::path& folder, const RunListener& listener) {
      const std::string name = folder.filename().string();
      write(folder / "console.txt", name);
      listener.console("from ");
      listener.console(name);
      if (name == crashing) kill(getpid(), SIGKILL);
      return results.at(name);
    };
    out.str("");
    err.str("");
    return dispatch(arguments, {{prepare, simulate}, out, err});
  }

  ExitCode run_scenario() { return vp({"--scenario", "s.toml", "--jobs", "1", "--no-cache"}); }

  std::map<std::string, RunResult> results;
  std::string crashing;
  std::ostringstream out;
  std::ostringstream err;
};

TEST_F(RunCommand, StartsTheBusiestRunFirstButReportsInTheFilesOrder) {
  EXPECT_EQ(run_scenario(), ExitCode::kOk);
  EXPECT_THAT(out.str(), ContainsRegex("^\\[heavy\\] from heavy\n\\[light\\] from light\n.*\nlight .*\nheavy "));
  EXPECT_EQ(read("out/s/heavy/console.txt"), "heavy");
}

TEST_F(RunCommand, QuietLeavesOnlyNoticesAndEachOnce) {
  EXPECT_EQ(vp({"--scenario", "s.toml", "--quiet"}), ExitCode::kOk);
  EXPECT_EQ(err.str(), "vp: notice: the same for each run\n");
}

TEST_F(RunCommand, NoAnswerOutranksNo) {
  results["light"].cycles = 101;
  EXPECT_EQ(run_scenario(), ExitCode::kAnswerIsNo);
  EXPECT_THAT(err.str(), HasSubstr("light.cycles is 101"));
  for (const RunStatus status : {RunStatus::kHung, RunStatus::kLimit}) {
    results["heavy"].status = status;
    results["heavy"].diagnosis = {"what happened", "hart 0 at 0x80000000"};
    EXPECT_EQ(run_scenario(), ExitCode::kNoAnswer);
    EXPECT_THAT(err.str(), HasSubstr("vp: run 'heavy': what happened\n  hart 0 at 0x80000000\n"));
  }
}

TEST_F(RunCommand, AFailedGuestIsNoEvenIfTheExpectationsHold) {
  results["heavy"].status = RunStatus::kFailed;
  results["heavy"].exit_code = 42;
  EXPECT_EQ(run_scenario(), ExitCode::kAnswerIsNo);
  EXPECT_THAT(out.str(), HasSubstr("failed (code 42)"));
}

TEST_F(RunCommand, ACrashedRunPublishesNothingAndSparesTheOthers) {
  crashing = "heavy";
  EXPECT_EQ(run_scenario(), ExitCode::kNoAnswer);
  EXPECT_THAT(err.str(), HasSubstr("run 'heavy' gave no result: its process died of signal 9"));
  EXPECT_THAT(read("out/s/results.json"), HasSubstr(R"("heavy": "its process died)"));
  EXPECT_FALSE(std::filesystem::exists("out/s/heavy"));
  EXPECT_EQ(read("out/s/light/console.txt"), "light");
}

TEST_F(RunCommand, AnUnwritableFolderIsReportedBeforeSimulating) {
  EXPECT_EQ(vp({"--scenario", "s.toml", "--out", "s.toml/out"}), ExitCode::kBadInput);
  EXPECT_THAT(err.str(), HasSubstr("cannot write results to 's.toml/out'"));
  EXPECT_THAT(out.str(), Not(HasSubstr("from")));
}

TEST_F(RunCommand, LostOutputIsNotSuccess) {
  out.setstate(std::ios::badbit);
  EXPECT_EQ(vp({"list"}), ExitCode::kNoAnswer);
  EXPECT_THAT(err.str(), HasSubstr("standard output"));
}

}  // namespace
}  // namespace vp
