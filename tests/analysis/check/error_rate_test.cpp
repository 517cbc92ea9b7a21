#include <cmath>
#include <random>

#include "analysis/check/distributions.h"
#include "bench/cone/pair_trials.h"
#include "bench/cone/trials.h"
#include "tests/analysis/check/helpers.h"

namespace vp::cone {
namespace {

constexpr std::size_t kTrials = 1000;
/// 1% and its sampling error: a true rate of 1% gives more than 15 in 1,000 one time in twenty.
constexpr double kMostFalse = 0.015;

double refuted_share(const Model& model, const TrialSettings& settings) {
  return Trials(model, 7).refuted_shares(settings, kTrials).at(0);
}

TEST(Distributions, MatchPublishedTables) {
  EXPECT_NEAR(chi_squared_threshold(0.01, 2), 9.2103, 1e-4);
  EXPECT_NEAR(chi_squared_threshold(0.01, 23), 41.6384, 1e-4);
  EXPECT_NEAR(student_tail(2.7638, 10), 0.01, 1e-5);
  EXPECT_NEAR(hotelling_tail(2 * 11 / 10.0 * 7.5594, 2, 11), 0.01, 1e-5);  // F(2, 10) at 1%.
  EXPECT_NEAR(student_threshold(0.01, 10), 2.7638, 1e-4);
  EXPECT_NEAR(hotelling_threshold(0.01, 2, 11), 2 * 11 / 10.0 * 7.5594, 1e-3);
  EXPECT_NEAR(normal_tail(2.3263), 0.01, 1e-5);
}

TEST(ErrorRate, HoldsWith23Counters) {
  ASSERT_EQ(haswell_m0().counters.size(), 23u);
  for (const std::size_t samples : {3, 10, 30}) {
    EXPECT_LE(refuted_share(haswell_m0(), {.samples = samples}), kMostFalse) << samples;
  }
}

TEST(ErrorRate, HoldsWith23AutocorrelatedCounters) {
  EXPECT_LE(refuted_share(haswell_m0(), {.samples = 400, .autocorrelation = 0.9}), kMostFalse);
}

// With one constraint, Bonferroni's correction leaves no reserve.
TEST(ErrorRate, HoldsWithOneConstraint) {
  for (const TrialSettings& settings : {TrialSettings{3, 0}, {30, 0}, {400, 0.9}, {3000, 0.9}}) {
    EXPECT_LE(refuted_share(independent_switches(1), settings), kMostFalse) << settings.samples;
  }
}

// All counters have the same mean, so each facet and each window is a chance to go wrong.
TEST(ErrorRate, HoldsWithManyTightFacetsAndAutocorrelation) {
  std::mt19937_64 random(1);
  Checker checker(independent_switches(8));
  double refuted = 0;
  for (std::size_t trial = 0; trial < kTrials; ++trial) {
    Observation observation(9);
    Counts sample(9, 10'000);
    for (int index = -50; index < 400; ++index) {
      for (auto& count : sample) count = *count * 9 / 10 + random() % 2000;
      if (index >= 0) observation.add(sample);
    }
    if (checker.check(observation).outcome == Outcome::kRefuted) ++refuted;
  }
  EXPECT_LE(refuted / kTrials, kMostFalse);
}

TEST(ErrorRate, HoldsWithSmallCounts) {
  std::mt19937_64 random(1);
  Checker checker(instantiate(parse_family(kEqual)));
  for (const std::size_t samples : {5, 30, 200}) {
    double refuted = 0;
    for (std::size_t trial = 0; trial < kTrials; ++trial) {
      Rows rows;
      while (rows.size() < samples) rows.push_back({4 * (random() % 2), 4 * (random() % 2)});
      if (checker.check(observe(rows)).outcome == Outcome::kRefuted) ++refuted;
    }
    EXPECT_LE(refuted / kTrials, kMostFalse) << samples;
  }
}

TEST(ErrorRate, HoldsUnderDriftAndSkew) {
  std::uint64_t seed = 100;
  for (const PairNoise& noise : promised_noises()) {
    for (const std::size_t samples : {10, 20, 50}) {
      for (const bool equality : {false, true}) {
        EXPECT_LE(run_pair_trials({noise, equality, samples}, kTrials, ++seed).refuted, 0.02)
            << noise.name << ", " << samples;
      }
    }
  }
}

TEST(ErrorRate, HoldsWithRareBurstsInALongTrace) {
  EXPECT_LE(run_pair_trials({.noise = kBurstNoise, .samples = 200}, kTrials, 7).refuted, 0.02);
}

TEST(Power, SurvivesTheCautionAboutDriftAndSkew) {
  EXPECT_GE(run_pair_trials({.samples = 200, .violation = 4.5 / std::sqrt(200)}, kTrials, 7).refuted, 0.8);
  EXPECT_GE(run_pair_trials({.samples = 10, .violation = 20}, kTrials, 7).refuted, 0.99);
  EXPECT_GE(run_pair_trials({.equality = true, .samples = 50}, kTrials, 7).consistent, 0.9);
}

TEST(Power, IsGreaterInSeparateRunsThanInAShortTimeSeries) {
  const OutcomeShares series = run_pair_trials({.samples = 10, .violation = 3}, kTrials, 7);
  EXPECT_LE(series.refuted, 0.5);
  EXPECT_LE(series.consistent, 0.01);
  const PairNoise runs{.kind = Noise::Kind::kSeparateRuns};
  EXPECT_GE(run_pair_trials({.noise = runs, .samples = 10, .violation = 3}, kTrials, 7).refuted, 0.9);
}

constexpr int kFewTrials = 300;

/// Eight standard errors are not always beyond a drift of 0.95, but must not pass.
void expect_no_pass(Trials& trials, std::size_t samples, double autocorrelation) {
  Checker checker(haswell_m0());
  int passed = 0;
  for (int trial = 0; trial < kFewTrials; ++trial) {
    passed += checker.check(trials.next({samples, autocorrelation, 8})).outcome == Outcome::kConsistent;
  }
  EXPECT_LE(passed, 0.05 * kFewTrials);
}

/// Twice as many must refute.
void expect_power(std::size_t samples, double autocorrelation) {
  Trials trials(haswell_m0(), 7);
  expect_no_pass(trials, samples, autocorrelation);
  EXPECT_GE(trials.refuted_shares({samples, autocorrelation, 16}, kFewTrials).at(0), 0.95);
}

TEST(Power, DoesNotPassEightStandardErrorsIn30Samples) {
  Trials trials(haswell_m0(), 7);
  expect_no_pass(trials, 30, 0);
}

TEST(Power, NoticesEightStandardErrorsIn50Samples) { expect_power(50, 0); }

TEST(Power, NoticesEightStandardErrorsUnderAutocorrelation) { expect_power(400, 0.9); }

TEST(EffectiveSamples, ShrinkWithAutocorrelation) {
  Trials trials(haswell_m0(), 1);
  Checker checker(haswell_m0());
  EXPECT_NEAR(checker.check(trials.next({.samples = 400})).effective_samples, 400, 80);
  EXPECT_NEAR(checker.check(trials.next({.samples = 19'000, .autocorrelation = 0.9})).effective_samples, 1000, 250);
}

}  // namespace
}  // namespace vp::cone
