#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "common/text.h"
#include "platform/instruments/regulation/poll_table.h"
#include "platform/instruments/regulation/regulation_result.h"
#include "platform/report/report.h"
#include "platform/report/results_json.h"
#include "platform/report/summary.h"
#include "platform/scenario/core_count.h"
#include "platform/scenario/scenario.h"
#include "tests/common/scratch_folder.h"
#include "tests/support/manual.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

RunResult finished_after(Cycle measured, bool regulated = false) {
  RunResult result;
  result.cycles = measured + 500;
  result.measured_cycles = measured;
  result.host_seconds = 1.5;
  for (unsigned index = 0; index < VP_NUM_CORES; ++index) {
    CoreResult& core = result.cores[index];
    core = {{1, 2, 3, 4, 5, 6, 7.5, 8}, {11, regulated ? measured / 4 : 0, 13, 14, 15, 16, 41.5, 180}};
    result.stats.set(core_path(index, "bandwidth_percent"), 24.5);
    core.whole_run.read_latency_parts = {0.5, 4, 2, 1};
    core.measured.read_latency_parts = {1.5, 23, 7, 10};
    if (regulated)
      result.stats.set(core_path(index, "regulation"),
                       Regulation{172'000, 0.98, 9, 275'480, 310, 250.5, 1.6, 420, 3, 1.5, 4, 2000});
  }
  return result;
}

RunOutcomes case_study_outcomes() {
  return {{{"solo", finished_after(10'000'000)},
           {"contended", finished_after(25'000'000)},
           {"solo_regulated", finished_after(12'000'000, true)},
           {"contended_regulated", finished_after(13'200'000, true)}}};
}

Experiment case_study(const Overrides& overrides = {}) {
  return resolve(read_scenario(find_scenario("memreg_25pct")), overrides);
}

std::vector<Verdict> verdicts(const Report& report) {
  std::vector<Verdict> all;
  for (const ExpectationReport& checked : report.expectations) all.push_back(checked.verdict);
  return all;
}

constexpr Verdict kPassed = Verdict::kPassed;
constexpr Verdict kFailed = Verdict::kFailed;
constexpr Verdict kSkipped = Verdict::kSkipped;

TEST(Report, DividesMeasuredCycles) {
  const Report report = make_report(case_study(), case_study_outcomes());
  EXPECT_EQ(report.find_run("solo")->slowdown, 1.0);
  EXPECT_EQ(report.find_run("contended")->slowdown, 2.5);
  EXPECT_NEAR(report.variations.at(0).percent.value_or(0), 150, 1e-9);
  EXPECT_NEAR(report.variations.at(1).percent.value_or(0), 10, 1e-9);
  EXPECT_THAT(verdicts(report), ElementsAre(kPassed, kPassed, kPassed, kPassed, kPassed));
}

TEST(Report, BoundsAreInclusive) {
  RunOutcomes outcomes = case_study_outcomes();
  outcomes.results["contended"].measured_cycles = 18'000'000;
  Stats& stats = outcomes.results["contended_regulated"].stats;
  stats.set("cores[1].regulation.budget_used", 1.05);
  stats.set("cores[2].regulation.budget_used", 1.051);
  stats.set("cores[3].regulation.budget_used", 0.949);
  EXPECT_THAT(verdicts(make_report(case_study(), outcomes)), ElementsAre(kPassed, kPassed, kFailed, kFailed, kPassed));
}

TEST(Report, SkipsWhatNeedsARunThatWasNotSelected) {
  const Report report = make_report(case_study({.selected_runs = {"contended_regulated"}}), case_study_outcomes());
  EXPECT_EQ(report.runs.at(0).name, "solo");
  EXPECT_THAT(verdicts(report), ElementsAre(kSkipped, kPassed, kPassed, kPassed, kSkipped));
  EXPECT_THAT(skip_notices(report),
              ElementsAre(HasSubstr("'contended' was not selected"), HasSubstr("'solo_regulated' was not selected")));
}

TEST(Report, ARunThatWasCutShortGivesNoRatio) {
  RunOutcomes outcomes = case_study_outcomes();
  outcomes.results["contended"].status = RunStatus::kLimit;
  const Report report = make_report(case_study(), outcomes);
  EXPECT_EQ(report.find_run("contended")->slowdown, std::nullopt);
  EXPECT_EQ(report.variations.at(0).percent, std::nullopt);
  EXPECT_EQ(report.expectations.at(0).verdict, kSkipped);
}

TEST(Report, MissingRegulationIsExcusedOnlyByReplacedFirmware) {
  RunOutcomes outcomes = case_study_outcomes();
  outcomes.results["contended_regulated"] = finished_after(13'200'000);
  const Experiment replaced = case_study({.firmware = {"none"}});
  check_expectations(replaced);
  EXPECT_THAT(verdicts(make_report(replaced, outcomes)), ElementsAre(kPassed, kSkipped, kSkipped, kSkipped, kPassed));
  EXPECT_THAT(verdicts(make_report(case_study(), outcomes)), ElementsAre(kPassed, kFailed, kFailed, kFailed, kPassed));
}

class Expectations : public InScratchFolder {
 protected:
  static Experiment expecting(const std::string& value) {
    write("s.toml", "format = 1\n[[expect]]\nmin = 0\nvalue = '" + value + "'");
    return resolve(read_scenario("s.toml"), {});
  }
  static std::string error_in(const std::string& value) {
    return error_of([&] { check_expectations(expecting(value)); });
  }
};

TEST_F(Expectations, AreCheckedBeforeAnythingRuns) {
  EXPECT_THAT(error_in("main.cycle"), ContainsRegex("s.toml:4:9.*did you mean 'cycles'"));
  EXPECT_THAT(error_in("main.cycles / main.cores.1.llc_reads"), HasSubstr("did you mean 'cores[1].llc_reads'?"));
  EXPECT_THAT(error_in("main.cores[4].llc_reads"), HasSubstr("no numeric result"));
  EXPECT_THAT(error_in("main.status"), HasSubstr("no numeric result"));
  EXPECT_THAT(error_in("main.cores[0].regulation.halts"), HasSubstr("has no regulator"));
}

TEST_F(Expectations, ReachAnyNumberAndFailOnADivisorOfZero) {
  const RunOutcomes outcomes{{{"main", finished_after(100)}}};
  const auto check = [&](const std::string& value) {
    return make_report(expecting(value), outcomes).expectations.at(0);
  };
  EXPECT_EQ(check("main.cores[2].measured.mem_writes / main.cores[0].llc_writes").value, 4.0);
  EXPECT_EQ(check("main.cycles / main.exit_code").verdict, kFailed);
}

TEST_F(Expectations, TakeADifference) {
  const RunOutcomes outcomes{{{"main", finished_after(100)}}};
  const auto value_of = [&](const std::string& value) {
    return make_report(expecting(value), outcomes).expectations.at(0).value;
  };
  EXPECT_EQ(value_of("main.measured_cycles - main.cycles"), -500.0);
  EXPECT_EQ(value_of("(main.cycles - main.measured_cycles) / main.cores[0].llc_writes"), 125.0);
  EXPECT_THAT(error_in("main.cycles - main.cycles / main.cycles"), HasSubstr("needs brackets"));
  EXPECT_THAT(error_in("main.cycles - main.cycle"), HasSubstr("did you mean 'cycles'"));
}

TEST(ResultsJson, PutsEachFigureUnderItsName) {
  const json all = json::parse(results_json(make_report(case_study(), case_study_outcomes())));
  const json& run = all["runs"]["contended_regulated"];
  EXPECT_EQ(run["cores"][3], json::parse(R"({
    "instructions": 1, "halted_cycles": 2, "llc_reads": 3, "llc_writes": 4, "mem_reads": 5, "mem_writes": 6,
    "mean_read_latency": 7.5, "worst_read_latency": 8, "bandwidth_percent": 24.5, "periods": null,
    "read_latency_parts": {"ccu_wait": 0.5, "path": 4, "llc": 2, "dram": 1},
    "measured": {"instructions": 11, "halted_cycles": 3300000, "llc_reads": 13, "llc_writes": 14, "mem_reads": 15,
                 "mem_writes": 16, "mean_read_latency": 41.5, "worst_read_latency": 180,
                 "read_latency_parts": {"ccu_wait": 1.5, "path": 23, "llc": 7, "dram": 10}},
    "regulation": {"budget": 172000, "budget_used": 0.98, "halts": 9, "deepest_debt": 275480, "worst_halt_delay": 310,
                   "mean_halt_delay": 250.5, "overshoot": 1.6, "measured_overshoot": 1.5,
                   "loop_cycles": 420, "missed_periods": 3, "late_timers": 4, "period": 2000}
  })"));
  EXPECT_EQ(run["cycles"], 13'200'500);
  EXPECT_EQ(run["slowdown"], 1.32);
  EXPECT_EQ(run["measured_total"],
            json::parse(R"({"llc_reads": 52, "llc_writes": 56, "mem_reads": 60, "mem_writes": 64})"));
  EXPECT_EQ(run["config"]["pe.firmware"], "token_bucket");
  EXPECT_EQ(all["config"]["pe.firmware"], "none");
  for (const Key& key : all_keys())
    EXPECT_NE(all["config"].contains(key.name), is_key_of_absent_core(key.name, RunConfig())) << key.name;
  EXPECT_EQ(all["variations"][0]["published_percent"], 138.9);
  EXPECT_EQ(all["expectations"][0]["outcome"], "passed");
  EXPECT_EQ(all["expectations"][0]["value"], 2.5);
}

TEST(ResultsJson, SurvivesInvalidUtf8) {
  Experiment experiment = case_study();
  experiment.scenario.name = "caf\xE9";
  RunOutcomes outcomes = case_study_outcomes();
  outcomes.results["solo"].diagnosis = {"in \xFF"};
  const json all = json::parse(results_json(make_report(experiment, outcomes)));
  EXPECT_EQ(all["scenario"], "caf\uFFFD");
  EXPECT_EQ(all["runs"]["solo"]["diagnosis"][0], "in \uFFFD");
}

TEST(ResultsJson, AResultSurvivesEncoding) {
  RunResult result = finished_after(kNever - 500, true);
  result.status = RunStatus::kHung;
  result.diagnosis = {"one", "\xFF"};
  result.stats.set("cores[1].regulation", nullptr);
  const RunResult decoded = decode_result(encode_result(result));
  EXPECT_EQ(numeric_results({.result = decoded}), numeric_results({.result = result}));
  EXPECT_EQ(decoded.cycles, kNever);
  EXPECT_EQ(decoded.status, RunStatus::kHung);
  EXPECT_EQ(decoded.diagnosis, result.diagnosis);
}

void expect_documented(const json& object, const std::string& manual) {
  for (const auto& item : object.items()) {
    EXPECT_TRUE(testing::Value(manual, testing::ContainsRegex(test::field_in_manual(item.key())))) << item.key();
  }
}

TEST(ResultsJson, TheManualNamesEveryField) {
  const std::string manual = test::manual();
  Experiment experiment = case_study();
  experiment.scenario.breakdowns.push_back({"Delay", {"contended"}, "solo"});
  RunOutcomes outcomes = case_study_outcomes();
  outcomes.results["solo_regulated"].stats.set("cores[0].periods", Periods().means());
  const json all = json::parse(results_json(make_report(experiment, outcomes)));
  const json& run = all["runs"]["solo_regulated"];
  const json& core = run["cores"][0];
  for (const json& object :
       {all, run, core, core["regulation"], core["read_latency_parts"], core["periods"], core["periods"]["full"],
        all["breakdowns"][0], all["variations"][0], all["expectations"][0]}) {
    expect_documented(object, manual);
  }
}

TEST(Summary, ShowsTheCaseStudy) {
  const std::string text = summary(make_report(case_study(), case_study_outcomes()));
  EXPECT_THAT(text, ContainsRegex("\ncontended +finished +25,000,000 +2.500x +41.5 +180\n"));
  EXPECT_THAT(text, ContainsRegex("\ncontended_regulated +0 disparity +24.5% +25.0% +98.0% +25.0% +275,480 +310\n"));
  EXPECT_THAT(text, ContainsRegex("\nsolo +0 disparity +24.5% +- +- +0.0% +- +-\ncontended "));
  EXPECT_THAT(text, ContainsRegex("\nsolo_regulated +2,000 +98.0% +1.60 +36 +251 +310 +420 +4 +3\n"));
  EXPECT_THAT(text, ContainsRegex("contended over solo +\\+150.0% +\\+138.9%, largest of four benchmarks\n"));
  EXPECT_THAT(text, ContainsRegex("over solo_regulated +\\+10.0% +\\+20.7%, largest of four benchmarks\n"));
  EXPECT_THAT(text, ContainsRegex(" 0.98 +0.95 to 1.05 +passed\n"));
}

TEST(Summary, FitsLongNamesIntoItsWidth) {
  Report report = make_report(case_study(), case_study_outcomes());
  report.experiment.scenario.description = std::string(300, 'd');
  report.runs[1].name = report.experiment.runs[1].name = std::string(64, 'n');
  report.runs[1].config.cores[0].program = std::string(200, 'p');
  report.expectations[0].expectation.name = std::string(300, 'e');
  const std::string text = summary(report);
  for (const std::string_view line : split(text, '\n')) EXPECT_LE(line.size(), kSummaryWidth) << line;
  EXPECT_THAT(text, HasSubstr("25,000,000"));
}

}  // namespace
}  // namespace vp
