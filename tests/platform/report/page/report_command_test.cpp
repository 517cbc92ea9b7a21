#include <fmt/format.h>
#include <sys/wait.h>

#include "common/csv.h"
#include "platform/cli/command.h"
#include "platform/report/page/results_folder.h"
#include "tests/platform/report/page/with_results.h"

namespace vp {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ReportCommand : public WithResults {
 protected:
  /// It must be refused, and change nothing.
  static std::string refusal(const std::string& folder) {
    const auto before = contents(".");
    const Exited exited = vp({"report", folder});
    EXPECT_EQ(exited.code, 2) << exited.err;
    EXPECT_TRUE(contents(".") == before);
    return exited.err;
  }
};

TEST_F(ReportCommand, RebuildsTheSamePageFromAMovedFolder) {
  run_study();
  const std::string written = read("o/report.html");
  EXPECT_THAT(written, AllOf(HasSubstr("Chart.js v3"), HasSubstr("Permission is hereby granted")));

  fs::remove("o/report.html");
  EXPECT_THAT(run_study().out, HasSubstr("(reused)"));
  EXPECT_TRUE(read("o/report.html") == written);

  fs::rename("o", "moved");
  for (const char* file : {"moved/report.html", "study.toml", "two_writes.fdl"}) fs::remove(file);
  const Exited rebuilt = vp({"report", "moved"});
  EXPECT_EQ(rebuilt.code, 0);
  EXPECT_EQ(rebuilt.out + rebuilt.err, "moved/report.html\n");
  EXPECT_TRUE(read("moved/report.html") == written);

  fs::remove("moved/solo/series.json");
  EXPECT_THAT(vp({"report", "moved"}).err, HasSubstr("notice: solo/series.json is missing"));
  fs::copy("moved/regulated/series.json", "moved/solo");
  EXPECT_THAT(refusal("moved"), AllOf(HasSubstr("moved/solo/series.json"), HasSubstr("belongs to another run")));
}

TEST_F(ReportCommand, AHungRunHasAReportWithItsDiagnosisAndBoundedOutput) {
  write("noisy.c", R"(#include <stdio.h>
int main(void) {
  for (int line = 0; line < 3000; ++line) printf("line %d\n", line);
  *(volatile int*)8 = 1;
  for (;;) {}
})");
  ASSERT_EQ(vp({"--program", "noisy.c", "--fidelity", "fast", "--out", "o"}).code, 3);
  EXPECT_THAT(read("o/report.html"), AllOf(HasSubstr("Run main hung"), HasSubstr("line 0\n"), HasSubstr("line 2999\n"),
                                           HasSubstr("bytes are left out"), Not(HasSubstr("line 1500\n"))));
}

TEST_F(ReportCommand, ShowsTheRtlBesideItsTwin) {
  write("empty.c", "int main(void) { return 0; }");
  ASSERT_EQ(vp({"--program", "empty.c", "--fidelity", "both", "--out", "o"}).code, 0);
  EXPECT_THAT(read("o/report.html"),
              AllOf(HasSubstr("<h2>Fast against RTL</h2>"), HasSubstr("<figcaption>main.fast</figcaption>")));
}

TEST_F(ReportCommand, EachHartOfAProgramHasItsName) {
  write("empty.c", "int main(void) { return 0; }");
  ASSERT_EQ(vp({"--program", "empty.c", "--harts", "2", "--fidelity", "fast", "--out", "o"}).code, 0);
  EXPECT_THAT(read("o/report.html"), AllOf(HasSubstr("Core 1: empty.c"), Not(HasSubstr("Core 2: empty.c"))));
}

TEST_F(ReportCommand, APublishedFigureIsLeftOutIfTheScenarioWasChanged) {
  nlohmann::json results = nlohmann::json::parse(R"({"format": 1, "runs": {"a": {}},
      "variations": [{"name": "Gain", "run": "a", "over": "a", "percent": 1, "published_percent": 20.7}]})");
  for (const auto& [options, is_changed] : std::map<std::string, bool>{
           {"--fidelity fast", false}, {"--set core0.program=mser", true}, {"--pe=mine.c", true}}) {
    results["command"] = "vp --scenario study " + options;
    write("o/results.json", results.dump());
    ASSERT_EQ(vp({"report", "o"}).code, 0);
    EXPECT_EQ(read("o/report.html").find("+20.7%") == std::string::npos, is_changed) << options;
  }
}

TEST_F(ReportCommand, PointsFromAWrongFolderToTheRightOne) {
  write_bare_folder("decision,token\n");
  EXPECT_THAT(refusal("nowhere"), AllOf(HasSubstr("nowhere"), HasSubstr("No such file")));
  EXPECT_THAT(refusal("o/board/"), AllOf(HasSubstr("has no results.json"), HasSubstr("did you mean 'o'?")));
  EXPECT_THAT(refusal("."), HasSubstr("did you mean 'o'?"));
  EXPECT_THAT(refusal("o/results.json"), AllOf(HasSubstr("not a folder"), HasSubstr("did you mean 'o'?")));
  fs::create_directory("o/report.html");
  EXPECT_THAT(refusal("o"), HasSubstr("cannot write"));
}

TEST_F(ReportCommand, NamesTheDamageAndKeepsTheOldPage) {
  write("o/report.html", "old");
  for (const auto& [text, complaint] :
       std::map<std::string, std::string>{{"", "not valid JSON"},
                                          {"{\"format\": 1,\n\"runs\": {", "line 2"},
                                          {std::string(100'000, '['), "256 levels"},
                                          {"[1]", "no 'format'"},
                                          {R"({"format": 2})", "has format 2"},
                                          {R"({"format": 1})", "'runs' is missing"},
                                          {R"({"format": 1, "runs": {"../a": {}}})", "is not named as a run"},
                                          {R"({"format": 1, "runs": {"a": {"cores": [{"instructions": "9"}]}}})",
                                           "'runs.a.cores[0].instructions' is not a number"}}) {
    write("o/results.json", text);
    EXPECT_THAT(refusal("o"), AllOf(HasSubstr("o/results.json"), HasSubstr(complaint)));
  }
  for (const auto& [rows, complaint] : std::map<std::string, std::string>{{"5,0,-,1\n9,0,", "nothing under 'token'"},
                                                                          {"5,0,-,1\n9,9,-,1", "'core' cannot be"},
                                                                          {"5,0,-,1\n9,0,X,1", "unknown decision"},
                                                                          {"5,0,-,1\n4,0,-,1", "at cycle 5 already"}}) {
    write_bare_folder("cycle,core,decision,token\n" + rows);
    EXPECT_THAT(refusal("o"), AllOf(HasSubstr("regulator.csv:3"), HasSubstr(complaint)));
  }
}

TEST_F(ReportCommand, AWriteThatFailsHalfWayKeepsTheOldPage) {
  write_bare_folder("decision,token\n");
  write("o/report.html", "old");
  const auto before = contents("o");
  EXPECT_NE(std::system("trap '' XFSZ; ulimit -f 100; '" VP_PROGRAM "' report o 2>errors"), 0);
  EXPECT_THAT(read("errors"), HasSubstr("o/report.html: error: cannot write the file"));
  EXPECT_TRUE(contents("o") == before);
}

TEST_F(ReportCommand, AReportThatCannotBeMadeDoesNotCostTheResults) {
  write("o/report.html", "old");
  write("any.c", "");
  const auto prepare = [](const std::vector<RunConfig>& configs) { return std::vector<PreparedRun>(configs.size()); };
  const auto simulate = [](const PreparedRun&, const fs::path& folder, const RunListener&) {
    write(folder / "series.json", "{");
    return RunResult{};
  };
  std::ostringstream printed;
  EXPECT_EQ(dispatch({"--program", "any.c", "--out", "o"}, {{prepare, simulate}, printed, printed}), ExitCode::kOk);
  EXPECT_EQ(read_json("o/results.json")["runs"]["main"]["status"], "finished");
  for (const std::string& text : {printed.str(), read("o/report.html")}) {
    EXPECT_THAT(text, AllOf(HasSubstr("there is no report"), HasSubstr("series.json")));
  }
}

TEST_F(ReportCommand, AnInstallationWithoutChartJsSaysSoAndTheReportCanBeMadeLater) {
  const fs::path data = "prefix/share/apmu-vp";
  fs::create_directories(data / "platform/report");
  for (const char* part : {"firmware", "platform/report/html"}) {
    fs::create_directory_symlink(fs::path(VP_SOURCE_DIR) / part, data / part);
  }
  fs::create_directory("prefix/bin");
  fs::copy_file(VP_PROGRAM, "prefix/bin/vp");
  write("empty.c", "int main(void) { return 0; }");
  const auto names_cause_and_fix = AllOf(HasSubstr("cannot read chart.min.js"), HasSubstr("hint: install vp again"));

  EXPECT_EQ(std::system("prefix/bin/vp --program empty.c --fidelity fast --out o >printed 2>&1"), 0);
  EXPECT_THAT(read("printed"), AllOf(HasSubstr("notice: there is no report"), names_cause_and_fix));
  EXPECT_THAT(read("o/report.html"), names_cause_and_fix);
  const int status = std::system("prefix/bin/vp report o 2>printed");
  EXPECT_EQ(WEXITSTATUS(status), 2);
  EXPECT_THAT(read("printed"), names_cause_and_fix);

  ASSERT_EQ(vp({"report", "o"}).code, 0);
  EXPECT_THAT(read("o/report.html"), HasSubstr("Chart.js v3"));
}

TEST_F(ReportCommand, ALogOfABillionCyclesGivesASmallPageThatKeepsItsOneSpike) {
  constexpr Cycle kPeriod = 50'000;
  constexpr Cycle kSpike = 12'345 * kPeriod;
  std::string log = "cycle,decision,token\n";
  for (Cycle cycle = kPeriod; cycle <= 1'000'000'000; cycle += kPeriod) {
    log += cycle == kSpike ? fmt::format("{},H,-987654\n", cycle) : fmt::format("{},R,{}\n", cycle, cycle % 9973);
  }
  write_bare_folder(log);
  ASSERT_EQ(vp({"report", "o"}).code, 0);
  EXPECT_LT(fs::file_size("o/report.html"), 250'000);

  const page::LoggedCore core = page::read_logged_polls("o/board/regulator.csv", {}).cores[0];
  EXPECT_EQ(core.level.bins().at(kSpike / core.level.width()).low, -987654);
  EXPECT_EQ(core.halted.bins().at(kSpike / core.halted.width()).integral, 100 * kPeriod);
  EXPECT_EQ(core.close_up.at(core.close_up.size() / 2).time, kSpike);
}

TEST_F(ReportCommand, AShellReadsTheReproducingCommandBackAsItWasGiven) {
  const Arguments kept = {"--program", "a b/it's $(id) `id` \\ * é.c", "--set", "k=[\"x\";~]\n'\t\3771", "--trace", ""};
  Arguments given = {"--out", "o", "--quiet", "--jobs=2"};
  given.insert(given.end(), kept.begin(), kept.end());
  given.insert(given.end(), {"--gdb", "3333"});
  write("vp", "#!/bin/sh\nprintf '%s|' \"$@\" >seen\n");
  fs::permissions("vp", fs::perms::owner_all);
  write("again.sh", reproducing_command(given));
  ASSERT_EQ(std::system("bash again.sh"), 0);
  EXPECT_EQ(read("seen"), fmt::format("{}|", fmt::join(kept, "|")));
}

TEST(CsvText, StaysOneCellAndNoFormula) {
  EXPECT_EQ(csv_text("sort.part.0@0x80"), "sort.part.0@0x80");
  EXPECT_EQ(csv_text(""), "");
  EXPECT_EQ(csv_text("a,\"b\"\n"), "\"a,\"\"b\"\"\n\"");
  for (const std::string formula : {"=A1", "+A1", "-A1", "@A1"}) EXPECT_EQ(csv_text(formula), '\'' + formula);
  EXPECT_EQ(csv_text("\t=A1"), "\"'\t=A1\"");
}

}  // namespace
}  // namespace vp
