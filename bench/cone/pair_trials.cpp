#include "bench/cone/pair_trials.h"

#include <array>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <random>

#include "analysis/check/checker.h"
#include "analysis/model/family.h"

namespace vp::cone {
namespace {

/// A fifth of normal values exceed this.
constexpr double kBurstThreshold = 0.8416;

class NoiseSource {
 public:
  NoiseSource(const PairNoise& noise, std::mt19937_64& random) : noise_(noise), random_(random), state_(normal()) {}

  double next(double scale) {
    state_ = noise_.drift * state_ + std::sqrt(1 - noise_.drift * noise_.drift) * normal();
    double value = state_;
    if (noise_.shape == PairNoise::Shape::kLogNormal) value = std::exp(value) - std::exp(0.5);
    if (noise_.shape == PairNoise::Shape::kBursts) value = value > kBurstThreshold ? 4 : -1;
    if (noise_.shape == PairNoise::Shape::kStudent) {
      const std::array terms{normal(), normal(), normal()};
      value *= std::sqrt(3) / std::hypot(terms[0], terms[1], terms[2]);
    }
    return scale * value + noise_.fast * normal();
  }

 private:
  // Boost's gives the same numbers with every standard library.
  double normal() { return boost::random::normal_distribution<double>()(random_); }

  const PairNoise& noise_;
  std::mt19937_64& random_;
  double state_;
};

std::optional<std::uint64_t> count_with(const PairNoise& noise, double value) {
  return noise.quantum * std::llround(std::max(0.0, noise.level + noise.unit * value));
}

}  // namespace

std::vector<PairNoise> promised_noises() {
  using enum PairNoise::Shape;
  return {kIndependentNoise,
          {.name = "AR(1) 0.5", .drift = 0.5},
          {.name = "AR(1) 0.9", .drift = 0.9},
          {.name = "Student's t", .shape = kStudent},
          {.name = "Log-normal on a", .shape = kLogNormal, .on_b = 0},
          {.name = "Log-normal on b", .shape = kLogNormal, .on_a = 0},
          {.name = "Log-normal on both", .shape = kLogNormal},
          {.name = "AR(1) 0.9 of one count, on a", .drift = 0.9, .on_b = 0, .level = 1000, .unit = 1},
          {.name = "The same, times 64", .drift = 0.9, .on_b = 0, .level = 1000, .unit = 1, .quantum = 64}};
}

OutcomeShares run_pair_trials(const PairSettings& settings, std::size_t trials, std::uint64_t seed) {
  Checker checker(instantiate(parse_family(
      settings.equality ? "FLOW { incr b; incr a; }" : "FLOW { incr b; switch A { Yes => incr a; No => pass; }; }")));
  const PairNoise& noise = settings.noise;
  const double shift = settings.violation * std::hypot(noise.on_a, noise.on_b);
  std::mt19937_64 random(seed);
  OutcomeShares counts;
  for (std::size_t trial = 0; trial < trials; ++trial) {
    NoiseSource of_a(noise, random);
    NoiseSource of_b(noise, random);
    Observation observation(2);
    observation.set_noise({.kind = noise.kind});
    while (observation.samples() < settings.samples) {
      observation.add(
          std::array{count_with(noise, of_b.next(noise.on_b)), count_with(noise, shift + of_a.next(noise.on_a))});
    }
    const Outcome outcome = checker.check(observation).outcome;
    if (outcome == Outcome::kRefuted) ++counts.refuted;
    if (outcome == Outcome::kConsistent) ++counts.consistent;
  }
  return {counts.refuted / static_cast<double>(trials), counts.consistent / static_cast<double>(trials)};
}

}  // namespace vp::cone
