#include "analysis/check/default_region.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/check/certificate.h"
#include "analysis/check/describe.h"
#include "analysis/check/distributions.h"
#include "analysis/check/geometry.h"
#include "analysis/check/margin.h"
#include "analysis/check/one_constraint.h"

namespace vp::cone {
namespace {

// The shares of the error level. Single constraints get most, because they are the keenest test.
constexpr double kConstraintShare = 0.7;
constexpr double kEllipsoidShare = 0.15;
constexpr double kWindowShare = 0.15;
/// Of the windows' share. Sharp phases are far out in the tail, so they need little.
constexpr double kSharpPhaseShare = 0.1;

/// The variance floor is a standard deviation of this share of a counter's allowance.
constexpr double kFloorShare = 0.125;
constexpr std::size_t kMostLearnedWindows = 8;

std::vector<double> variance_floor(const Series& series, BlockRange range) {
  std::vector<double> floor = series.mean(range);
  for (double& entry : floor) entry = kFloorShare * series.allowance(entry, range);
  return floor;
}

double variance_along(const std::vector<double>& direction, const Matrix& covariance) {
  double variance = 0;
  for (std::size_t row = 0; row < direction.size(); ++row) {
    variance += direction[row] * std::inner_product(direction.begin(), direction.end(), covariance[row].begin(), 0.0);
  }
  return std::max(variance, 0.0);
}

/// The ellipsoid misses the cone just if, along some valid constraint, the mean is further out than Hotelling's
/// threshold. The nearest point gives the best such constraint, which is then tested on its own series, with its own
/// allowances. It was chosen for its small variance, so it must also stand with the average autocorrelation.
std::optional<Finding> test_ellipsoid(const Series& series, const MeanCovariance& covariance, double error,
                                      Remarks& remarks) {
  const BlockRange whole = series.whole();
  const auto blocks = static_cast<double>(whole.size());
  const auto rank = static_cast<double>(covariance.rank);
  const double r = series.may_drift() ? corrected_correlation(covariance.correlation, blocks) : 0;
  const auto is_beyond = [&](double t_squared, double freedom) {
    return rank == 0 || hotelling_tail(t_squared, rank, std::max(freedom, rank)) < error;
  };

  const NearestPoint nearest =
      nearest_point(series.cone().model(), series.mean(whole), covariance.matrix, variance_floor(series, whole));
  if (!is_beyond(nearest.distance_squared, blocks - 1)) return std::nullopt;
  // Without the floor: autocorrelation widens only the noise.
  const double noise = variance_along(nearest.normal, covariance.matrix) * variance_inflation(blocks, r);
  if (!is_beyond(std::pow(nearest.distance_squared, 2) / noise, correlated_freedom(blocks, r))) return std::nullopt;

  const auto fails_as_it_looks = [&](const HalfSpace& candidate) {
    const Excess excess = series.excess(candidate);
    const MeanEstimate estimate = estimate_mean(excess.beyond_bias);
    return is_beyond(std::pow(estimate.above(excess.slack / blocks), 2), estimate.freedom);
  };
  double distance = 0;
  const auto certificate = round_to_certificate(series, whole, nearest.normal, [&](const HalfSpace& candidate) {
    const Excess excess = series.excess(candidate);
    const Margin margin(excess.beyond_bias, series.may_drift());
    distance = margin.mean() / margin.standard_error();
    return (!series.may_drift() || fails_as_it_looks(candidate)) &&
           margin.mean() - excess.slack / blocks > margin.beyond_doubt(error, covariance.rank);
  });
  if (certificate) return Finding{*certificate, "fails in the whole confidence ellipsoid", distance};
  if (auto suspect = round_to_certificate(series, whole, nearest.normal, fails_as_it_looks)) {
    remarks.suspects.push_back(*std::move(suspect));
  }
  return std::nullopt;
}

/// The constraint that the mean over `range` breaks most, each counter being measured against its own noise.
std::optional<HalfSpace> learn_constraint(const Series& series, BlockRange range) {
  const std::vector<double> mean = series.mean(range);
  std::vector<double> scale = variance_floor(series, range);
  for (std::size_t counter = 0; counter < scale.size(); ++counter) {
    scale[counter] += estimate_mean(range.of(series.offsets(counter))).standard_error;
  }
  const NearestPoint nearest = nearest_point(series.cone().model(), mean, {}, scale);
  return round_to_certificate(series, range, nearest.normal, [&](const HalfSpace& candidate) {
    double distance = 0;
    double variance = 0;
    for (std::size_t counter = 0; counter < scale.size(); ++counter) {
      distance += candidate.row[counter].get_d() * mean[counter];
      variance += std::pow(candidate.row[counter].get_d() * scale[counter], 2);
    }
    // A coarse rounding reads better, if it keeps most of the distance.
    return distance * distance >= 0.5 * nearest.distance_squared * variance;
  });
}

/// Stands in for the facets where they are too many: a constraint learned from one half is tested on the other.
std::optional<Finding> test_learned_constraints(const Series& series, double error, Remarks& remarks) {
  const BlockRange whole = series.whole();
  const std::size_t half = whole.size() / 2;
  for (const auto& [learned, tested] : {std::pair<BlockRange, BlockRange>{{0, half}, {half, whole.end}},
                                        {{whole.end - half, whole.end}, {0, whole.end - half}}}) {
    if (tested.size() < 2) continue;
    const auto constraint = learn_constraint(series, learned);
    if (!constraint || !series.breaks(*constraint, series.totals(whole))) continue;
    if (auto finding = test_constraint(series, *constraint, tested, error / 2)) return finding;
    const Excess excess = series.excess(*constraint);
    const Margin margin(tested.of(excess.beyond_bias), series.may_drift());
    if (margin.mean() - excess.slack / static_cast<double>(tested.size()) > margin.at_face_value(error / 2)) {
      remarks.suspects.push_back(*constraint);
    }
  }
  return std::nullopt;
}

/// The same within each half, quarter and eighth.
std::optional<Finding> test_learned_windows(const Series& series, double error) {
  const std::size_t blocks = series.whole().size();
  for (std::size_t parts = 2; parts <= kMostLearnedWindows && blocks >= 2 * parts * kShortestWindow; parts *= 2) {
    for (std::size_t part = 0; part < parts; ++part) {
      const BlockRange window{part * blocks / parts, (part + 1) * blocks / parts};
      const std::size_t middle = window.first + window.size() / 2;
      const auto constraint = learn_constraint(series, {window.first, middle});
      if (!constraint || !series.breaks(*constraint, series.totals(window))) continue;
      const std::optional<double> distance =
          test_window(series.excess(*constraint), {middle, window.end}, error / (2 * kMostLearnedWindows));
      if (distance) return Finding{*constraint, kWindowEvidence, distance, window};
    }
  }
  return std::nullopt;
}

/// A phase that is too short or too weak to refute the model is not passed over in silence: it gets a remark.
std::optional<Finding> test_phases(const Series& series, const HalfSpace& constraint, double error, Remarks& remarks) {
  const auto in_windows = [&](Drift drift) {
    return test_windows(series, constraint, (1 - kSharpPhaseShare) * error, drift);
  };
  const auto in_runs = [&](Drift drift) -> std::optional<Finding> {
    const std::optional<BlockRange> phase = find_sharp_phase(series, constraint, kSharpPhaseShare * error, drift);
    if (!phase) return std::nullopt;
    return Finding{constraint, "a sharp phase, against the noise around it", std::nullopt, phase};
  };
  const auto lasts = [](const std::optional<Finding>& phase) {
    return phase && phase->window->size() >= kShortestWindow;
  };

  const std::optional<Finding> window = in_windows(Drift::kSeen);
  if (auto certain = window ? in_windows(Drift::kHidden) : std::nullopt) return certain;
  const std::optional<Finding> run = in_runs(Drift::kSeen);
  std::optional<Finding> sharp = run ? in_runs(Drift::kHidden) : std::nullopt;
  if (lasts(sharp)) return sharp;

  if (sharp) remarks.notes.push_back(phase_text(series, *sharp) + ", too briefly to tell a phase from a glitch");
  if (lasts(run)) {
    remarks.suspect_phases.push_back(*run);
  } else if (window) {
    remarks.suspect_phases.push_back(*window);
  }
  return std::nullopt;
}

bool learns_constraints(const Series& series) { return series.joint() && !series.cone().complete(); }

/// Learned constraints, if there are any, get one half.
double error_of_each(const Series& series, double error) {
  return (learns_constraints(series) ? error / 2 : error) /
         std::max(1.0, static_cast<double>(series.constraints().size()));
}

void keep(std::optional<Finding> finding, Findings& findings) {
  if (finding) findings.push_back(*std::move(finding));
}

}  // namespace

double mean_test_share(std::size_t blocks) { return kConstraintShare * mean_share(blocks); }

double mean_test_error(const Series& series, double error) {
  return mean_test_share(series.whole().size()) * error_of_each(series, error);
}

Findings test_by_default(const Series& series, double error, Remarks& remarks) {
  const Vector totals = series.totals(series.whole());
  Findings findings;
  for (const HalfSpace* constraint : series.constraints()) {
    if (!series.breaks(*constraint, totals)) continue;
    keep(test_constraint(series, *constraint, series.whole(), kConstraintShare * error_of_each(series, error)),
         findings);
  }
  if (findings.empty() && learns_constraints(series)) {
    keep(test_learned_constraints(series, kConstraintShare * error / 2, remarks), findings);
  }
  if (!findings.empty() || !series.joint()) return findings;

  const auto is_broken = [&](const HalfSpace& constraint) { return series.breaks(constraint, totals); };
  if (series.cone().complete() && std::ranges::none_of(series.cone().constraints(), is_broken)) return findings;
  const MeanCovariance covariance = mean_covariance(series);
  if (covariance.reliable) {
    keep(test_ellipsoid(series, covariance, kEllipsoidShare * error, remarks), findings);
  } else {
    remarks.notes.emplace_back(
        "too few samples for an ellipsoid in this many counters: constraints were tested one by one");
  }
  return findings;
}

void add_phases(const Series& series, double error, Findings& findings, Remarks& remarks) {
  for (const HalfSpace* constraint : series.constraints()) {
    if (has_finding(findings, *constraint)) continue;
    keep(test_phases(series, *constraint, kWindowShare * error_of_each(series, error), remarks), findings);
  }
  if (findings.empty() && learns_constraints(series))
    keep(test_learned_windows(series, kWindowShare * error / 2), findings);
}

}  // namespace vp::cone
