#include "platform/experiment/sweep/budget_search.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "platform/instruments/regulation/regulator_config.h"
#include "tests/platform/experiment/sweep/scripted_sweep.h"

namespace vp {
namespace {

using sweep::BudgetSearch;

/// Searches to the end, and returns what it tried.
std::set<std::size_t> try_all(BudgetSearch& search, const std::vector<bool>& holds) {
  std::set<std::size_t> tried;
  const std::size_t most = search.most_trials_left();
  for (std::vector<std::size_t> round = search.next(); !round.empty(); round = search.next()) {
    for (const std::size_t index : round) {
      RC_ASSERT(tried.insert(index).second);
      search.record(index, holds.at(index) ? BudgetSearch::Finding::kHolds : BudgetSearch::Finding::kBreaks);
    }
  }
  RC_ASSERT(tried.size() <= most);
  return tried;
}

RC_GTEST_PROP(BudgetSearch, FindsTheThresholdOfAMonotonicCurve, ()) {
  const auto count = *rc::gen::inRange<std::size_t>(1, 300);
  const auto holding = *rc::gen::inRange<std::size_t>(0, count + 1);
  std::vector<bool> holds(holding, true);
  holds.resize(count, false);
  BudgetSearch search(count, *rc::gen::inRange<std::size_t>(1, 10));
  try_all(search, holds);
  RC_ASSERT(search.answer() == (holding == 0 ? std::nullopt : std::optional(holding - 1)));
  RC_ASSERT(search.is_monotonic());
}

RC_GTEST_PROP(BudgetSearch, OnAnyCurveTheAnswerLiesJustBelowTheFirstBreachThatWasSeen, ()) {
  const auto holds = *rc::gen::nonEmpty<std::vector<bool>>();
  BudgetSearch search(holds.size(), *rc::gen::inRange<std::size_t>(1, 10));
  const std::set<std::size_t> tried = try_all(search, holds);
  const std::size_t above = search.answer() ? *search.answer() + 1 : 0;
  RC_ASSERT(above == holds.size() || (tried.contains(above) && !holds[above]));
  for (const std::size_t index : tried) RC_ASSERT(index >= above || holds[index]);
  RC_ASSERT(search.is_monotonic() ==
            std::ranges::none_of(tried, [&](std::size_t at) { return at > above && holds[at]; }));
}

class Searches : public ScriptedSweep {
 protected:
  const std::string regulated = kBase + std::string("pe.firmware = 'token_bucket'\ncore1.program = 'mm_r'\n");
  static nlohmann::json budget(std::size_t point) { return results()["sweep"]["search"]["budgets"].at(point); }
};

TEST_F(Searches, EachPointGetsItsOwnShare) {
  ASSERT_EQ(sweep(regulated + "[[axis]]\nkey = 'core2.program'\nvalues = ['idle', 'mm_r']", {"--max-slowdown", "1.37"}),
            ExitCode::kOk);
  EXPECT_EQ(budget(0)["share"], 37);
  EXPECT_EQ(budget(1)["share"], 18);
  EXPECT_EQ(budget(1)["breaking_share"], 19);
  EXPECT_THAT(out.str(), testing::ContainsRegex("mm_r +18% +1.360 +19% gives 1.380"));
  EXPECT_LE(simulated(), 19U);
}

TEST_F(Searches, SaysSoIfNoShareIsLowEnough) {
  EXPECT_EQ(sweep(regulated + "[search]\nmax_slowdown = 1.05\nmin = 7.5\nstep = 2.5"), ExitCode::kAnswerIsNo);
  EXPECT_EQ(budget(0)["outcome"], "none");
  EXPECT_THAT(out.str(), testing::HasSubstr("none is low enough: 7.5% gives 1.075"));
}

TEST_F(Searches, AStepAloneGivesItsMultiples) {
  ASSERT_EQ(sweep(regulated + "[search]\nmax_slowdown = 3\nstep = 5"), ExitCode::kOk);
  EXPECT_EQ(column("share"), "25 50 75 100");
}

TEST_F(Searches, CompareNamesWhatChangedAtAPointButNotTheSharesThatWereTried) {
  const auto search = [this](const std::string& keys, const char* range) {
    return sweep(regulated + "[[axis]]\nname = 'load'\ncases.a = {}\ncases.b = { " + keys +
                 " }\n[search]\nmax_slowdown = 1.4\n" + range);
  };
  ASSERT_EQ(search("core0.fidelity = 'fast'", ""), ExitCode::kOk) << err.str();
  ASSERT_EQ(vp({"compare", "--refresh", "kept", "o"}), ExitCode::kOk);
  ASSERT_EQ(search("core0.fidelity = 'fast', core2.program = 'mm_r'", "max = 60"), ExitCode::kOk);
  EXPECT_EQ(vp({"compare", "kept", "o"}), ExitCode::kAnswerIsNo);
  EXPECT_THAT(out.str(), testing::ContainsRegex("load=b +share +40 +20 "));
  EXPECT_THAT(out.str(), testing::HasSubstr("\n\nchanged: core2.program was idle and is mm_r, in load=b\n"
                                            "changed: search.max was 100 and is 60, in all runs\n1 regression"));
  ASSERT_EQ(search("core1.fidelity = 'fast'", ""), ExitCode::kOk);
  EXPECT_EQ(vp({"compare", "kept", "o"}), ExitCode::kAnswerIsNo);
  EXPECT_THAT(out.str(), testing::HasSubstr("FAILED: load=b: core0.fidelity was fast and is rtl"));
}

TEST_F(Searches, KeepsBelowABumpAndSaysThatThereIsOne) {
  cycles = [](const RunConfig& config) {
    return config.part<RegulatorConfig>().shares[1] >= 40 && config.part<RegulatorConfig>().shares[1] < 60 ? 200 : 100;
  };
  EXPECT_EQ(sweep(regulated + "[search]\nmax_slowdown = 1.5"), ExitCode::kOk);
  EXPECT_EQ(budget(0)["share"], 39);
  EXPECT_THAT(out.str(), testing::HasSubstr("but a larger one holds"));
}

TEST_F(Searches, KeepsTheDeadlinesAndTheSlowdownWhereBothAreBounded) {
  EXPECT_EQ(sweep(regulated, {"--max-missed-deadlines", "0"}), ExitCode::kBadInput);
  EXPECT_THAT(err.str(), testing::HasSubstr("there is no task"));
  figures = {"missed_deadlines"};
  disturb = [](const RunConfig& config, auto&, RunResult& result) {
    result.stats.set("missed_deadlines", std::max(config.part<RegulatorConfig>().shares[1] - 30, 0.0));
  };
  ASSERT_EQ(sweep(regulated + "baseline = false", {"--max-missed-deadlines", "0"}), ExitCode::kOk) << err.str();
  EXPECT_THAT(out.str(), testing::ContainsRegex("30% +0 +31% gives 1 missed deadline\n"));
  EXPECT_THAT(column("missed_deadlines"), testing::EndsWith(" 20 45 70"));
  EXPECT_EQ(vp({"report", "o"}), ExitCode::kOk);
  for (const auto& [slowdown, share] : {std::pair("1.2", 20), {"1.5", 32}}) {
    ASSERT_EQ(sweep(regulated + "[search]\nmax_missed_deadlines = 2", {"--max-slowdown", slowdown}), ExitCode::kOk);
    EXPECT_EQ(budget(0)["share"], share);
  }
}

TEST_F(Searches, ATaskThatGivesNoFigureKeepsNoDeadline) {
  figures = {"missed_deadlines"};
  disturb = [](auto&, auto&, RunResult& result) { result.stats.set("missed_deadlines", nullptr); };
  EXPECT_EQ(sweep(regulated, {"--max-missed-deadlines", "0"}), ExitCode::kAnswerIsNo);
  EXPECT_EQ(budget(0)["outcome"], "unknown");
}

TEST_F(Searches, GivesNoAnswerPastARunThatDidNotFinish) {
  disturb = [](const RunConfig& config, auto&, RunResult& result) {
    if (config.part<RegulatorConfig>().shares[1] == 25) result.status = RunStatus::kLimit;
  };
  EXPECT_EQ(sweep(regulated + "[search]\nmax_slowdown = 1.6"), ExitCode::kNoAnswer);
  EXPECT_EQ(budget(0)["outcome"], "unknown");
  EXPECT_EQ(column("largest_share"), "- - - -");
}

}  // namespace
}  // namespace vp
