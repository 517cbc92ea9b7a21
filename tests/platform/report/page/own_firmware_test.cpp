// A user's own firmware, from the command line to the summary, the report and vp compare.

#include <fmt/format.h>

#include <numeric>

#include "common/text.h"
#include "tests/platform/report/page/with_results.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

class OwnFirmware : public WithResults {
 protected:
  void SetUp() override {
    WithResults::SetUp();
    write("study.toml", R"(format = 1
        llc.sets = 32
        stressor.mm_bytes = 16384
        disparity = { width = 16, height = 12, levels = 2 }
        core0.program = "disparity"
        [runs.alone]
        [runs.mine]
        core1.program = "mm_rw"
        pe = { firmware = "policy.c", sources = ["step.c"] })");
    write("policy.c", R"(#include <vp/pe.h>
        VP_PARAMETER(period) = 3000;
        VP_PARAMETER(weights[4]) = {1, 2, 3, 4};
        VP_PARAMETER(work) = 0;
        VP_METRIC(polls);
        VP_RECORD(state, uint32_t core; int32_t Level;);
        int32_t step(void);
        static void start(struct VpComponent* self) {
          VP_LOG("period %u, weight %u, step %d", vp_param_period, vp_param_weights[3], step());
          vp_timer_at(self, vp_now() + vp_param_period);
        }
        static void poll(struct VpComponent* self) {
          for (const uint32_t from = vp_now(); vp_now() - from < vp_param_work;) {}
          vp_try_set_halted(1, ++vp_metric_polls & 1);
          VP_EMIT(state, .core = vp_metric_polls & 1, .Level = vp_metric_polls & 1 ? step() : 40);
          vp_timer_at(self, self->deadline + vp_param_period);
        }
        VP_COMPONENT(policy, 1) = {.on_start = start, .on_timer = poll};)");
    write("step.c", "int step(void) { return -7; }");
    write("other_step.c", "int step(void) { return -9; }");
    write("spin.c", "int main(void) { for (volatile int i = 0; i < 200; ++i) {} return 0; }");
  }

  static Exited simulate(Words arguments, const Words& more = {}) {
    arguments.insert(arguments.end(), {"--fidelity", "fast", "--out", "o"});
    arguments.insert(arguments.end(), more.begin(), more.end());
    return vp(arguments);
  }
  static Exited study(const Words& more = {}) { return simulate({"--scenario", "study.toml"}, more); }

  /// The first chart with this caption after the section's heading; null if there is none.
  static json chart(const std::string& section, const std::string& caption) {
    const std::string page = read("o/report.html");
    const std::size_t figure = page.find(">" + caption + "</figcaption>", page.find(section + "</h2>"));
    if (figure == std::string::npos) return nullptr;
    const std::size_t data = page.find("{\"", figure);
    return json::parse(page.substr(data, page.find("</script>", data) - data));
  }
};

TEST_F(OwnFirmware, IsARegulatorInTheSummaryAndTheReport) {
  const Exited ran = study();
  ASSERT_EQ(ran.code, 0) << ran.err;
  const json run = read_json("o/results.json")["runs"]["mine"];
  const json& regulation = run["cores"][1]["regulation"];
  EXPECT_NEAR(regulation["halts"].get<double>(), run["metrics"]["polls"].get<double>() / 2, 1.5);
  EXPECT_TRUE(regulation["overshoot"].is_null());
  EXPECT_THAT(ran.out, ContainsRegex(fmt::format(
                           "\nmine +2,000 +[0-9.]+% +- +{} +[0-9,]+ +{} +{} +0 +-\n", regulation["halts"].dump(),
                           with_commas(regulation["worst_halt_delay"]), regulation["loop_cycles"].dump())));
  EXPECT_THAT(ran.err, Not(HasSubstr("is missing")));
  EXPECT_THAT(read("o/report.html"), AllOf(HasSubstr(">Regulated<"), Not(HasSubstr(">Unregulated<")),
                                           HasSubstr("Late timers"), Not(HasSubstr("\"Budget\""))));

  const json halts = chart("Buckets and halts", "Core 1: mm_rw");
  const std::vector<double> halted = halts["series"][0]["values"];
  EXPECT_NEAR(std::accumulate(halted.begin(), halted.end(), 0.0) / static_cast<double>(halted.size()),
              100 * run["cores"][1]["halted_cycles"].get<double>() / run["cycles"].get<double>(), 2);

  const json levels = chart("records", "state: Level")["series"];
  EXPECT_EQ(levels[0]["name"], "Core 0");
  EXPECT_EQ(levels[0]["values"].back(), 40);
  EXPECT_EQ(levels[1]["values"].back(), -7);
}

TEST_F(OwnFirmware, ALoopThatOutgrowsItsPeriodIsAWarningAndARegression) {
  ASSERT_EQ(study().code, 0);
  ASSERT_EQ(vp({"compare", "--refresh", "baseline", "o"}).code, 0);
  EXPECT_THAT(study({"--set", "params.work=5000"}).err,
              ContainsRegex("warning: .*period of 2000 cycles: its loop takes up to 5[0-9]{3} cycles"));
  const Exited compared = vp({"compare", "baseline", "o"});
  EXPECT_EQ(compared.code, 1);
  EXPECT_THAT(compared.out, AllOf(ContainsRegex("regulation.late_timers +0 [^\n]*REGRESSED"),
                                  HasSubstr("regulation.loop_cycles"), HasSubstr("cores[1].regulation.halts")));
}

TEST_F(OwnFirmware, TheChartsOfRecordsAreBoundedAndKeepASpike) {
  write("o/results.json", R"({"format": 1, "runs": {"r": {"firmware": {"records": ["wide"]}}}})");
  std::string rows = "cycle,core,a,b,c,d,e,f,g,h,i,j,k,l,m\n";
  for (int row = 0; row < 20'000; ++row)
    rows += fmt::format("{},9,{},0,0,0,0,0,0,0,0,0,0,0,0\n", 100 * row, row == 12'345 ? 999 : 1);
  write("o/r/wide.csv", rows);
  ASSERT_EQ(vp({"report", "o"}).code, 0);
  const std::vector<double> high = chart("records", "wide: a")["series"][0]["high"];
  EXPECT_LE(high.size(), 512U);
  EXPECT_EQ(std::ranges::max(high), 999);
  EXPECT_EQ(chart("records", "wide: core")["series"][0]["values"][0], 9);
  EXPECT_TRUE(chart("records", "wide: l").is_null());
  EXPECT_THAT(read("o/report.html"), HasSubstr("no room for 2 more fields in wide.csv"));

  write("o/r/wide.csv", "cycle,a\n5,1\n6,x\n");
  EXPECT_THAT(vp({"report", "o"}).err, AllOf(HasSubstr("wide.csv:3"), HasSubstr("2 whole numbers")));
  write("o/results.json", R"({"format": 1, "runs": {"r": {"firmware": {"records": ["../wide"]}}}})");
  EXPECT_EQ(vp({"report", "o"}).code, 2);
}

TEST_F(OwnFirmware, SeveralFilesAreLinkedInPlaceOfTheScenarios) {
  EXPECT_EQ(study({"--pe", "policy.c", "--pe", "other_step.c"}).code, 0);
  EXPECT_THAT(read("o/mine/console.txt"), HasSubstr("step -9"));
  EXPECT_THAT(read_json("o/results.json")["command"], HasSubstr("--pe policy.c --pe other_step.c"));
  EXPECT_EQ(study({"--pe", "policy.c", "--set", "pe.sources=step.c"}).code, 0);
  EXPECT_THAT(read("o/mine/console.txt"), HasSubstr("step -7"));

  EXPECT_THAT(study({"--pe", "policy.c", "--pe", "gone.c"}).err, HasSubstr("'gone.c' does not exist"));
  EXPECT_THAT(study({"--pe", "none", "--pe", "step.c"}).err, HasSubstr("give --pe none alone"));
  write("linked.elf", "");
  EXPECT_THAT(study({"--pe", "linked.elf", "--pe", "step.c"}).err, HasSubstr("give the firmware's .c file first"));
  EXPECT_THAT(simulate({"--program", "spin.c", "--set", "pe.sources=step.c"}).err, HasSubstr("are not linked"));
}

TEST_F(OwnFirmware, EveryCommandTakesSeveralFiles) {
  write("events.csv", "from,to,expect\n3000,4000,halt core1\n");
  EXPECT_THAT(vp({"pe-test", "policy.c", "other_step.c", "events.csv", "--fidelity", "fast"}).out,
              HasSubstr("period 3000, weight 4, step -9"));

  const Words files = {"--pe", "policy.c", "--pe", "other_step.c"};
  Words exporting = {"export", "--scenario", "study.toml", "--run", "mine", "--out", "bundle"};
  exporting.insert(exporting.end(), files.begin(), files.end());
  EXPECT_THAT(vp(exporting).out, HasSubstr("policy + other_step uses"));

  write("sweep.toml", R"(format = 1
      baseline = false
      core0.program = "spin.c"
      pe.firmware = "token_bucket"
      [[axis]]
      key = "regulator.period"
      values = [500])");
  const Exited swept = simulate({"sweep", "sweep.toml"}, files);
  EXPECT_EQ(swept.code, 0) << swept.err;
  EXPECT_THAT(swept.err, HasSubstr("policy + other_step declares period"));
}

TEST_F(OwnFirmware, GetsTheRegulatorsSettingsOnlyInAScenarioWhichSaysSo) {
  const Exited in_scenario = study();
  EXPECT_THAT(read("o/mine/console.txt"), HasSubstr("period 2000, weight 4400"));
  EXPECT_THAT(in_scenario.err, AllOf(HasSubstr("declares period = 3000, but gets regulator.period: 2000"),
                                     HasSubstr("declares weights = 1 2 3 4, but gets regulator.weight_*")));
  EXPECT_THAT(study({"--set", "params.period=2500"}).err, Not(HasSubstr("declares period")));

  EXPECT_THAT(vp({"export", "--scenario", "memreg_25pct", "--run", "solo_regulated"}).err, Not(HasSubstr(" gets ")));

  const Words program = {"--program", "spin.c", "--pe", "policy.c", "--pe", "step.c"};
  const Exited alone = simulate(program);
  EXPECT_THAT(alone.out, HasSubstr("period 3000, weight 4,"));
  EXPECT_THAT(alone.err, Not(HasSubstr(" gets ")));
  EXPECT_THAT(simulate(program, {"--set", "regulator.period=500"}).err,
              HasSubstr("gets regulator.period only in a scenario; set params.period"));

  ASSERT_EQ(simulate({"--program", "spin.c", "--pe", "token_bucket", "--set", "regulator.period=700"}).code, 0);
  EXPECT_EQ(read_json("o/results.json")["runs"]["main"]["cores"][0]["regulation"]["period"], 700);
}

}  // namespace
}  // namespace vp
