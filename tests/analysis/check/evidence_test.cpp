// What a verdict rests on: the samples around gaps, the kind of noise, and how much could have been found.

#include <algorithm>
#include <random>
#include <regex>

#include "analysis/check/views.h"
#include "tests/analysis/check/helpers.h"

namespace vp::cone {
namespace {

constexpr auto kGap = std::nullopt;
/// a <= b <= c. The counters are c, b, a.
constexpr const char* kNested =
    "FLOW { incr c; switch B { No => done; Yes => incr b; }; switch A { No => done; Yes => incr a; }; done; }";

/// b and a, each with independent noise of up to 200.
Rows noisy_pairs(std::size_t samples, std::uint64_t b, std::uint64_t a) {
  std::mt19937_64 random(4);
  Rows rows;
  while (rows.size() < samples) rows.push_back({b + random() % 200, a + random() % 200});
  return rows;
}

TEST(Gaps, CostOnlyTheirSamplesInEveryTest) {
  for (const std::size_t samples : {40, 5000}) {
    Rows rows = noisy_pairs(samples, 1000, 2000);
    mpz_class excess;
    for (std::size_t index = 0; index < samples; ++index) {
      if (index % 4 == 0) {
        rows[index][index / 4 % 2] = kGap;
      } else {
        excess += *rows[index][1] - *rows[index][0];
      }
    }
    for (const CheckOptions& options : {CheckOptions{}, {.region = Region::kBox}, {.exact = true}}) {
      EXPECT_EQ(check_rows(kAtMost, rows, options).violations.at(0).excess, excess);
    }
  }
}

TEST(Gaps, LeaveEachConstraintItsOwnSamples) {
  const Verdict verdict = check_rows(kTwoBounds, Rows(20, {100, 150, kGap}) + Rows(10, {100, kGap, 120}));
  ASSERT_THAT(texts_of(verdict), testing::ElementsAre("a <= c", "b <= c"));
  EXPECT_EQ(verdict.violations[0].excess, 20 * 50);
  EXPECT_EQ(verdict.violations[1].excess, 10 * 20);
}

TEST(Gaps, DoNotHideWhatFollowsThroughTheMissingCounter) {
  const Rows rows = Rows(3, {100, 90, 80}) + Rows(200, {100, kGap, 150});
  EXPECT_THAT(texts_of(check_rows(kNested, rows)), testing::ElementsAre("a <= c"));
}

TEST(Gaps, DoNotShiftAWindow) {
  const Rows rows = Rows(7, {kGap, 5}) + Rows(16, {100, 20}) + Rows(16, {100, 110});
  const Window window = check_rows(kAtMost, rows).violations.at(0).window.value();
  EXPECT_EQ(window.first, 24u);
  EXPECT_EQ(window.last, 39u);
}

TEST(Gaps, HaveRequestsInFlightOnBothSides) {
  Rows rows;
  while (rows.size() < 30) rows = rows + Rows{{10, 12}, {kGap, 8}};
  EXPECT_EQ(check_rows(kEqual, rows, {.exact = true, .in_flight = 1}).outcome, Outcome::kConsistent);
  EXPECT_EQ(check_rows(kEqual, Rows(15, {10, 12}), {.exact = true, .in_flight = 1}).outcome, Outcome::kRefuted);
}

TEST(Untested, CountersThatNeverMeetProveNothing) {
  for (const Rows& rows : {Rows(30, {kGap, 5}), Rows(15, {kGap, 5}) + Rows(15, {1, kGap})}) {
    for (const bool exact : {false, true}) {
      const Verdict verdict = check_rows(kAtMost, rows, {.exact = exact});
      EXPECT_EQ(verdict.outcome, Outcome::kInconclusive);
      EXPECT_THAT(verdict.untested, testing::ElementsAre("a <= b"));
    }
  }
}

TEST(Untested, AreNamedBesideAPass) {
  const Verdict verdict = check_rows(kTwoBounds, Rows(30, {100, 50, kGap}) + Rows{{100, 50, 500}});
  EXPECT_EQ(verdict.outcome, Outcome::kConsistent);
  EXPECT_THAT(verdict.untested, testing::ElementsAre("b <= c"));
}

TEST(NoNoise, AllowsOnlyForRequestsInFlight) {
  const Noise none{.kind = Noise::Kind::kNone, .in_flight = 4};
  const Rows even(50, {1'000'000'000, 1'000'000'000});
  EXPECT_EQ(check_with_noise(kEqual, even + Rows{{0, 8}}, none).sensitivity.value().excess, 9);
  EXPECT_EQ(check_with_noise(kEqual, even + Rows{{0, 9}}, none).outcome, Outcome::kRefuted);
  EXPECT_EQ(check_with_noise(kEqual, even + Rows{{0, 9}}, none, {.in_flight = 5}).outcome, Outcome::kConsistent);
  EXPECT_EQ(check_with_noise(kEqual, {{0, 9}}, none).outcome, Outcome::kRefuted);
}

TEST(NoNoise, AQueueThatFillsAndDrainsGetsANote) {
  const Noise none{.kind = Noise::Kind::kNone};
  const Rows even(30, {1000, 1000});
  const Rows filled = even + Rows(6, {1000, 900}) + even;
  const Rows drained = filled + Rows(6, {1000, 1100}) + even;
  const Verdict verdict = check_with_noise(kEqual, drained, none);
  EXPECT_EQ(verdict.outcome, Outcome::kConsistent);
  EXPECT_THAT(verdict.notes, testing::Contains(testing::ContainsRegex("by 600 in samples 31 to 36.*--in-flight")));
  EXPECT_THAT(check_with_noise(kEqual, drained, none, {.in_flight = 300}).notes, testing::IsEmpty());
  EXPECT_EQ(check_with_noise(kEqual, filled, none).outcome, Outcome::kRefuted);
}

TEST(Repeats, AreTestedByStudentsTWithTheirErrorsAddedUp) {
  // With 9 degrees of freedom, the threshold at 1% is 2.821.
  const Noise noise{.standard_errors = {400, 600}, .repeats = 10};
  const auto check = [&](std::uint64_t excess) {
    return check_with_noise(kAtMost, {{100'000, 100'000 + excess}}, noise);
  };
  EXPECT_NEAR(check(2850).violations.at(0).standard_errors.value(), 2.85, 1e-9);
  EXPECT_EQ(check(2800).outcome, Outcome::kInconclusive);
  EXPECT_NEAR(check(1000).sensitivity.value().excess, 2824, 1);
}

TEST(Sensitivity, IsWhereTheVerdictTurns) {
  const Rows rows = noisy_pairs(100, 100'000, 100'000);
  const Vector totals = observe(rows).totals();
  const double missing =
      check_rows(kAtMost, rows).sensitivity.value().excess - mpz_class(totals[1] - totals[0]).get_d();
  const auto step = static_cast<std::uint64_t>(missing / 100);
  EXPECT_NE(check_rows(kAtMost, noisy_pairs(100, 100'000, 100'000 + step)).outcome, Outcome::kRefuted);
  EXPECT_EQ(check_rows(kAtMost, noisy_pairs(100, 100'000, 100'001 + step)).outcome, Outcome::kRefuted);
}

TEST(Sensitivity, IsOfTheTightestConstraint) {
  EXPECT_EQ(check_rows(kTwoBounds, Rows(10, {100, 20, 95})).sensitivity.value().text, "b <= c");
}

TEST(Doubt, SaysHowManySamplesWouldSettleIt) {
  const Verdict verdict = check_rows(kAtMost, noisy_pairs(12, 100'000, 100'080));
  ASSERT_EQ(verdict.outcome, Outcome::kInconclusive);
  EXPECT_THAT(verdict.in_doubt, testing::ElementsAre("a <= b"));
  std::smatch match;
  ASSERT_TRUE(std::regex_search(verdict.reason, match, std::regex("about (\\d+) samples would settle it")));
  const std::size_t samples = std::stoul(match[1]);
  EXPECT_GT(samples, 12u);
  EXPECT_LT(samples, 100u);
  EXPECT_EQ(check_rows(kAtMost, noisy_pairs(2 * samples, 100'000, 100'080)).outcome, Outcome::kRefuted);
}

TEST(Doubt, CoversTotalsThatFailGrosslyUnderGreatNoise) {
  const Rows two{{1000, 1'000'000}, {2000, 1000}};
  const Rows four{{1000, 5000}, {1000, 9000}, {1000, 990}, {1000, 7000}};
  // Its excess is small, but no excess at all could have been found.
  const Rows blind{{1000, 1900}, {1000, 200}};
  for (const Rows& rows : {two, four, blind, noisy_pairs(5, 1000, 500) + noisy_pairs(5, 1000, 3000)}) {
    const Verdict verdict = check_rows(kAtMost, rows);
    EXPECT_EQ(verdict.outcome, Outcome::kInconclusive) << rows.size();
    EXPECT_THAT(verdict.reason, testing::HasSubstr("samples would settle it"));
  }
  EXPECT_THAT(check_rows(kAtMost, two).reason, testing::HasSubstr("by 998,000,"));
  EXPECT_EQ(check_rows(kAtMost, two, {.region = Region::kIndependent}).outcome, Outcome::kInconclusive);
}

TEST(Views, LeaveOutBlocksThatLackACounter) {
  const std::vector<BlockExcess> blocks = excess_over_time(observe({{1, 5}, {kGap, 9}, {7, 4}}), {-1, 2});
  ASSERT_EQ(blocks.size(), 2u);
  EXPECT_EQ(blocks[0].excess, 9);
  EXPECT_EQ(blocks[1].window.first, 3u);
  EXPECT_EQ(blocks[1].excess, 1);
}

TEST(Views, OutlineReachesAsFarAsTheTestAllows) {
  const Rows rows = noisy_pairs(100, 100'000, 100'000);
  const CheckOptions options{.in_flight = 0, .tolerance = 0};
  const ConfidenceOutline region = confidence_outline(observe(rows), 0, 1, options).value();
  double reach = 0;
  for (const auto& [b, a] : region.outline) reach = std::max(reach, (region.mean[1] - region.mean[0]) - (a - b));
  const double allowed = check_rows(kAtMost, rows, options).sensitivity.value().excess / 100;
  EXPECT_NEAR(reach, allowed, 0.05 * allowed);
  EXPECT_EQ(confidence_outline(observe(rows), 0, 1, {.exact = true}).value().outline.size(), 1u);
}

}  // namespace
}  // namespace vp::cone
