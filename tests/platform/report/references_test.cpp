// References and breakdowns, from a scenario's text to the summary and results.json.

#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "common/text.h"
#include "platform/instruments/regulation/poll_table.h"
#include "platform/report/report.h"
#include "platform/report/results_json.h"
#include "platform/report/summary.h"
#include "platform/scenario/scenario.h"
#include "tests/common/scratch_folder.h"

namespace vp {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

struct References : InScratchFolder {
  static Report report_of(const std::string& text, const RunOutcomes& outcomes) {
    write("s.toml", "format = 1\n" + text);
    const Experiment experiment = resolve(read_scenario("s.toml"), {});
    check_expectations(experiment);
    return make_report(experiment, outcomes);
  }

  static Report compare(Cycle cycles, const std::string& fields) {
    RunResult result;
    result.cycles = cycles;
    return report_of("[[expect]]\nname = 'Hit'\nvalue = 'main.cycles'\nreference = 40\n" + fields,
                     {{{"main", result}}});
  }

  static RunResult with_latency(const LatencyParts<double>& parts) {
    RunResult result;
    result.cores[0].measured = {.worst_read_latency = 200, .read_latency_parts = parts};
    return result;
  }
};

TEST_F(References, HoldWithinTheirToleranceAndNoFurther) {
  for (const Cycle cycles : {35, 36, 44, 45}) {
    EXPECT_EQ(compare(cycles, "basis = 'derived'\ntolerance_percent = 10").expectations.at(0).verdict,
              cycles == 36 || cycles == 44 ? Verdict::kPassed : Verdict::kFailed);
  }
}

TEST_F(References, AreShownWithTheirBasisAndError) {
  const Report report = compare(35, "basis = 'derived'\ntolerance_percent = 10");
  EXPECT_THAT(summary(report), ContainsRegex("\nHit +35.00 +40 +derived +-12.5% +10% +FAILED\n"));
  const auto checked = nlohmann::json::parse(results_json(report))["expectations"][0];
  EXPECT_EQ(checked["error_percent"], -12.5);
  EXPECT_EQ(checked["reference"], 40);
  EXPECT_EQ(checked["basis"], "derived");
}

TEST_F(References, AreOnlyReportedWithoutATolerance) {
  EXPECT_THAT(summary(compare(80, "basis = 'measured'")),
              ContainsRegex("\nHit +80.00 +40 +measured +\\+100.0% +- +reported\n"));
}

TEST_F(References, AKindOfPeriodThatNeverCameFailsItsTolerance) {
  RunResult result;
  result.stats.set("cores[0].periods", Periods().means());
  const std::string expect =
      "[[expect]]\nvalue = 'main.cores[0].periods.full.llc_reads'\nreference = 39\nbasis = 'measured'\n";
  const Report report =
      report_of("pe.firmware = 'token_bucket'\n" + expect + "tolerance_percent = 100\n" + expect, {{{"main", result}}});
  EXPECT_EQ(report.expectations.at(0).verdict, Verdict::kFailed);
  EXPECT_EQ(report.expectations.at(1).verdict, Verdict::kSkipped);
  EXPECT_THAT(error_of([&] { report_of(expect, {}); }), HasSubstr("has no regulator"));
}

TEST_F(References, ABreakdownSaysWhereTheDelayIs) {
  RunOutcomes outcomes{{{"a", with_latency({0, 23, 7, 3})},
                        {"b", with_latency({90, 23, 13, 7})},
                        {"c", with_latency({230, 29, 49, 25})},
                        {"cut", with_latency({900, 23, 7, 3})}}};
  outcomes.results["cut"].status = RunStatus::kLimit;
  const Report report =
      report_of("runs = { a = {}, b = {}, c = {}, cut = {} }\n[[breakdown]]\nruns = ['b', 'c', 'cut']", outcomes);
  const std::string text = summary(report);
  EXPECT_THAT(text, ContainsRegex("\nb +133.0 +90.0 +23.0 +13.0 +7.0\n"));
  EXPECT_THAT(text, ContainsRegex("\nb over a +\\+100.0 +\\+90.0 +\\+0.0 +\\+6.0 +\\+4.0\n"));
  EXPECT_THAT(text, ContainsRegex("\ncut over a +- +- +- +- +-\n"));
  EXPECT_THAT(text,
              HasSubstr("Compared with a: a read takes 200.0 cycles longer, in the mean of 2 runs.\n  Of that, 80% "
                        "is waiting in the coherence unit, 2% on the path, 12% in the LLC, 7% in DRAM.\n"));
  const auto split = nlohmann::json::parse(results_json(report))["breakdowns"][0];
  EXPECT_EQ(split["delays"]["c"]["llc"], 42);
  EXPECT_EQ(split["delays"]["cut"], nullptr);
  EXPECT_EQ(split["mean_delay"]["ccu_wait"], 160);
}

TEST_F(References, ABreakdownGivesNoSharesOfNoDelay) {
  const std::string text =
      summary(report_of("[[breakdown]]\nruns = 'main'", {{{"main", with_latency({0, 23, 6, 0})}}}));
  EXPECT_THAT(text, HasSubstr("0.0 cycles longer.\n"));
  EXPECT_THAT(text, Not(HasSubstr("Of that")));
}

TEST(Calibration, ItsMeasuredReferencesAreThoseOfTheBoardsLog) {
  std::ifstream log(VP_SOURCE_DIR "/../shared/data/fpga/mempol-trace.csv");
  if (!log) GTEST_SKIP() << "the board's log is not beside this checkout";
  RunReport board;
  Periods periods;
  periods.measure(103, 399);  // The copy runs from row 104.
  std::string line;
  for (std::getline(log, line); std::getline(log, line);) {
    const std::vector<std::string_view> cells = split(line, ',');
    const auto count = [&cells](unsigned cell) -> std::uint32_t { return std::stoul(std::string(cells.at(cell))); };
    const std::uint32_t decision = cells[5] == "H"   ? VP_DECISION_HALT
                                   : cells[5] == "R" ? VP_DECISION_RESUME
                                                     : VP_DECISION_NONE;
    periods.add(count(0), {.requests = {count(1), count(2), count(3), count(4)}, .decision = decision});
  }
  board.result.stats.set("cores[0].periods", periods.means());
  std::map<std::string, double> figures = numeric_results(board);
  // The board-style program sorts its own log, and the scenario divides its sums.
  for (const std::string kind : {"after_halt", "after_resume"})
    figures["metrics.reads_" + kind] = figures.at("cores[0].periods." + kind + ".llc_reads");
  unsigned checked = 0;
  for (const Expectation& expectation : read_scenario(find_scenario("calibration")).expectations) {
    if (!expectation.reference || expectation.basis != "measured") continue;
    EXPECT_NEAR(*expectation.reference, figures.at(expectation.value.path), 0.005) << expectation.name;
    ++checked;
  }
  EXPECT_EQ(checked, 6U);
}

}  // namespace
}  // namespace vp
