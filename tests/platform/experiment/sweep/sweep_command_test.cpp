#include <csignal>

#include "platform/experiment/sweep/sweep_runner.h"
#include "platform/report/html/html.h"
#include "tests/platform/experiment/sweep/scripted_sweep.h"

namespace vp {
namespace {

using testing::HasSubstr;

class Sweeps : public ScriptedSweep {
 protected:
  const std::string crossed = kBase + std::string(R"(
[[axis]]
key = "dram.read_cycles"
values = { from = 10, to = 20, step = 10 }
[[axis]]
name = "load"
[axis.cases]
one = { core1.program = "mm_r" }
two = { core1.program = "mm_r", core2 = { program = "mm_r", ways = [1] } }
)");

  /// For the one run that has two other cores and the faster DRAM.
  void disturb_one(const std::function<void(const RunListener&, RunResult&)>& how) {
    disturb = [how](const RunConfig& config, const RunListener& listener, RunResult& result) {
      if (config.cores[2].program == "mm_r" && config.soc.dram.read_cycles == 10) how(listener, result);
    };
  }
};

TEST_F(Sweeps, APublishedLineIsDrawnOnlyForTheSweepAsWritten) {
  const std::string plotted = crossed + "[[plot]]\nx = 'load'\npublished = { 'In the paper' = 2.4 }\n";
  ASSERT_EQ(sweep(plotted), ExitCode::kOk) << err.str();
  EXPECT_THAT(results().dump(), HasSubstr("In the paper"));
  ASSERT_EQ(sweep(plotted, {"--set", "dram.write_cycles=9"}), ExitCode::kOk) << err.str();
  EXPECT_THAT(results().dump(), testing::Not(HasSubstr("In the paper")));
}

TEST_F(Sweeps, CrossesTheAxesAndSharesEachBaseline) {
  ASSERT_EQ(sweep(crossed), ExitCode::kOk) << err.str();
  EXPECT_EQ(column("dram.read_cycles"), "10 10 20 20");
  EXPECT_EQ(column("load"), "one two one two");
  EXPECT_EQ(column("baseline_cycles"), "1000 1000 2000 2000");
  EXPECT_EQ(column("slowdown"), "2 3 2 3");
  EXPECT_EQ(simulated(), 6U);
  const nlohmann::json run = results().at("runs").at("dram.read_cycles=20,load=two");
  EXPECT_EQ(run.at("slowdown"), 3);
  EXPECT_EQ(run.at("config").at("core2.program"), "mm_r");
}

TEST_F(Sweeps, PointsThatDifferInAKeyWithoutEffectAreOneRun) {
  ASSERT_EQ(sweep(kBase + std::string("[[axis]]\nkey = 'regulator.period'\nvalues = [100, 200]")), ExitCode::kOk);
  EXPECT_EQ(simulated(), 1U);
  EXPECT_EQ(results()["runs"]["regulator.period=200"]["config"]["regulator.period"], 200);
}

TEST_F(Sweeps, AnAxisWithoutEffectGetsANotice) {
  const std::string periods = crossed + "[[axis]]\nkey = 'regulator.period'\nvalues = [100, 200]";
  ASSERT_EQ(sweep(periods, {"--dry-run"}), ExitCode::kOk);
  EXPECT_EQ(err.str(),
            "vp: notice: the axis 'regulator.period' changes nothing, since all its values give the same runs; "
            "no point has pe.firmware\n");
  ASSERT_EQ(sweep(crossed, {"--dry-run", "--set", "pe.firmware=mempol", "--max-slowdown", "2"}), ExitCode::kOk);
  EXPECT_EQ(err.str(), "");
}

TEST_F(Sweeps, CompareNamesAChangedBaseline) {
  ASSERT_EQ(sweep(crossed + "[baseline]\ndram.read_cycles = 5"), ExitCode::kOk);
  std::filesystem::rename("o", "old");
  ASSERT_EQ(sweep(crossed + "[baseline]\ndram.read_cycles = 4"), ExitCode::kOk);
  EXPECT_EQ(vp({"compare", "old", "o"}), ExitCode::kAnswerIsNo);
  EXPECT_THAT(out.str(), HasSubstr("baseline.dram.read_cycles was 5 and is 4"));
}

TEST_F(Sweeps, TheBaselineTakesItsOwnKeysAndStaysAloneUnderSet) {
  ASSERT_EQ(sweep(crossed + "[baseline]\ndram.read_cycles = 5", {"--set", "core3.program=llc_r"}), ExitCode::kOk);
  EXPECT_EQ(column("baseline_cycles"), "500 500 500 500");
  EXPECT_EQ(column("slowdown"), "6 8 12 16");
}

TEST_F(Sweeps, AnAxisNeverShowsAValueThatTheCommandLineReplaced) {
  ASSERT_EQ(sweep(crossed, {"--set", "dram.read_cycles=7"}), ExitCode::kOk);
  EXPECT_EQ(column("dram.read_cycles"), "7 7");
  EXPECT_EQ(column("baseline_cycles"), "700 700");
  ASSERT_EQ(sweep(kBase + std::string("[[axis]]\nkey = 'fidelity'\nvalues = ['rtl', 'fast']"), {"--fidelity", "fast"}),
            ExitCode::kOk);
  EXPECT_EQ(column("fidelity"), "fast");
}

TEST_F(Sweeps, ConfirmsASampleOnBothFidelities) {
  cycles = [](const RunConfig& config) { return config.soc.llc.fidelity == Fidelity::kFast ? 103 : 100; };
  ASSERT_EQ(sweep(crossed, {"--fidelity", "both", "--only", "load=two", "--only", "dram.read_cycles=20"}),
            ExitCode::kOk);
  EXPECT_EQ(column("load"), "two two");
  EXPECT_EQ(column("fidelity"), "rtl fast");
  EXPECT_EQ(column("fast_error_percent"), "- 3");
}

TEST_F(Sweeps, ADryRunListsThePointsAndWritesNothing) {
  ASSERT_EQ(sweep(crossed, {"--dry-run", "--only", "load=one"}), ExitCode::kOk);
  EXPECT_THAT(out.str(),
              testing::StartsWith("to run  dram.read_cycles=10,load=one\nto run  dram.read_cycles=20,load=one\n"));
  EXPECT_EQ(contents(".").size(), 1U);
}

TEST_F(Sweeps, TheCacheAnswersUntilAProgramChanges) {
  ASSERT_EQ(sweep(crossed), ExitCode::kOk);
  const std::string table = read("o/sweep.csv");
  ASSERT_EQ(sweep(crossed, {"--quiet"}), ExitCode::kOk);
  EXPECT_EQ(simulated(), 0U);
  EXPECT_EQ(read("o/sweep.csv"), table);
  EXPECT_EQ(err.str(), "");
  sweep(crossed, {"--no-cache"});
  EXPECT_EQ(simulated(), 6U);
  programs = "edited";
  sweep(crossed);
  EXPECT_EQ(simulated(), 6U);
}

TEST_F(Sweeps, ADamagedEntryIsSimulatedAgain) {
  ASSERT_EQ(sweep(crossed), ExitCode::kOk);
  const std::string table = read("o/sweep.csv");
  auto entries = contents("cache");
  std::erase_if(entries, [](const auto& entry) { return !entry.first.ends_with(".vp-run"); });
  auto entry = entries.begin();
  const std::string first = entry->second;
  std::string flipped = first;
  flipped[flipped.find("measured_cycles") + 17] ^= 1;
  // The last is whole, but another run's.
  for (const std::string& damaged : {flipped, first.substr(0, first.size() / 2), std::string(), first}) {
    write("cache/" + entry++->first, damaged);
  }
  ASSERT_EQ(sweep(crossed), ExitCode::kOk);
  EXPECT_EQ(simulated(), 4U);
  EXPECT_EQ(read("o/sweep.csv"), table);
}

TEST_F(Sweeps, OnlyOldEntriesOfOursArePruned) {
  for (const char* name : {"cache/old.vp-run", "cache/notes.txt"}) {
    write(name, "");
    std::filesystem::last_write_time(name, std::filesystem::file_time_type::clock::now() - std::chrono::days(31));
  }
  ASSERT_EQ(sweep(crossed), ExitCode::kOk);
  EXPECT_FALSE(std::filesystem::exists("cache/old.vp-run"));
  EXPECT_TRUE(std::filesystem::exists("cache/notes.txt"));
}

TEST_F(Sweeps, ACrashFailsAloneAndIsNotCached) {
  disturb_one([](auto&, auto&) { kill(getpid(), SIGKILL); });
  EXPECT_EQ(sweep(crossed), ExitCode::kNoAnswer);
  EXPECT_EQ(column("status"), "finished fault finished finished");
  EXPECT_EQ(column("slowdown"), "2 - 2 3");
  EXPECT_THAT(results()["faults"]["dram.read_cycles=10,load=two"].get<std::string>(), HasSubstr("signal 9"));
  disturb_one([](auto&, auto&) {});
  EXPECT_EQ(sweep(crossed), ExitCode::kOk);
  EXPECT_EQ(simulated(), 1U);
}

TEST_F(Sweeps, ASimulatorThatAnswersNothingIsKilledAfterTheTimeout) {
  disturb_one([](auto&, auto&) {
    while (true) pause();
  });
  EXPECT_EQ(sweep(crossed, {"--timeout", "1"}), ExitCode::kNoAnswer);
  EXPECT_EQ(column("status"), "finished timeout finished finished");
  EXPECT_THAT(err.str(), HasSubstr("run 'dram.read_cycles=10,load=two': it was stopped after the timeout of 1 s"));
}

TEST_F(Sweeps, AFailedGuestIsNoAndKeepsItsLastWordsInTheCache) {
  disturb_one([](const RunListener& listener, RunResult& result) {
    listener.console("starting\nout of memory\n");
    result.status = RunStatus::kFailed;
  });
  for (const std::size_t runs : {6, 0}) {
    EXPECT_EQ(sweep(crossed), ExitCode::kAnswerIsNo);
    EXPECT_EQ(simulated(), runs);
    EXPECT_THAT(err.str(), HasSubstr("its last output: out of memory\n"));
  }
}

TEST_F(Sweeps, AHungBaselineLeavesItsPointsWithoutASlowdown) {
  disturb = [](const RunConfig& config, auto&, RunResult& result) {
    if (config.cores[1].program == kIdleProgram && config.soc.dram.read_cycles == 10) result.status = RunStatus::kHung;
  };
  EXPECT_EQ(sweep(crossed), ExitCode::kNoAnswer);
  EXPECT_EQ(column("slowdown"), "- - 2 3");
  EXPECT_THAT(err.str(), HasSubstr("load=one': in its baseline: hung"));
}

TEST_F(Sweeps, AnExpectationHoldsAtEachPointThatItSelects) {
  const std::string expecting = crossed + "[[expect]]\nvalue = 'slowdown'\nmax = 2\n";
  EXPECT_EQ(sweep(expecting + "where = { load = 'one', dram.read_cycles = [10, 20] }"), ExitCode::kOk) << err.str();
  EXPECT_EQ(sweep(expecting), ExitCode::kAnswerIsNo);
  EXPECT_THAT(err.str(), HasSubstr("slowdown is 3 at dram.read_cycles=20,load=two"));
  EXPECT_EQ(sweep(crossed + "[[expect]]\nvalue = 'overshoot'\nmax = 2"), ExitCode::kAnswerIsNo);
  EXPECT_THAT(err.str(), HasSubstr("overshoot is missing"));
}

TEST_F(Sweeps, LabelsStayText) {
  ASSERT_EQ(sweep(kBase + std::string(R"([[axis]]
name = "<b>"
cases = { "=1+1" = {}, "a,\"b\"" = {}, "</script><img>" = {}, "-1" = {} })")),
            ExitCode::kOk);
  for (const char* cell : {"\n'=1+1,", "\n\"a,\"\"b\"\"\",", "\n-1,"})
    EXPECT_THAT(read("o/sweep.csv"), HasSubstr(cell));
  EXPECT_NE(read("o/report.html").find(html::Html("</script><img>").markup()), std::string::npos);
  EXPECT_EQ(read("o/report.html").find("<img>"), std::string::npos);
  EXPECT_EQ(results()["runs"].size(), 4U);
}

TEST_F(Sweeps, TheReportHasThePlotAndCanBeMadeAgain) {
  ASSERT_EQ(sweep(crossed + "[[plot]]\nx = 'dram.read_cycles'\nseries = 'load'\ny = 'measured_cycles'"), ExitCode::kOk);
  const std::string page = read("o/report.html");
  EXPECT_THAT(page, HasSubstr(R"("positions":[10.0,20.0])"));
  EXPECT_THAT(page, HasSubstr(R"("name":"two","style":"line","values":[3000,6000])"));
  std::filesystem::remove("o/report.html");
  ASSERT_EQ(vp({"report", "o"}), ExitCode::kOk) << err.str();
  EXPECT_EQ(read("o/report.html"), page);
}

TEST_F(Sweeps, StartsFromAScenariosKeys) {
  write("base.toml",
        kBase + std::string("dram.read_cycles = 9\ncore1.program = 'mm_r'\ndisparity.width = 20\n[runs.a]"));
  ASSERT_EQ(sweep("format = 1\nscenario = 'base.toml'\ndram.read_cycles = 8\ndisparity.size = 'sim'"), ExitCode::kOk)
      << err.str();
  EXPECT_EQ(column("measured_cycles"), "1600");
  EXPECT_EQ(results()["config"]["disparity.width"], 72);
}

TEST_F(Sweeps, MistakesAreRefusedBeforeAnythingRuns) {
  const std::string period = "[[axis]]\nkey = 'regulator.period'\n";
  const std::string good = period + "values = [100, 200]\n";
  const std::vector<std::tuple<std::string, Arguments, std::string>> mistakes = {
      {"[[axis]]\nkey = 'regulator.perod'\nvalues = [1]", {}, "did you mean 'regulator.period'"},
      {period + "values = [100, 5]", {}, "s.toml:5:16: error: regulator.period cannot be 5"},
      {period + "values = []", {}, "has no values"},
      {period + "values = [100, 100]", {}, "the value '100' twice"},
      {period + "values = { from = 200, to = 100 }", {}, "must rise"},
      {period + "values = { from = 100, to = 100_100 }", {}, "100,001 runs, and the limit for a sweep is 100,000"},
      {good + "[[axis]]\nkey = 'max_cycles'\nvalues = { from = 0, to = 1e300 }", {}, "limit for a sweep is 100,000"},
      {period, {}, "a key and its values, or cases"},
      {good + "[[axis]]\nname = 'b'\ncases.x.regulator.period = 300", {}, "both set regulator.period"},
      {good + "name = 'slowdown'", {}, "already a column"},
      {"[[axis]]\nkey = 'core1.program'\nvalues = ['mm_r', 'gone.c']", {}, "'gone.c' does not exist"},
      {"llc.ways = 4\n[[axis]]\nkey = 'core0.ways'\nvalues = ['0-3', '4-7']", {}, "in run 'core0.ways=4-7'"},
      {"[[axis]]\nkey = 'params.gain'\nvalues = [1]", {}, "declares 'params.gain'"},
      {good + "[[plot]]\nx = 'period'", {}, "unknown axis 'period'"},
      {good + "[[plot]]\nx = 'regulator.period'\ny = 'slowdwn'", {}, "did you mean 'slowdown'"},
      {"columns = ['host_seconds']", {}, "different tables"},
      {"[runs.solo]", {}, "axes, not runs"},
      {good, {"--only", "regulator.period=300"}, "has no value '300'"},
      {good, {"--set", "runs.a.max_cycles=1"}, "no named runs"},
      {good, {"--max-slowdown", "1.2"}, "without a regulator"},
      {good, {"--max-slowdown", "0.2"}, "1.2 allows 20% more"},
      {"pe.firmware = 'mempol'\n[[axis]]\nkey = 'core1.share'\nvalues = [5]",
       {"--max-slowdown", "2", "--set", "core1.program=mm_r"},
       "the search chooses core1.share"},
      {"pe.firmware = 'mempol'\n[search]\nmax_slowdown = 2\ncores = [0]", {}, "core 0 is the victim"},
      {good, {"--retries", "1"}, "add --executor slurm"},
      {good, {"--executor", "slurm", "--slurm", "arr=1-2"}, "sbatch's --array"},
  };
  for (const auto& [text, options, message] : mistakes) {
    EXPECT_EQ(sweep(kBase + text, options), ExitCode::kBadInput) << text;
    EXPECT_THAT(err.str(), HasSubstr(message));
    EXPECT_EQ(simulated(), 0U);
    EXPECT_FALSE(std::filesystem::exists("o"));
  }
}

TEST(SweepProgress, TellsTheTimeLeftFromThePaceSoFar) {
  std::ostringstream shown;
  Time now;
  sweep::SweepProgress progress({.out = shown, .err = shown, .now = [&now] { return now; }});
  progress.expect(30);
  for (int run = 0; run < 9; ++run) progress.ended(run != 0 ? Task{.result = RunResult()} : Task());
  for (const int second : {20, 21}) {
    now = Time() + std::chrono::seconds(second);
    progress.running(2);
  }
  EXPECT_EQ(shown.str(), "[9/30] 2 running, 1 did not finish, about 40 s left\n");
}

}  // namespace
}  // namespace vp
