#include "analysis/check/checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "analysis/check/box_region.h"
#include "analysis/check/default_region.h"
#include "analysis/check/describe.h"
#include "analysis/check/exact_flows.h"
#include "analysis/check/one_constraint.h"
#include "common/input_error.h"

namespace vp::cone {
namespace {

constexpr std::uint64_t kSamplesForBox = 30;
constexpr double kFewEffectiveSamples = 10;
constexpr double kPlainStandardErrors = 10;

void require_valid(const CheckOptions& options) {
  if (!(options.level > 0 && options.level < 1)) {
    throw InputError(fmt::format("the level {} is not between 0 and 1", options.level), {.hint = "try 0.99"});
  }
  if (options.tolerance && !(*options.tolerance >= 0 && *options.tolerance < 1)) {
    throw InputError(fmt::format("the tolerance {} is not at least 0 and below 1", *options.tolerance),
                     {.hint = "0.01 allows each counter a bias of 1%"});
  }
}

/// Why no test can be made; empty if one can.
std::string obstacle(const Observation& observation, const CheckOptions& options, std::size_t unmeasured) {
  if (observation.samples() == 0) return "there are no samples";
  if (unmeasured == observation.counters()) return "none of the model's counters is measured in every sample";
  if (observation.samples() == 1 && !options.exact && !options.tolerance) {
    return "one sample shows nothing of its noise: give more samples, a tolerance, or ask for an exact test";
  }
  return "";
}

Findings test_exactly(const Series& series, bool wants_flows, std::vector<UsedPath>& paths) {
  const MeasuredCone& cone = series.cone();
  const Vector totals = series.totals(series.whole());
  const std::string evidence = "fails on the exact totals";
  Findings findings;
  for (const HalfSpace& constraint : cone.constraints()) {
    if (series.breaks(constraint, totals)) findings.push_back({constraint, evidence});
  }
  if (!findings.empty() || (cone.complete() && !wants_flows)) return findings;

  ExactFlows exact = find_exact_flows(cone.model(), totals, nearest_flows(series));
  if (exact.certificate) findings.push_back({cone.half_space(*std::move(exact.certificate)), evidence});
  paths = std::move(exact.paths);
  return findings;
}

Findings test_with_noise(const Series& series, const CheckOptions& options, std::vector<std::string>& notes) {
  if (series.observation().samples() == 1) return test_box(series, {});
  const double error = (1 - options.level) / static_cast<double>(std::max<std::size_t>(1, options.observations));
  if (options.region == Region::kEllipsoid) return test_by_default(series, error, options.windows, notes);

  const MeanCovariance covariance = mean_covariance(series);
  if (options.region == Region::kBox && !covariance.reliable) return test_by_default(series, error, false, notes);
  if (series.observation().samples() < kSamplesForBox) {
    notes.push_back(fmt::format("with fewer than {} samples, a box refutes true models too often", kSamplesForBox));
  }
  return test_box(series, box_axes(covariance, options.region, error));
}

/// Words a verdict for which no test found anything.
void conclude_unrefuted(const Series& series, const CheckOptions& options, Verdict& verdict) {
  const MeasuredCone& cone = series.cone();
  const Vector totals = series.totals(series.whole());
  verdict.outcome = Outcome::kConsistent;
  verdict.reason = options.exact ? "the model can give exactly these totals"
                                 : "the model can give these totals, within the noise and the allowances";
  if (cone.complete() && cone.constraints().empty()) {
    verdict.notes.emplace_back("the model allows any values of the measured counters, so no data could refute it");
  }
  if (options.region != Region::kEllipsoid) return;
  for (const HalfSpace& constraint : cone.constraints()) {
    const mpz_class counts = inner_product(constraint.row, totals);
    if (counts <= 0) continue;
    const Excess excess = series.excess(constraint);
    const bool everywhere = fails_everywhere(excess);
    const bool widely = fails_widely(excess);
    if (!everywhere && !widely) continue;

    const std::string fact =
        fmt::format("the totals break {} by {}", constraint_text(cone.model(), constraint), counts.get_str());
    if (everywhere && widely && verdict.outcome == Outcome::kConsistent) {
      verdict.outcome = Outcome::kInconclusive;
      verdict.reason = fact + ", but in too few samples to rule out noise: give more, or ask for an exact test";
    } else {
      verdict.notes.push_back(fact + ", which noise or requests in flight may explain");
    }
  }
}

void conclude_refuted(Verdict& verdict) {
  const Violation& worst = verdict.violations.front();
  verdict.outcome = Outcome::kRefuted;
  verdict.certificate = worst.constraint;
  verdict.reason = "the data break " + worst.text;
  if (worst.window) verdict.reason += fmt::format(" in samples {} to {}", worst.window->first, worst.window->last);
  if (verdict.effective_samples < std::min(kFewEffectiveSamples, static_cast<double>(verdict.samples) / 3) &&
      worst.standard_errors && *worst.standard_errors < kPlainStandardErrors) {
    verdict.notes.emplace_back(
        "the counters drift slowly; if that is noise and not phases, confirm with a longer trace");
  }
}

}  // namespace

Checker::Checker(Model model) : model_(std::move(model)) {}

const MeasuredCone& Checker::cone_for(const Observation& observation) {
  std::vector<bool> measured(observation.counters());
  for (std::size_t counter = 0; counter < measured.size(); ++counter) measured[counter] = observation.measured(counter);
  auto& cone = cones_[measured];
  if (!cone) cone = std::make_shared<const MeasuredCone>(model_, measured);
  return *cone;
}

Verdict Checker::check(const Observation& observation, const CheckOptions& options) {
  require_valid(options);
  if (observation.counters() != model_.counters.size()) {
    throw std::invalid_argument("an observation does not have the model's counters");
  }

  Verdict verdict;
  verdict.samples = observation.samples();
  verdict.effective_samples = static_cast<double>(verdict.samples);
  for (std::size_t counter = 0; counter < observation.counters(); ++counter) {
    if (!observation.measured(counter)) verdict.unmeasured.push_back(model_.counters[counter]);
  }
  verdict.reason = obstacle(observation, options, verdict.unmeasured.size());
  if (!verdict.reason.empty()) return verdict;

  const Series series(observation, cone_for(observation), options);
  verdict.effective_samples = effective_samples(series);
  std::vector<UsedPath> paths;
  const Findings findings =
      options.exact ? test_exactly(series, options.flows, paths) : test_with_noise(series, options, verdict.notes);
  if (!findings.empty()) {
    verdict.violations = describe_violations(series, findings, !options.exact);
    conclude_refuted(verdict);
    if (!series.cone().complete()) {
      verdict.notes.emplace_back("the model is too large to list its facets, so others may fail as well");
    }
    return verdict;
  }

  conclude_unrefuted(series, options, verdict);
  if (options.flows && verdict.outcome == Outcome::kConsistent) {
    verdict.flows = describe_flows(series.cone().model(), options.exact ? paths : nearest_flows(series));
  }
  return verdict;
}

}  // namespace vp::cone
