#include "bench/cone/levels.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>

#include "bench/cone/pair_trials.h"

namespace vp::cone {
namespace {

constexpr std::size_t kLevelTrials = 4000;
constexpr double kMostFalse = 0.02;

/// Prints a Markdown table, and gives its largest share.
double print_false_refutations(const std::vector<PairNoise>& noises, const std::vector<std::size_t>& lengths,
                               std::mt19937_64& seeds) {
  fmt::print("\nFalse refutations of a <= b / a == b, in percent of {} traces:\n\n", kLevelTrials);
  fmt::print("| Noise | {} samples |\n|---|{}\n", fmt::join(lengths, " | "),
             fmt::join(std::vector<std::string>(lengths.size(), "--:|"), ""));
  double worst = 0;
  for (const PairNoise& noise : noises) {
    fmt::print("| {} |", noise.name);
    for (const std::size_t samples : lengths) {
      const double at_most = run_pair_trials({noise, false, samples}, kLevelTrials, seeds()).refuted;
      const double equal = run_pair_trials({noise, true, samples}, kLevelTrials, seeds()).refuted;
      fmt::print(" {:.1f} / {:.1f} |", 100 * at_most, 100 * equal);
      worst = std::max({worst, at_most, equal});
    }
    fmt::print("\n");
    std::fflush(stdout);
  }
  return worst;
}

}  // namespace

bool measure_levels(std::uint64_t seed) {
  std::mt19937_64 seeds(seed);
  const double worst = print_false_refutations(promised_noises(), {10, 20, 50, 200}, seeds);
  fmt::print("\n");
  bool all_met = true;
  const auto add = [&](const char* name, double share, double target, bool met) {
    fmt::print("{:<58}{:>10.2f} %    target {:<5g} {}\n", name, 100 * share, 100 * target, met ? "met" : "MISSED");
    all_met = all_met && met;
  };
  const auto at_least = [&](const char* name, double share, double target) {
    add(name, share, target, share >= target);
  };
  const auto run = [&](const PairSettings& settings) { return run_pair_trials(settings, kLevelTrials, seeds()); };
  add("False refutations, at worst", worst, kMostFalse, worst <= kMostFalse);
  at_least("Found: 4.5 standard errors in 200 samples",
           run({.samples = 200, .violation = 4.5 / std::sqrt(200)}).refuted, 0.8);
  at_least("Found: 20 times a sample's noise in 10 samples", run({.samples = 10, .violation = 20}).refuted, 0.99);
  at_least("Consistent: a true a <= b in 50 samples", run({.samples = 50}).consistent, 0.9);
  at_least("Consistent: a true a == b in 50 samples", run({.equality = true, .samples = 50}).consistent, 0.9);
  return all_met;
}

void print_other_levels(std::uint64_t seed) {
  using enum PairNoise::Shape;
  constexpr Noise::Kind kRuns = Noise::Kind::kSeparateRuns;
  std::mt19937_64 seeds(~seed);
  print_false_refutations({{.name = "AR(1) 0.95", .drift = 0.95},
                           {.name = "Log-normal on b", .shape = kLogNormal, .on_a = 0},
                           {.name = "Separate runs", .kind = kRuns},
                           {.name = "Separate runs, log-normal on b", .shape = kLogNormal, .on_a = 0, .kind = kRuns},
                           {.name = "AR(1) 0.9 under fast noise of half its size", .drift = 0.9, .fast = 0.5},
                           {.name = "Log-normal on b, from AR(1) 0.9", .shape = kLogNormal, .drift = 0.9, .on_a = 0},
                           kBurstNoise},
                          {5, 15, 30, 100}, seeds);
}

}  // namespace vp::cone
