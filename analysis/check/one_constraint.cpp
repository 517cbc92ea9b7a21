#include "analysis/check/one_constraint.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "analysis/check/distributions.h"
#include "analysis/check/margin.h"
#include "common/text.h"

namespace vp::cone {
namespace {

/// With fewer, samples of unlike sizes often leave the mean in doubt, so the relative excess gets half of the error.
constexpr std::size_t kLeastRowsForMean = 8;
constexpr std::size_t kLeastFailingRows = 8;
constexpr double kWideShare = 0.1;

struct Signs {
  std::size_t failing = 0;
  /// Without those exactly on the boundary.
  std::size_t counted = 0;

  bool nearly_all_fail() const { return counted - failing <= std::max<std::size_t>(1, counted / 10); }
};

Signs signs_of(const Excess& excess, BlockRange range) {
  Signs signs;
  for (std::size_t block = range.first; block < range.end; ++block) {
    if (excess.counts[block] != 0) ++signs.counted;
    if (excess.beyond_bias[block] > 0) ++signs.failing;
  }
  return signs;
}

/// If the mean exceeds `bound` beyond doubt: by how many standard errors it exceeds 0.
std::optional<double> test_mean(const Margin& margin, double bound, double error) {
  // The first comparison is cheaper, and settles most.
  const double distance = margin.mean() - bound;
  if (distance <= margin.at_face_value(error) || distance <= margin.beyond_doubt(error)) return std::nullopt;
  return margin.mean() / margin.standard_error();
}

/// The excess as a share of its terms ignores how large a sample is, so phases cannot blind it.
std::optional<double> test_relative_excess(const Excess& excess, BlockRange range, bool may_drift, double error) {
  const Signs signs = signs_of(excess, range);
  if (!signs.nearly_all_fail()) return std::nullopt;
  // A last sample that was cut short has a ratio of little worth.
  if (range.size() >= kLeastRowsForMean && excess.sizes[range.end - 1] < excess.sizes[range.end - 2] / 2) --range.end;

  std::vector<double> ratios;
  double largest = 0;
  bool one_sided = false;
  for (std::size_t block = range.first; block < range.end; ++block) {
    if (excess.sizes[block] == 0) continue;
    ratios.push_back(excess.beyond_bias[block] / excess.sizes[block]);
    largest = std::max(largest, excess.sizes[block]);
    one_sided = one_sided || excess.counts[block] == excess.sizes[block];
  }
  // Where one side is 0 the ratio is 1 whatever the noise, so it tells no more than the toss of a coin.
  if (ratios.size() < 3 || (one_sided && std::exp2(-static_cast<double>(signs.failing)) >= error)) return std::nullopt;

  const Margin margin(ratios, may_drift);
  double variance = 0;
  for (const double ratio : ratios) variance += std::pow(ratio - margin.mean(), 2) / static_cast<double>(ratios.size());
  // Noise on one side alone shifts the mean ratio by about its variance, and small counts are equal by chance.
  return test_mean(margin, variance + 1 / largest, error);
}

double sum_of(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

bool is_above(const MeanEstimate& estimate, double bound, double error) {
  // The normal tail is lighter than Student's and far cheaper, and it settles nearly every window.
  return normal_tail(estimate.above(bound)) < error && estimate.tail(bound) < error;
}

std::optional<double> window_failure(const Excess& excess, BlockRange window, const BackgroundNoise& noise,
                                     double error, Drift drift) {
  const MeanEstimate estimate =
      estimate_window(window.of(excess.beyond_bias), mean_of(window.of(excess.sizes)), noise, drift);
  if (!is_above(estimate, excess.slack / static_cast<double>(window.size()), error)) return std::nullopt;
  return estimate.above(0);
}

}  // namespace

double mean_share(std::size_t blocks) { return blocks < kLeastRowsForMean ? 0.5 : 0.8; }

std::optional<Finding> test_constraint(const Series& series, const HalfSpace& constraint, BlockRange range,
                                       double error) {
  if (forbids_counting(constraint)) return Finding{constraint, "the model never counts this"};
  const Excess excess = series.excess(constraint);
  if (sum_of(range.of(excess.beyond_bias)) <= excess.slack) return std::nullopt;

  const double share = mean_share(range.size());
  const char* tested = "mean";
  std::optional<double> distance = test_mean(Margin(range.of(excess.beyond_bias), series.may_drift()),
                                             excess.slack / static_cast<double>(range.size()), share * error);
  if (!distance) {
    tested = "relative excess";
    distance = test_relative_excess(excess, range, series.may_drift(), (1 - share) * error);
  }
  if (!distance) return std::nullopt;

  const std::uint64_t length = series.observation().block_length();
  return Finding{constraint,
                 fmt::format("t test of the {}; fails in {} of {} {}", tested,
                             with_commas(signs_of(excess, series.whole()).failing), with_commas(series.whole().size()),
                             length == 1 ? "samples" : fmt::format("blocks of {} samples", with_commas(length))),
                 distance};
}

std::optional<double> test_window(const Excess& excess, BlockRange window, double error) {
  return window_failure(excess, window, background_noise(excess.counts, excess.sizes), error, Drift::kHidden);
}

std::optional<Finding> test_windows(const Series& series, const HalfSpace& constraint, double error, Drift drift) {
  const std::size_t blocks = series.whole().size();
  std::vector<std::size_t> lengths;
  for (std::size_t length = blocks / 2; length >= kShortestWindow; length /= 2) lengths.push_back(length);

  const Excess excess = series.excess(constraint);
  if (std::ranges::none_of(excess.beyond_bias, [](double counts) { return counts > 0; })) return std::nullopt;
  const BackgroundNoise noise = background_noise(excess.counts, excess.sizes);
  std::optional<Finding> worst;
  double worst_total = excess.slack;
  for (const std::size_t length : lengths) {
    const std::size_t steps = 2 * (blocks - length) / length;
    const double share = error / static_cast<double>(lengths.size() * (steps + 1));
    for (std::size_t step = 0; step <= steps; ++step) {
      const std::size_t first = step * (blocks - length) / steps;
      const BlockRange window{first, first + length};
      const double total = sum_of(window.of(excess.beyond_bias));
      if (total <= worst_total) continue;
      const std::optional<double> distance = window_failure(excess, window, noise, share, drift);
      if (!distance || !series.breaks(constraint, series.totals(window))) continue;
      worst = {constraint, kWindowEvidence, distance, window};
      worst_total = total;
    }
  }
  return worst;
}

std::optional<BlockRange> find_sharp_phase(const Series& series, const HalfSpace& constraint, double error,
                                           Drift drift) {
  const Excess excess = series.excess(constraint);
  const std::size_t blocks = excess.counts.size();
  std::optional<BlockRange> worst;
  std::pair<bool, double> worst_rank{false, 0};
  for (BlockRange run{0, 0}; run.first < blocks; run.first = ++run.end) {
    while (run.end < blocks && excess.beyond_bias[run.end] > 0) ++run.end;
    const double total = sum_of(run.of(excess.beyond_bias));
    const std::pair rank(run.size() >= kShortestWindow, total);
    if (total <= excess.slack || rank <= worst_rank) continue;
    const std::optional<MeanEstimate> estimate = estimate_phase(excess.beyond_bias, run.first, run.end, drift);
    const double bound = excess.slack / static_cast<double>(run.size());
    if (!estimate || !is_above(*estimate, bound, error / static_cast<double>(blocks))) continue;
    if (!series.breaks(constraint, series.totals(run))) continue;
    worst = run;
    worst_rank = rank;
  }
  return worst;
}

bool fails_everywhere(const Excess& excess) {
  const Signs signs = signs_of(excess, {0, excess.counts.size()});
  return signs.failing == signs.counted;
}

bool fails_nearly_everywhere(const Excess& excess) {
  const Signs signs = signs_of(excess, {0, excess.counts.size()});
  return signs.failing >= kLeastFailingRows && signs.nearly_all_fail();
}

bool fails_widely(const Excess& excess) {
  return sum_of(excess.beyond_bias) - excess.slack > kWideShare * sum_of(excess.sizes);
}

}  // namespace vp::cone
