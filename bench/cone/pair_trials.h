#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "analysis/trace/sample.h"

// Two counters, a and b, with the same true mean or a known excess of a, under many kinds of noise.

namespace vp::cone {

struct PairNoise {
  enum class Shape { kNormal, kStudent, kLogNormal, kBursts };

  const char* name = "";
  /// Student's t has 3 degrees of freedom, and the log-normal a sigma of 1. Bursts come in a fifth of the samples.
  /// Each is centred on its mean.
  Shape shape = Shape::kNormal;
  /// AR(1), of the normal values from which the shape is made.
  double drift = 0;
  /// The scale of each counter's own noise.
  double on_a = 1;
  double on_b = 1;
  /// Of further, independent normal noise on each.
  double fast = 0;
  Noise::Kind kind = Noise::Kind::kTimeSeries;
  /// In counts: the mean, and noise of scale 1.
  double level = 1e6;
  double unit = 1e4;
  /// Multiplies the rounded counts.
  std::uint64_t quantum = 1;
};

inline constexpr PairNoise kIndependentNoise{.name = "Independent"};
/// b reports 5,000 in a fifth of the samples, and a about 1,000 in each.
inline constexpr PairNoise kBurstNoise{
    .name = "Bursts of b", .shape = PairNoise::Shape::kBursts, .on_a = 0.002, .level = 1000, .unit = 1000};
/// Those under which the checker must keep its level.
std::vector<PairNoise> promised_noises();

struct PairSettings {
  PairNoise noise = kIndependentNoise;
  /// Whether the model is a == b, and not a <= b.
  bool equality = false;
  std::size_t samples = 0;
  /// In standard deviations of one sample of a - b, if the noise is normal.
  double violation = 0;
};

struct OutcomeShares {
  double refuted = 0;
  double consistent = 0;
};

/// With the default options.
OutcomeShares run_pair_trials(const PairSettings& settings, std::size_t trials, std::uint64_t seed);

}  // namespace vp::cone
