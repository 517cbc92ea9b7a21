#include <gmock/gmock.h>

#include "platform/instruments/regulation/regulator_config.h"
#include "platform/scenario/experiment.h"
#include "platform/scenario/scenario.h"
#include "tests/common/scratch_folder.h"

namespace vp {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class ScenarioFile : public InScratchFolder {
 protected:
  /// `body` begins on line 2.
  static Experiment load(const std::string& body, const Overrides& overrides = {}) {
    write("s.toml", "format = 1\n" + body);
    return resolve(read_scenario("s.toml"), overrides);
  }

  static std::string error_in(const std::string& body, const Overrides& overrides = {}) {
    return error_of([&] { load(body, overrides); });
  }

  static std::string repeat(const std::string& text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
  }

  static constexpr const char* kThreeRuns = R"(core0.share = 50
[runs.zeta]
[runs.alpha.core0]
share = 20
[runs.mid]
pe.firmware = "token_bucket"
[runs.alpha]
)";
};

TEST_F(ScenarioFile, RunsKeepTheFilesOrderAndOverrideTheBase) {
  const Experiment experiment = load(kThreeRuns);
  EXPECT_THAT(experiment.scenario.run_names(), ElementsAre("zeta", "alpha", "mid"));
  EXPECT_EQ(experiment.scenario.baseline, "zeta");
  EXPECT_EQ(experiment.base.part<RegulatorConfig>().shares[0], 50);
  EXPECT_EQ(experiment.find_run("alpha")->config.part<RegulatorConfig>().shares[0], 20);
  EXPECT_EQ(experiment.find_run("mid")->config.part<RegulatorConfig>().shares[0], 50);
}

TEST_F(ScenarioFile, WithoutRunsThereIsOneCalledMain) {
  EXPECT_THAT(load("").scenario.run_names(), ElementsAre("main"));
}

TEST_F(ScenarioFile, SetWinsInEveryRunAndSaysSo) {
  const Experiment experiment = load(kThreeRuns, {.assignments = {"runs.mid.core0.share=5", "core0.share=10"}});
  EXPECT_EQ(experiment.base.part<RegulatorConfig>().shares[0], 10);
  EXPECT_EQ(experiment.find_run("alpha")->config.part<RegulatorConfig>().shares[0], 10);
  EXPECT_EQ(experiment.find_run("mid")->config.part<RegulatorConfig>().shares[0], 5);
  EXPECT_THAT(experiment.notices, ElementsAre(HasSubstr("replaces the own value of alpha")));
}

TEST_F(ScenarioFile, PeReplacesOnlyFirmwareThatIsThere) {
  write("mine.c", "");
  const Experiment experiment = load(kThreeRuns, {.firmware = {"mine.c"}});
  EXPECT_EQ(experiment.find_run("zeta")->config.pe_firmware, "none");
  EXPECT_FALSE(experiment.find_run("zeta")->firmware_replaced);
  EXPECT_EQ(experiment.find_run("mid")->config.pe_firmware, "mine.c");
  EXPECT_TRUE(experiment.find_run("mid")->firmware_replaced);
  EXPECT_THAT(experiment.notices, ElementsAre());

  EXPECT_THAT(load("", {.firmware = {"mine.c"}}).notices, ElementsAre(HasSubstr("--pe changes nothing")));
  EXPECT_THAT(error_in("", {.firmware = {"gone.c"}}), HasSubstr("'gone.c' does not exist"));
}

TEST_F(ScenarioFile, SelectedRunsComeOnceAndInTheFilesOrder) {
  const Experiment experiment = load(kThreeRuns, {.selected_runs = {"mid", "zeta", "mid"}});
  ASSERT_EQ(experiment.runs.size(), 2);
  EXPECT_EQ(experiment.runs[0].name, "zeta");
  EXPECT_EQ(experiment.runs[1].name, "mid");
}

TEST_F(ScenarioFile, PathsStartAtTheFileOrAtTheWorkingFolder) {
  write("sub/s.toml", "format = 1\ncore0.program = 'a.c'\ncore2.program = 'MM_rw'");
  write("sub/a.c", "");
  write("b.c", "");
  const RunConfig config = resolve(read_scenario("sub/s.toml"), {.assignments = {"core1.program=b.c"}}).runs[0].config;
  EXPECT_EQ(config.cores[0].program, "sub/a.c");
  EXPECT_EQ(config.cores[1].program, "b.c");
  EXPECT_EQ(config.cores[2].program, "mm_rw");
}

TEST_F(ScenarioFile, AnErrorShowsTheLineTheCauseAndTheFix) {
  EXPECT_EQ(error_in("[llc]\r\nsets = 1000\r\n"),
            "s.toml:3:8: error: llc.sets cannot be 1000\n"
            "    3 | sets = 1000\n"
            "      |        ^~~~\n"
            "  hint: use a power of two from 2 to 65,536\n");
}

TEST_F(ScenarioFile, EachMistakeIsNamedOnItsLine) {
  struct Mistake {
    std::string body;
    int line;
    std::string words;
  };
  const std::vector<Mistake> mistakes = {
      {"\nmax_cycles = = 1", 3, "invalid TOML"},
      {"# caf\xE9\n", 2, "save the file as UTF-8"},
      {"max_cycles\u00A0= 1", 2, "no-break space"},
      {"description = \u201Cx\u201D", 2, "curly quotes"},
      {R"(core0.program = "src\main.c")", 2, "paths with /"},
      {"[regulator]\nperoid = 600", 3, "did you mean 'regulator.period'?"},
      {"basline = 'a'", 2, "did you mean 'baseline'?"},
      {"[llc]\nmax_cycles = 1", 3, "move it above the first [table]"},
      {"[runs.a]\nbaseline = 'a'", 3, "move it above the first [table]"},
      {"[run.a]\ncore0.share = 1", 2, "did you mean 'runs'?"},
      {"[[expects]]\nmin = 1", 2, "did you mean 'expect'?"},
      {"[nonsense]", 2, "unknown key 'nonsense'"},
      {"core8.program = 'idle'", 2, "unknown key 'core8.program'"},
      {"core4.program = 'idle'", 2, "the SoC has 4 cores"},
      {"core0 = 'disparity'", 2, "core0.program"},
      {"core0.share = '25'", 2, "remove the quotes"},
      {"core0.share = {}", 2, "cannot be a table"},
      {"core0.ways = [-1]", 2, "a list of ways"},
      {"core0.share = 1\n'core0.share' = 2", 3, "set twice"},
      {"core0.program = 'disparty'", 2, "did you mean 'disparity'?"},
      {"core0.program = 'gone.elf'", 2, "'gone.elf' does not exist"},
      {"pe.firmware = 'tokenbucket'", 2, "did you mean 'token_bucket'?"},
      {"core0.ways = [8]\n[runs.small]\nllc.ways = 8", 2, "llc.ways is 8 in run 'small'"},
      {"baseline = 'sol'\n[runs.solo]", 2, "did you mean 'solo'?"},
      {"[runs.'../up']", 2, "cannot be the name of a run"},
      {"[runs.'results.json']", 2, "cannot be the name of a run"},
      {"[runs.a]\n[runs.A]", 3, "only in letter case"},
      {"runs = [1]", 2, "[runs.solo]"},
      {"[expect]\nmin = 1", 2, "double brackets"},
      {"[[expect]]\nmin = 1", 2, "'value' is missing"},
      {"[[expect]]\nvalue = 'main.cycles'", 2, "no bound"},
      {"[[expect]]\nvalue = 'main.cycles'\nmaximum = 1", 4, "unknown key 'maximum'"},
      {"[[expect]]\nvalue = 'main.cycles'\nmin = nan", 4, "finite number"},
      {"[[expect]]\nvalue = 'main.cycles'\nmin = 2\nmax = 1", 4, "min is above max"},
      {"[[expect]]\nvalue = 'main.cycles / mian.cycles'\nmin = 1", 3, "did you mean 'main'?"},
      {"[[expect]]\nvalue = 'main.cycles'\nreference = 3", 2, "'basis' is missing"},
      {"[[expect]]\nvalue = 'main.cycles'\nreference = 3\nbasis = 'guess'", 5, "basis cannot be 'guess'"},
      {"[[expect]]\nvalue = 'main.cycles'\nreference = 0", 4, "percent of 0"},
      {"[[expect]]\nvalue = 'main.cycles'\nreference = 3\nmin = 1", 4, "both a reference and min or max"},
      {"[[expect]]\nvalue = 'main.cycles'\ntolerance_percent = 3", 4, "has no reference"},
      {"[[expect]]\nvalue = 'main.cycles'\nreference = 3\ntolerance_percent = -1", 5, "negative"},
      {"[[breakdown]]\nover = 'main'", 2, "'runs' is missing"},
      {"[[breakdown]]\nruns = []", 3, "has no run"},
      {"[[breakdown]]\nruns = ['mian']", 3, "did you mean 'main'?"},
      {"[[breakdown]]\nruns = ['main', 'main']", 3, "named twice"},
      {"[[variation]]\nrun = 'main'\nover = 'other'", 4, "unknown run 'other'"},
  };
  for (const Mistake& mistake : mistakes) {
    // Where no name is near, a note lists the right ones.
    EXPECT_THAT(error_in(mistake.body),
                AllOf(StartsWith("s.toml:" + std::to_string(mistake.line) + ":"), HasSubstr(mistake.words),
                      testing::ContainsRegex("hint: |note: .*(lists the keys|the runs are)")));
  }
}

TEST_F(ScenarioFile, TheFormatMustBeStatedAndKnown) {
  write("none.toml", "");
  write("later.toml", "format = 2\nnew_key = 1");
  EXPECT_THAT(error_of([] { read_scenario("none.toml"); }), HasSubstr("format = 1"));
  EXPECT_THAT(error_of([] { read_scenario("later.toml"); }), HasSubstr("cannot read format 2"));
}

TEST_F(ScenarioFile, MistakesOnTheCommandLineAreNamed) {
  EXPECT_THAT(error_in("", {.assignments = {"llc.way=2"}}), HasSubstr("did you mean 'llc.ways'?"));
  EXPECT_THAT(error_in("", {.assignments = {"llc.ways"}}), HasSubstr("KEY=VALUE"));
  EXPECT_THAT(error_in("", {.assignments = {"runs.main=1"}}), HasSubstr("runs.main.KEY=VALUE"));
  EXPECT_THAT(error_in("", {.assignments = {"runs.mian.llc.ways=2"}}), HasSubstr("did you mean 'main'?"));
  EXPECT_THAT(error_in("", {.max_cycles = "-1"}), HasSubstr("--max-cycles cannot be -1"));
  EXPECT_THAT(error_in(kThreeRuns, {.selected_runs = {"alfa"}}), HasSubstr("did you mean 'alpha'?"));
}

TEST_F(ScenarioFile, NestingStopsAtTheLimitInEveryForm) {
  const auto limit = HasSubstr("limit of 256 levels");
  EXPECT_THAT(error_in("x = " + repeat("[", 256) + repeat("]", 256)), Not(limit));
  EXPECT_THAT(error_in("x = " + repeat("[", 257) + repeat("]", 257)), limit);
  EXPECT_THAT(error_in("x = " + repeat("{a = ", 300)), limit);
  EXPECT_THAT(error_in(repeat("a.", 200'000) + "a = 1"), limit);
  EXPECT_THAT(error_in("[" + repeat("a.", 200'000) + "a]"), limit);
  EXPECT_THAT(error_in("[" + repeat("a.", 200) + "a]\n" + repeat("a.", 200) + "a = 1"), limit);
}

TEST_F(ScenarioFile, StringsCommentsAndSiblingsAreNotNesting) {
  const std::string brackets = repeat("[.{", 300);
  const std::string expectations = "expect = [" + repeat("{value = 'main.cycles', min = 0.5},\n", 300) + "]";
  const Scenario scenario =
      load("# " + brackets + "\ndescription = \"\"\"\n\\\"\"\"" + brackets + "\"\"\"\"\n" + expectations).scenario;
  EXPECT_THAT(scenario.description, HasSubstr(brackets));
  EXPECT_EQ(scenario.expectations.size(), 300);
}

TEST_F(ScenarioFile, AProgramIsOneBareRunThatTakesFirmware) {
  write("dir/app.elf", "");
  write("pe.c", "");
  const Experiment experiment = resolve(program_scenario("dir/app.elf", 3), {.firmware = {"pe.c"}});
  EXPECT_EQ(experiment.scenario.name, "app");
  const RunConfig& config = experiment.find_run("main")->config;
  EXPECT_EQ(config.bare_harts, 3);
  EXPECT_EQ(config.cores[0].program, "dir/app.elf");
  EXPECT_EQ(config.pe_firmware, "pe.c");
  EXPECT_THAT(error_of([] { resolve(program_scenario("dir/app.elf", 1), {.assignments = {"core1.program=mm_r"}}); }),
              HasSubstr("cannot be set with --program"));
  EXPECT_THAT(error_of([] { resolve(program_scenario("dir/app.elf", 1), {.assignments = {"core0.ways=0-3"}}); }),
              HasSubstr("cannot be set with --program"));
}

TEST(Catalog, FindsNamesInAnyCaseAndSuggestsTheNearest) {
  EXPECT_EQ(find_scenario("MemReg_25pct").filename(), "memreg_25pct.toml");
  EXPECT_THAT(error_of([] { find_scenario("memreg25"); }), HasSubstr("did you mean 'memreg_25pct'?"));
  EXPECT_THAT(error_of([] { find_scenario("gone.toml"); }), HasSubstr("'gone.toml' does not exist"));
}

TEST(Catalog, TheCaseStudyIsSetUpAsOnTheBoard) {
  const Experiment experiment = resolve(read_scenario(find_scenario("memreg_25pct")), {});
  EXPECT_THAT(experiment.scenario.run_names(),
              ElementsAre("solo", "contended", "solo_regulated", "contended_regulated"));
  const std::array<unsigned, 4> board_masks = {0x0FFF, 0xF0FF, 0xFFF0, 0xFF0F};
  for (const ResolvedRun& run : experiment.runs) {
    SCOPED_TRACE(run.name);
    EXPECT_EQ(run.config.pe_firmware, run.name.ends_with("regulated") ? "token_bucket" : "none");
    const std::string others = run.name.starts_with("contended") ? "mm_rw" : "idle";
    for (std::size_t i = 0; i < board_masks.size(); ++i) {
      const CoreConfig& core = run.config.cores.at(i);
      unsigned mask = 0xFFFF;
      for (const unsigned way : core.ways) mask &= ~(1U << way);
      EXPECT_EQ(mask, board_masks.at(i));
      EXPECT_EQ(core.program, i == 0 ? "disparity" : others);
      EXPECT_EQ(run.config.part<RegulatorConfig>().shares[i], 25);
    }
  }
}

}  // namespace
}  // namespace vp
