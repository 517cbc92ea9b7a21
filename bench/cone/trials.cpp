#include "bench/cone/trials.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <utility>

#include "analysis/model/constraints.h"
#include "analysis/model/family.h"
#include "analysis/model/signatures.h"
#include "common/data_dir.h"

namespace vp::cone {
namespace {

constexpr double kFlow = 1e6;
constexpr double kWorkloadNoise = 0.05;
constexpr double kFlowNoise = 0.05;
constexpr double kCounterNoise = 0.002;

/// Of the mean of an AR(1) series with unit variance.
double true_standard_error(const TrialSettings& settings) {
  const auto count = static_cast<double>(settings.samples);
  double sum = 1;
  for (std::size_t lag = 1; lag < settings.samples; ++lag) {
    sum += 2 * (1 - static_cast<double>(lag) / count) * std::pow(settings.autocorrelation, lag);
  }
  return std::sqrt(sum / count);
}

}  // namespace

Model haswell_m0() {
  const Family family = load_family(data_dir() / "analysis/models/haswell.fdl");
  return project(instantiate(family), modelled_counters(family));
}

Model independent_switches(std::size_t count) {
  std::string text = "FLOW { incr requests;\n";
  for (std::size_t index = 0; index < count; ++index) {
    text += fmt::format("switch S{0} {{ Yes => incr c{0}; No => pass; }};\n", index);
  }
  return instantiate(parse_family(text + "done; }"));
}

Trials::Trials(Model model, std::uint64_t seed) : checker_(std::move(model)), random_(seed) {
  const SignatureSet set = distinct_signatures(checker_.model()).value();
  std::vector<Signature> signatures(set.size());
  for (std::size_t index = 0; index < set.size(); ++index) signatures[index] = set[index];
  for (const Vector& row : constraints_of(checker_.model()).inequalities) {
    if (std::ranges::any_of(row, [](const mpz_class& entry) { return entry > 0; })) {
      facets_.push_back(make_facet(row, signatures));
    }
  }
}

Trials::Facet Trials::make_facet(const Vector& row, const std::vector<Signature>& signatures) {
  Facet facet{.paths = {}, .centre = std::vector<double>(row.size()), .outwards = std::vector<double>(row.size())};
  double depth = 0;
  for (const Signature& signature : signatures) {
    double product = 0;
    for (std::size_t counter = 0; counter < row.size(); ++counter) {
      product += row[counter].get_d() * static_cast<double>(signature[counter]);
    }
    if (product == 0) facet.paths.push_back(signature);
    depth += product;
    for (std::size_t counter = 0; counter < row.size(); ++counter) {
      (product == 0 ? facet.centre : facet.outwards)[counter] += kFlow * static_cast<double>(signature[counter]);
    }
  }
  double variance = 0;
  for (std::size_t counter = 0; counter < row.size(); ++counter) {
    variance += std::pow(row[counter].get_d() * kCounterNoise * facet.centre[counter], 2);
  }
  for (double& entry : facet.outwards) entry *= std::sqrt(variance) / (kFlow * depth);
  return facet;
}

// Boost's gives the same numbers with every standard library.
double Trials::gaussian() { return boost::random::normal_distribution<double>()(random_); }

Observation Trials::next(const TrialSettings& settings) {
  const Facet& facet = facets_[trial_++ % facets_.size()];
  const std::size_t width = facet.centre.size();
  const double shift = settings.violation * true_standard_error(settings);
  // For each counter, then for each flow, then for the workload.
  std::vector<double> noise(width + facet.paths.size() + 1);
  std::vector<double> values(width);
  std::vector<std::optional<std::uint64_t>> sample(width);

  Observation observation(width);
  for (std::size_t index = 0; index < settings.samples; ++index) {
    const double kept = index == 0 ? 0 : settings.autocorrelation;
    const double fresh = std::sqrt(1 - kept * kept);
    for (double& entry : noise) entry = kept * entry + fresh * gaussian();
    for (std::size_t counter = 0; counter < width; ++counter) {
      values[counter] = facet.centre[counter] * (1 + kWorkloadNoise * noise.back() + kCounterNoise * noise[counter]) +
                        shift * facet.outwards[counter];
    }
    for (std::size_t path = 0; path < facet.paths.size(); ++path) {
      const double change = kFlow * kFlowNoise * noise[width + path];
      for (std::size_t counter = 0; counter < width; ++counter) {
        values[counter] += change * static_cast<double>(facet.paths[path][counter]);
      }
    }
    std::ranges::transform(values, sample.begin(), [](double value) { return std::llround(std::max(value, 0.0)); });
    observation.add(sample);
  }
  return observation;
}

std::vector<double> Trials::refuted_shares(const TrialSettings& settings, std::size_t count,
                                           const std::vector<CheckOptions>& options) {
  std::vector<double> shares(options.size());
  for (std::size_t trial = 0; trial < count; ++trial) {
    const Observation observation = next(settings);
    for (std::size_t index = 0; index < options.size(); ++index) {
      if (checker_.check(observation, options[index]).outcome == Outcome::kRefuted) ++shares[index];
    }
  }
  for (double& share : shares) share /= static_cast<double>(count);
  return shares;
}

}  // namespace vp::cone
