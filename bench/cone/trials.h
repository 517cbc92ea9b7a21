#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "analysis/check/checker.h"
#include "analysis/model/paths.h"

// Synthetic data with a known truth, for the benchmark and the tests.

namespace vp::cone {

/// The Haswell model m0 on the CounterPoint paper's 23 counters.
Model haswell_m0();
/// The counter `requests`, and `count` independent switches, each with its own counter c0, c1 and so on.
Model independent_switches(std::size_t count);

struct TrialSettings {
  std::size_t samples = 30;
  /// Of all noise, from one sample to the next.
  double autocorrelation = 0;
  /// How far the truth lies outside a facet, in true standard errors of the mean.
  double violation = 0;
};

/// Observations whose truth lies on a facet or just outside it. They take the facets in turn, leaving out those such
/// as 0 <= a. Each path on the facet has a flow of a million per sample. Three kinds of Gaussian noise are added: 5% on
/// the whole workload, 5% on each flow, and 0.2% on each counter, as from multiplexing.
class Trials {
 public:
  Trials(Model model, std::uint64_t seed);

  Observation next(const TrialSettings& settings);
  /// For each of the options, the share of the same `count` observations that it refutes.
  std::vector<double> refuted_shares(const TrialSettings& settings, std::size_t count,
                                     const std::vector<CheckOptions>& options = {CheckOptions{}});

 private:
  struct Facet {
    std::vector<Signature> paths;
    std::vector<double> centre;
    /// Moves a point out by one standard deviation of a sample, and keeps the equalities.
    std::vector<double> outwards;
  };

  static Facet make_facet(const Vector& row, const std::vector<Signature>& signatures);
  double gaussian();

  Checker checker_;
  std::vector<Facet> facets_;
  std::size_t trial_ = 0;
  std::mt19937_64 random_;
};

}  // namespace vp::cone
