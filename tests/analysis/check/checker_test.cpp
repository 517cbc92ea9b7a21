#include <cmath>
#include <random>

#include "analysis/check/one_constraint.h"
#include "bench/cone/trials.h"
#include "common/input_error.h"
#include "tests/analysis/check/helpers.h"

namespace vp::cone {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class EveryRegion : public testing::TestWithParam<Region> {
 protected:
  static Verdict check(const std::string& fdl, const Rows& rows) {
    return check_rows(fdl, rows, {.region = GetParam()});
  }
};
INSTANTIATE_TEST_SUITE_P(, EveryRegion, testing::Values(Region::kEllipsoid, Region::kBox, Region::kIndependent));

TEST_P(EveryRegion, RefutesSmallCountsWithoutNoise) {
  const Verdict verdict = check(kAtMost, Rows(30, {9, 10}));
  ASSERT_EQ(verdict.outcome, Outcome::kRefuted);
  const Violation& violation = verdict.violations.at(0);
  EXPECT_EQ(violation.text, "a <= b");
  EXPECT_EQ(violation.excess, 30);
  EXPECT_FALSE(violation.standard_errors);
  EXPECT_FALSE(violation.window);
  EXPECT_EQ(violation.repair, "a path that counts more a than b");
  ASSERT_EQ(verdict.certificate.size(), 2u);
  EXPECT_EQ(verdict.certificate[1].counter, "a");
  EXPECT_EQ(verdict.certificate[1].value, 1);
}

TEST_P(EveryRegion, PassesDataOnTheBoundaryAtAnyMagnitude) {
  for (const std::uint64_t base : {0ULL, 7ULL, 1'000'000'000'001ULL, (1ULL << 53) + 1, ~0ULL - 1000}) {
    Rows rows;
    for (std::uint64_t index = 0; index < 31; ++index) rows.emplace_back(2, base + index * index);
    const CheckOptions no_allowances{.region = GetParam(), .in_flight = 0, .tolerance = 0};
    EXPECT_EQ(check_rows(kAtMost, rows, no_allowances).outcome, Outcome::kConsistent) << base;
    EXPECT_EQ(check_rows(kEqual, rows, no_allowances).outcome, Outcome::kConsistent) << base;
  }
}

TEST_P(EveryRegion, WritesBothSidesOfAnEqualityAlike) {
  const Verdict more_a = check(kEqual, Rows(30, {10, 20}));
  const Verdict more_b = check(kEqual, Rows(30, {20, 10}));
  EXPECT_THAT(texts_of(more_a), ElementsAre("b == a"));
  EXPECT_THAT(texts_of(more_b), ElementsAre("b == a"));
  EXPECT_TRUE(more_a.violations.at(0).equality);
  EXPECT_EQ(more_a.violations.at(0).repair, "a path that counts more a than b");
  EXPECT_EQ(more_b.violations.at(0).repair, "a path that counts more b than a");
}

TEST(Checker, RefutesByACombinationWhereNoFacetFailsAlone) {
  // The mean is (c, a, b) = (1000, 1001, 1001), and a - b is very noisy.
  std::mt19937_64 random(1);
  Rows rows;
  while (rows.size() < 40) {
    const std::uint64_t swing = random() % 100;
    rows = rows + Rows{{1000, 1001 + swing, 1001 - swing}, {1000, 1001 - swing, 1001 + swing}};
  }
  for (const Region region : {Region::kEllipsoid, Region::kBox}) {
    EXPECT_THAT(texts_of(check_rows(kTwoBounds, rows, {.region = region})), ElementsAre("a + b <= 2 * c"));
  }
  EXPECT_EQ(check_rows(kTwoBounds, rows, {.region = Region::kIndependent}).outcome, Outcome::kConsistent);
}

TEST(Checker, RefutesWhatTheBoxPasses) {
  // The mean is (a, b) = (112, 100), with the covariance diag(4, 9), times 100 to keep the counts positive.
  Rows rows;
  for (int index = 0; index < 100; ++index) {
    rows.push_back({10'000 + (index % 2 == 0 ? 2985 : -2985), 11'200 + (index % 4 < 2 ? 1990 : -1990)});
  }
  EXPECT_EQ(check_rows(kAtMost, rows, {.region = Region::kBox}).outcome, Outcome::kConsistent);
  const Verdict verdict = check_rows(kAtMost, rows);
  ASSERT_EQ(verdict.outcome, Outcome::kRefuted);
  EXPECT_NEAR(verdict.violations.at(0).standard_errors.value(), std::sqrt(144.0 / 13), 0.01);
}

TEST(Checker, RanksViolationsByStandardErrors) {
  Rows rows;
  for (std::uint64_t index = 0; index < 30; ++index) rows.push_back({1000, 1500 + index % 2 * 100, 1100 + index % 2});
  EXPECT_THAT(texts_of(check_rows(kTwoBounds, rows)), ElementsAre("b <= c", "a <= c"));
  EXPECT_THAT(texts_of(check_rows(kTwoBounds, rows, {.exact = true})), ElementsAre("a <= c", "b <= c"));
}

TEST(Checker, ProjectsAnUnmeasuredCounterAway) {
  // a <= b <= c, so a <= c without b.
  const std::string chain =
      "FLOW { incr c; switch B { No => done; Yes => incr b; }; switch A { No => done; Yes => incr a; }; done; }";
  const Verdict passed = check_rows(chain, Rows(30, {10, std::nullopt, 5}));
  EXPECT_EQ(passed.outcome, Outcome::kConsistent);
  EXPECT_THAT(passed.unmeasured, ElementsAre("b"));
  EXPECT_THAT(texts_of(check_rows(chain, Rows(30, {5, std::nullopt, 10}))), ElementsAre("a <= c"));
}

TEST(Checker, IsInconclusiveWithoutEvidence) {
  EXPECT_THAT(check_rows(kAtMost, {{1, 100}}).reason, HasSubstr("one sample"));
  EXPECT_EQ(check_rows(kAtMost, {{1, 100}}).outcome, Outcome::kInconclusive);
  EXPECT_EQ(check_rows(kAtMost, Rows(30, Counts(2)), {.exact = true}).outcome, Outcome::kInconclusive);
  EXPECT_EQ(Checker(independent_switches(1)).check(Observation(2)).outcome, Outcome::kInconclusive);
  EXPECT_EQ(check_rows(kAtMost, {{100, 130}, {100, 400}}).outcome, Outcome::kInconclusive);
}

TEST(Checker, AllowsTheBiasThatItIsGiven) {
  for (const std::size_t samples : {1, 30}) {
    const Rows rows(samples, {100'000, 101'000});
    EXPECT_EQ(check_rows(kAtMost, rows, {.tolerance = 0.005}).outcome, Outcome::kConsistent);
    EXPECT_EQ(check_rows(kAtMost, rows, {.tolerance = 0.004}).outcome, Outcome::kRefuted);
  }
}

TEST(Checker, AllowsTwoCountsForEachRequestInFlight) {
  const Rows rows(30, {9, 10});
  EXPECT_EQ(check_rows(kAtMost, rows, {.in_flight = 15}).outcome, Outcome::kConsistent);
  EXPECT_THAT(check_rows(kAtMost, rows, {.in_flight = 15}).notes, Contains(HasSubstr("break a <= b by 30")));
  EXPECT_EQ(check_rows(kAtMost, rows, {.in_flight = 14}).outcome, Outcome::kRefuted);
}

TEST(Checker, PassesRequestsThatStraddleSamples) {
  std::mt19937_64 random(2);
  Rows rows;
  std::uint64_t under_way = 64;
  while (rows.size() < 200) {
    const std::uint64_t started = rows.size() % 50 < 25 ? 100'000 : 64;
    const std::uint64_t left = rows.size() == 199 ? 0 : random() % 64;
    rows.push_back({started, started + under_way - left});
    under_way = left;
  }
  EXPECT_EQ(check_rows(kEqual, rows).outcome, Outcome::kConsistent);
}

TEST(Checker, SharesTheErrorLevelAmongObservations) {
  Rows rows;
  for (int index = 0; index < 30; ++index) rows.push_back({1000, index % 2 == 0 ? 1018 : 998});
  EXPECT_EQ(check_rows(kAtMost, rows).outcome, Outcome::kRefuted);
  EXPECT_EQ(check_rows(kAtMost, rows, {.observations = 100}).outcome, Outcome::kConsistent);
  EXPECT_EQ(check_rows(kAtMost, rows, {.level = 0.9999}).outcome, Outcome::kConsistent);
}

TEST(Checker, JudgesThreeRunsOfVeryDifferentSizes) {
  const Rows rows{{1000, 2000}, {52'000, 100'000}, {4'000'000, 8'200'000}};
  EXPECT_EQ(check_with_noise(kAtMost, rows, {.kind = Noise::Kind::kSeparateRuns}).outcome, Outcome::kRefuted);
  EXPECT_EQ(check_rows(kAtMost, rows).outcome, Outcome::kInconclusive);  // Three intervals cannot rule out a drift.
  EXPECT_EQ(check_rows(kAtMost, {{2000, 1000}, {100'000, 52'000}, {8'200'000, 4'000'000}}).outcome,
            Outcome::kConsistent);
}

TEST(Checker, IsNotBlindedByPhasesOrAShortLastSample) {
  const auto check = [](std::uint64_t growth) {
    Rows rows;
    for (std::uint64_t index = 0; index < 29; ++index) {
      const std::uint64_t size = 10ULL << (index / 5 * 4);
      const std::uint64_t b = size * (1 + growth * (index / 5));
      rows.push_back({b, b + size + index * index % 7});
    }
    return check_rows(kAtMost, rows + Rows{{3, 2}}, {.windows = false});
  };
  EXPECT_EQ(check(0).violations.at(0).evidence, "t test of the relative excess; fails in 29 of 30 samples");
  // A ratio that sinks from 2 to 7 / 6 may be a drift.
  EXPECT_EQ(check(1).outcome, Outcome::kInconclusive);
}

TEST(Checker, FindsAPhaseThatTheMeanHides) {
  for (const std::size_t length : {16, 4096}) {
    const Rows rows = Rows(length, {100, 20}) + Rows(length, {100, 110});
    EXPECT_EQ(check_rows(kAtMost, rows, {.windows = false}).outcome, Outcome::kConsistent);
    const Verdict verdict = check_rows(kAtMost, rows);
    ASSERT_EQ(verdict.outcome, Outcome::kRefuted);
    EXPECT_EQ(verdict.violations.at(0).window.value().first, length + 1);
    EXPECT_EQ(verdict.violations.at(0).window.value().last, 2 * length);
    EXPECT_EQ(verdict.violations.at(0).excess, 10 * length);
  }
}

TEST(Checker, FindsAShortNoisyPhase) {
  std::mt19937_64 random(3);
  Rows rows;
  for (int index = 0; index < 300; ++index) {
    rows.push_back({10'000 + random() % 200, (index >= 130 && index < 190 ? 10'500 : 6000) + random() % 200});
  }
  const Window window = check_rows(kAtMost, rows).violations.at(0).window.value();
  EXPECT_GT(window.first, 130u);
  EXPECT_LE(window.last, 190u);
}

Rows with_phase(int samples, int first, int last) {
  std::mt19937_64 random(3);
  Rows rows;
  for (int sample = 1; sample <= samples; ++sample) {
    rows.push_back({1000 + random() % 30, (sample >= first && sample <= last ? 1500 : 500) + random() % 30});
  }
  return rows;
}

TEST(Checker, FindsASharpPhaseOfAFewSamples) {
  for (const auto& [first, last] : {std::pair(1, 4), {38, 42}, {51, 58}, {97, 100}}) {
    const Verdict verdict = check_rows(kAtMost, with_phase(100, first, last));
    ASSERT_EQ(verdict.outcome, Outcome::kRefuted) << first;
    EXPECT_EQ(verdict.violations.at(0).window.value().first, first);
    EXPECT_EQ(verdict.violations.at(0).window.value().last, last);
  }
}

TEST(Checker, DoubtsAPhaseThatOnlyADriftCouldExplain) {
  for (const int length : {5, 14}) {
    std::mt19937_64 random(3);
    Rows rows;
    for (int sample = 1; sample <= 60; ++sample) {
      rows.push_back({600 + random() % 30, (sample > 21 && sample <= 21 + length ? 800 : 400) + random() % 30});
    }
    const Verdict verdict = check_rows(kAtMost, rows);
    EXPECT_EQ(verdict.outcome, Outcome::kInconclusive) << length;
    EXPECT_THAT(verdict.in_doubt, ElementsAre("a <= b"));
    EXPECT_THAT(verdict.reason, HasSubstr("in samples 22 to " + std::to_string(21 + length)));
  }
}

TEST(Checker, TakesNoFlatStretchOfASmallCountForAPhase) {
  for (const std::uint64_t unit : {1, 64}) {
    const auto flat = [&](std::size_t samples, std::uint64_t a) { return Rows(samples, {1000 * unit, a * unit}); };
    const Rows rows = flat(2, 1000) + flat(4, 1001) + flat(2, 1000) + flat(4, 999) + flat(4, 1000);
    EXPECT_EQ(check_rows(kEqual, rows).outcome, Outcome::kConsistent) << unit;
  }
}

TEST(Checker, NotesAPhaseTooShortToRefute) {
  const Verdict verdict = check_rows(kAtMost, with_phase(100, 50, 51));
  EXPECT_EQ(verdict.outcome, Outcome::kConsistent);
  EXPECT_THAT(verdict.notes, ElementsAre(HasSubstr("in samples 50 to 51, too briefly")));
  EXPECT_THAT(check_rows(kAtMost, with_phase(5000, 2001, 2016)).notes,
              ElementsAre(HasSubstr("samples 2,001 to 2,016")));
}

TEST(Checker, TakesNoRunOfAScaledCountForAPhase) {
  std::mt19937_64 random(5);
  int refuted = 0;
  for (int trial = 0; trial < 300; ++trial) {
    Rows rows;
    for (int index = 0; index < 400; ++index) rows.push_back({249 + random() % 3, random() % 4 == 0 ? 1000 : 0});
    const Observation observation = observe(rows);
    const MeasuredCone cone(instantiate(parse_family(kAtMost)), {true, true});
    const Series series(observation, cone, {}, true, {});
    for (const HalfSpace& constraint : cone.constraints()) {
      refuted += find_sharp_phase(series, constraint, 0.01, Drift::kHidden).value_or(BlockRange{0, 0}).size() >=
                 kShortestWindow;
    }
  }
  EXPECT_LE(refuted, 3);
}

TEST(Checker, ExplainsAPassWithFewPaths) {
  for (const bool exact : {false, true}) {
    const Verdict verdict = check_rows(kTwoBounds, Rows(10, {100, 70, 40}), {.exact = exact, .flows = true});
    EXPECT_LE(verdict.flows.size(), 3u);
    EXPECT_THAT(verdict.flows.at(0).decisions, Contains("A=Yes"));
    auto totals = explained_by(verdict);
    EXPECT_NEAR(totals["c"], 1000, 1e-6);
    EXPECT_NEAR(totals["a"], 700, 1e-6);
    EXPECT_NEAR(totals["b"], 400, 1e-6);
  }
}

TEST(Checker, DoesNotTrustABoxFromFewerSamplesThanCounters) {
  const Verdict verdict =
      Checker(haswell_m0()).check(Trials(haswell_m0(), 1).next({.samples = 10}), {.region = Region::kBox});
  EXPECT_EQ(verdict.outcome, Outcome::kConsistent);
  EXPECT_THAT(verdict.notes, Contains(HasSubstr("too few samples")));
}

TEST(Checker, RefusesOptionsOutOfRange) {
  const Rows rows(2, {1, 1});
  EXPECT_THROW(check_rows(kAtMost, rows, {.level = 1}), InputError);
  EXPECT_THROW(check_rows(kAtMost, rows, {.level = NAN}), InputError);
  EXPECT_THROW(check_rows(kAtMost, rows, {.tolerance = -0.1}), InputError);
}

}  // namespace
}  // namespace vp::cone
