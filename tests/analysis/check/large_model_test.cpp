#include <fmt/core.h>

#include <functional>
#include <random>

#include "bench/cone/trials.h"
#include "tests/analysis/check/helpers.h"

namespace vp::cone {
namespace {

constexpr std::size_t kSwitches = 40;

/// About 10,000 requests, and each switch taken by about 100 * (1 + its number) of them, until `change` has its say.
Rows switch_rows(std::size_t samples, const std::function<void(Counts&, std::size_t sample)>& change) {
  std::mt19937_64 random(1);
  Rows rows;
  while (rows.size() < samples) {
    Counts row{10'000 + random() % 100};
    while (row.size() <= kSwitches) row.emplace_back(100 * row.size() + random() % 100);
    change(row, rows.size());
    rows.push_back(row);
  }
  return rows;
}

/// Forty switches, and a last counter `sum` that equals c0 + c1. No constraint of the form a <= b says so.
Model switches_with_sum(std::size_t switches = kSwitches) {
  std::string text = "FLOW { incr requests;";
  for (std::size_t index = 0; index < switches - 1; ++index) {
    text += fmt::format("switch S{0} {{ Yes => incr c{0}; No => pass; }};", index);
  }
  return instantiate(
      parse_family(text + "switch S0 { Yes => incr sum; No => pass; }; switch S1 { Yes => incr sum; No => done; }; }"));
}

TEST(LargeModel, PassesWithFlows) {
  Checker checker(independent_switches(kSwitches));
  const Observation observation = observe(switch_rows(30, [](Counts& row, std::size_t) { row[5] = row[0]; }));
  for (const CheckOptions& options :
       {CheckOptions{.flows = true}, {.exact = true, .flows = true}, {.region = Region::kIndependent, .flows = true}}) {
    const Verdict verdict = checker.check(observation, options);
    ASSERT_EQ(verdict.outcome, Outcome::kConsistent);
    EXPECT_LE(verdict.flows.size(), kSwitches + 1);
    auto totals = explained_by(verdict);
    for (std::size_t counter = 0; counter <= kSwitches; ++counter) {
      EXPECT_NEAR(totals[checker.model().counters[counter]], observation.totals()[counter].get_d(), 1e-3);
    }
  }
}

TEST(LargeModel, NamesEachSwitchThatIsTakenTooOften) {
  const Rows rows = switch_rows(30, [](Counts& row, std::size_t) {
    row[8] = 10'200;
    row[31] = 12'000;
  });
  EXPECT_THAT(texts_of(Checker(independent_switches(kSwitches)).check(observe(rows))),
              testing::ElementsAre("c30 <= requests", "c7 <= requests"));
}

TEST(LargeModel, LearnsAConstraintThatItCannotList) {
  Checker checker(switches_with_sum());
  const auto with_extra = [](std::uint64_t extra, std::size_t samples, std::size_t from = 0) {
    return observe(switch_rows(samples, [=](Counts& row, std::size_t sample) {
      row.back() = *row[1] + *row[2] + (sample >= from ? extra : 0) + sample % 3 - 1;
    }));
  };
  for (const std::size_t samples : {12, 120}) {
    EXPECT_EQ(checker.check(with_extra(0, samples)).outcome, Outcome::kConsistent);
    EXPECT_EQ(checker.check(with_extra(0, samples), {.exact = true}).outcome, Outcome::kConsistent);
    Observation runs = with_extra(20, samples);
    runs.set_noise({.kind = Noise::Kind::kSeparateRuns});
    EXPECT_THAT(texts_of(checker.check(runs)), testing::ElementsAre("sum == c0 + c1"));
    EXPECT_EQ(checker.check(with_extra(20, samples), {.exact = true}).outcome, Outcome::kRefuted);
  }
  // Half of 12 intervals cannot rule out a drift.
  EXPECT_THAT(checker.check(with_extra(20, 12)).in_doubt, testing::ElementsAre("sum == c0 + c1"));
  EXPECT_THAT(texts_of(checker.check(with_extra(20, 120))), testing::ElementsAre("sum == c0 + c1"));
  EXPECT_EQ(checker.check(with_extra(20, 120), {.region = Region::kBox}).outcome, Outcome::kRefuted);
  EXPECT_GT(checker.check(with_extra(50, 240, 210)).violations.at(0).window.value().first, 210u);
}

TEST(LargeModel, AnswersExactlyAndByTheBoxBeyondTheLimitOfTheGeneralSolver) {
  constexpr std::size_t kMany = 100;
  Checker checker(switches_with_sum(kMany));
  const auto with_extra = [](std::uint64_t unit, std::uint64_t extra_once, std::uint64_t extra_always) {
    std::mt19937_64 random(1);
    Rows rows;
    while (rows.size() < 150) {
      Counts row{10'000 * unit};
      while (row.size() < kMany) row.emplace_back(row.size() % 9 == 0 ? 0 : (50 * row.size() + random() % 100) * unit);
      row.emplace_back(*row[1] + *row[2] + extra_always + (rows.empty() ? extra_once : 0));
      rows.push_back(row);
    }
    return observe(rows);
  };
  EXPECT_EQ(checker.check(with_extra(1000, 0, 0), {.exact = true}).outcome, Outcome::kConsistent);
  EXPECT_THAT(texts_of(checker.check(with_extra(1000, 1, 0), {.exact = true})), testing::ElementsAre("sum == c0 + c1"));
  EXPECT_EQ(checker.check(with_extra(1000, 1, 0), {.exact = true, .in_flight = 1}).outcome, Outcome::kConsistent);
  EXPECT_EQ(checker.check(with_extra(1, 0, 0), {.region = Region::kBox}).outcome, Outcome::kConsistent);
  EXPECT_EQ(checker.check(with_extra(1, 0, 20), {.region = Region::kBox}).outcome, Outcome::kRefuted);

  const Verdict beyond_doubles = checker.check(with_extra(1'000'000'000'000, 0, 0), {.exact = true});
  EXPECT_EQ(beyond_doubles.outcome, Outcome::kInconclusive);
  EXPECT_THAT(beyond_doubles.reason, testing::HasSubstr("limited to 64 counters"));
}

}  // namespace
}  // namespace vp::cone
