#include "analysis/check/method.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/check/box_region.h"
#include "analysis/check/default_region.h"
#include "analysis/check/describe.h"
#include "analysis/check/distributions.h"
#include "analysis/check/exact_totals.h"
#include "analysis/check/margin.h"
#include "analysis/check/one_constraint.h"
#include "common/text.h"

namespace vp::cone {
namespace {

constexpr std::uint64_t kSamplesForBox = 30;
/// perf's CSV and JSON do not say how many runs there were.
constexpr std::uint64_t kAssumedRepeats = 3;

/// perf does not say how its counters vary together. A box of their errors holds for any correlation.
Matrix axes_of_repeats(const Series& series, double error) {
  const Noise& noise = series.observation().noise();
  if (noise.standard_errors.empty()) return {};
  const std::size_t tests = series.cone().complete() ? series.constraints().size() : 2 * series.width();
  const double threshold = repeats_threshold(noise, error / static_cast<double>(tests));
  Matrix axes(series.width(), std::vector<double>(series.width()));
  for (std::size_t counter = 0; counter < axes.size(); ++counter) {
    axes[counter][counter] = threshold * noise.standard_errors[series.cone().columns()[counter]] /
                             static_cast<double>(series.whole().size());
  }
  return axes;
}

double error_of_repeats(const Series& series, const HalfSpace& constraint) {
  double error = 0;
  for (std::size_t counter = 0; counter < series.width(); ++counter) {
    error += std::abs(constraint.row[counter].get_d()) *
             series.observation().noise().standard_errors[series.cone().columns()[counter]];
  }
  return error;
}

std::string samples_to_settle(const Series& series, std::optional<double> growth) {
  if (!growth) return "more samples may settle it";
  const double samples = *growth * static_cast<double>(series.samples());
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(samples)) - 1));
  return fmt::format("about {} samples would settle it",
                     with_commas(static_cast<std::uint64_t>(std::ceil(samples / unit) * unit)));
}

/// Without noise, a window can only fail alone if other samples repay its excess. A queue that fills and drains does
/// that to a true model, and nothing says how many requests are under way in mid-run.
void note_repaid_phases(const Series& series, double error, Findings findings, std::vector<std::string>& notes) {
  Remarks remarks;
  add_phases(series, error, findings, remarks);
  findings.insert(findings.end(), remarks.suspect_phases.begin(), remarks.suspect_phases.end());
  notes.insert(notes.end(), remarks.notes.begin(), remarks.notes.end());
  for (const Finding& finding : findings) {
    if (!finding.window) continue;
    notes.push_back(phase_text(series, finding) +
                    ", which other samples repay: the model is wrong there, unless a queue held that many requests, "
                    "which --in-flight allows for");
  }
}

}  // namespace

bool is_exact(const Observation& observation, const CheckOptions& options) {
  return options.exact || observation.noise().kind == Noise::Kind::kNone;
}

bool can_test(const Observation& observation, std::uint64_t samples, const CheckOptions& options) {
  return samples > 1 || is_exact(observation, options) || options.tolerance ||
         !observation.noise().standard_errors.empty();
}

bool relies_on_repeats(const Noise& noise, std::size_t means) {
  constexpr std::size_t kMostMeans = 4;
  return !noise.standard_errors.empty() && means <= kMostMeans;
}

double repeats_threshold(const Noise& noise, double error) {
  return student_threshold(error, static_cast<double>((noise.repeats > 1 ? noise.repeats : kAssumedRepeats) - 1));
}

double error_level(const CheckOptions& options) {
  return (1 - options.level) / static_cast<double>(std::max<std::size_t>(1, options.observations));
}

Method::Method(const Series& series, const CheckOptions& options, double error)
    : series_(series),
      error_(error),
      windows_(options.windows && options.region == Region::kEllipsoid && !options.exact) {
  if (is_exact(series.observation(), options)) {
    kind_ = Kind::kExact;
    // Evening out a negative difference keeps the totals, but not the sums of windows.
    windows_ = windows_ && std::ranges::none_of(series.observation().noise().adjustments,
                                                [](const Adjustment& each) { return each.hidden_error > 0; });
  } else if (series.whole().size() == 1 || relies_on_repeats(series.observation().noise(), series.whole().size())) {
    kind_ = Kind::kOneSample;
    half_axes_ = axes_of_repeats(series, error);
  } else if (options.region != Region::kEllipsoid && series.joint()) {
    const MeanCovariance covariance = mean_covariance(series);
    if (options.region == Region::kBox && !covariance.reliable) return;
    kind_ = Kind::kBox;
    half_axes_ = box_axes(covariance, options.region, error);
  }
}

Findings Method::test_one_sample(std::vector<std::string>& notes) const {
  if (half_axes_.empty()) return test_box(series_, {}, series_.joint(), "fails by more than the tolerance");
  if (series_.observation().noise().repeats < 2) {
    notes.push_back(fmt::format("perf does not say how many runs it repeated, so {} are assumed", kAssumedRepeats));
  }
  Findings findings = test_box(series_, half_axes_, !series_.cone().complete(), "t test with perf's standard errors");
  for (Finding& finding : findings) {
    const double excess = inner_product(finding.constraint.row, series_.totals(series_.whole())).get_d();
    finding.standard_errors = excess / error_of_repeats(series_, finding.constraint);
  }
  return findings;
}

Findings Method::test(Remarks& remarks) const {
  std::vector<std::string>& notes = remarks.notes;
  switch (kind_) {
    case Kind::kExact: {
      Findings findings = test_exact_totals(series_);
      if (windows_) note_repaid_phases(series_, error_, findings, notes);
      return findings;
    }
    case Kind::kOneSample:
      return test_one_sample(notes);
    case Kind::kBox:
      if (series_.samples() < kSamplesForBox) {
        notes.push_back(fmt::format("with fewer than {} samples, a box refutes true models too often", kSamplesForBox));
      }
      return test_box(series_, half_axes_, true, "fails in the whole box");
    case Kind::kDefault:
      break;
  }
  Findings findings = test_by_default(series_, error_, remarks);
  if (windows_) add_phases(series_, error_, findings, remarks);
  return findings;
}

std::optional<std::string> Method::doubt(const HalfSpace& constraint) const {
  if (kind_ == Kind::kExact) return std::nullopt;
  const Excess excess = series_.excess(constraint);
  const double beyond = std::accumulate(excess.beyond_bias.begin(), excess.beyond_bias.end(), -excess.slack);
  if (beyond <= 0) return std::nullopt;

  // Noise that could hide a gross violation bears nothing out.
  const double allowed = noise_allowed(constraint);
  const double terms = std::accumulate(excess.sizes.begin(), excess.sizes.end(), 0.0);
  const bool gross = fails_widely(excess) || allowed + excess.slack >= (1 - series_.tolerance()) * terms;

  if (kind_ == Kind::kBox) {
    if (!gross) return std::nullopt;
    return "the box is wide enough to explain it: " +
           samples_to_settle(series_, std::max(1.0, std::pow(allowed / beyond, 2)));
  }
  if (kind_ == Kind::kOneSample) {
    if (half_axes_.empty()) return std::nullopt;
    const bool with_many_runs = normal_tail(beyond / error_of_repeats(series_, constraint)) <
                                error_ / static_cast<double>(series_.constraints().size());
    if (!with_many_runs && !gross) return std::nullopt;
    return "the noise of so few repeats may explain it: repeat more often, or give each run as a sample";
  }
  const std::size_t blocks = series_.whole().size();
  const Margin margin(excess.beyond_bias, series_.may_drift());
  const double distance = beyond / static_cast<double>(blocks);
  const double error = mean_test_error(series_, error_);
  if (!gross && !fails_nearly_everywhere(excess) && distance <= margin.at_face_value(error)) return std::nullopt;
  return fmt::format("noise that {} may explain it: {}", series_.may_drift() ? "drifts or is skewed" : "is skewed",
                     samples_to_settle(series_, margin.growth_to_settle(distance, error)));
}

double Method::noise_allowed(const HalfSpace& constraint) const {
  if (kind_ == Kind::kExact || forbids_counting(constraint)) return 0;
  const auto blocks = static_cast<double>(series_.whole().size());
  if (kind_ != Kind::kDefault) return blocks * box_reach(half_axes_, constraint);
  return blocks * Margin(series_.excess(constraint).beyond_bias, series_.may_drift())
                      .beyond_doubt(mean_test_error(series_, error_));
}

}  // namespace vp::cone
