#include "analysis/check/one_constraint.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "analysis/check/distributions.h"
#include "analysis/check/mean_estimate.h"
#include "common/text.h"

namespace vp::cone {
namespace {

/// Signs and ratios ignore how large a sample is, so phases cannot blind them. But skewed noise shifts both a little
/// even when the mean is right, so more samples than this must not make them keener.
constexpr double kMostRowsCounted = 20;
/// With fewer, the signs alone prove nothing at a usual level, and the ratios get their share of the error.
constexpr std::size_t kLeastRowsForSigns = 8;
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

double sign_tail(Signs signs) {
  const double tosses = std::min(static_cast<double>(signs.counted), kMostRowsCounted);
  return coin_tail(tosses * static_cast<double>(signs.failing) / static_cast<double>(signs.counted), tosses);
}

double ratio_tail(const Excess& excess, BlockRange range) {
  std::vector<double> ratios;
  double largest = 0;
  for (std::size_t block = range.first; block < range.end; ++block) {
    if (excess.sizes[block] == 0) continue;
    ratios.push_back(excess.beyond_bias[block] / excess.sizes[block]);
    largest = std::max(largest, excess.sizes[block]);
  }
  // Where one side is 0 the ratio is 1 whatever the noise, so two samples may agree by chance.
  if (ratios.size() < 3) return 1;
  const auto count = static_cast<double>(ratios.size());
  MeanEstimate estimate = estimate_mean(ratios);
  estimate.standard_error *= std::sqrt(std::max(1.0, count / kMostRowsCounted));
  // Small counts give equal ratios by chance: none is known better than to about one count.
  estimate.standard_error = std::max(estimate.standard_error, 1 / (largest * std::sqrt(count)));
  estimate.freedom = std::min(estimate.freedom, kMostRowsCounted - 1);
  return estimate.tail(0);
}

double sum_of(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

bool is_above(const MeanEstimate& estimate, double bound, double error) {
  // The normal tail is lighter than Student's and far cheaper, and it settles nearly every window.
  return std::erfc(estimate.above(bound) / std::sqrt(2.0)) / 2 < error && estimate.tail(bound) < error;
}

bool window_fails(const Excess& excess, BlockRange window, const BackgroundNoise& noise, double error) {
  return is_above(estimate_mean_cautiously(window.of(excess.beyond_bias), noise),
                  excess.slack / static_cast<double>(window.size()), error);
}

}  // namespace

std::optional<std::string> test_constraint(const Series& series, const HalfSpace& constraint, BlockRange range,
                                           double error) {
  if (std::ranges::none_of(constraint.row, [](const mpz_class& coefficient) { return coefficient < 0; })) {
    return "the model never counts this";
  }
  const Excess excess = series.excess(constraint);
  if (sum_of(range.of(excess.beyond_bias)) <= excess.slack) return std::nullopt;

  const Signs signs = signs_of(excess, range);
  const bool few = signs.counted < kLeastRowsForSigns;
  const double bound = excess.slack / static_cast<double>(range.size());
  const bool mean_fails = estimate_mean(range.of(excess.beyond_bias)).tail(bound) < error * (few ? 0.5 : 0.7);
  const auto rows_fail = [&] {
    return ratio_tail(excess, range) < error * (few ? 0.5 : 0.1) || (!few && sign_tail(signs) < error * 0.2);
  };
  if (!mean_fails && !(signs.nearly_all_fail() && rows_fail())) return std::nullopt;

  const std::uint64_t length = series.observation().block_length();
  return fmt::format("fails in {} of {} {}", with_commas(signs_of(excess, series.whole()).failing),
                     with_commas(series.whole().size()),
                     length == 1 ? "samples" : fmt::format("blocks of {} samples", with_commas(length)));
}

bool fails_in_window(const Excess& excess, BlockRange window, double error) {
  return window_fails(excess, window, background_noise(excess.counts), error);
}

std::optional<Finding> test_windows(const Series& series, const HalfSpace& constraint, double error) {
  const std::size_t blocks = series.whole().size();
  std::vector<std::size_t> lengths;
  for (std::size_t length = blocks / 2; length >= kShortestWindow; length /= 2) lengths.push_back(length);

  const Excess excess = series.excess(constraint);
  const BackgroundNoise noise = background_noise(excess.counts);
  std::optional<Finding> worst;
  double worst_total = excess.slack;
  for (const std::size_t length : lengths) {
    const std::size_t steps = 2 * (blocks - length) / length;
    const double share = error / static_cast<double>(lengths.size() * (steps + 1));
    for (std::size_t step = 0; step <= steps; ++step) {
      const std::size_t first = step * (blocks - length) / steps;
      const BlockRange window{first, first + length};
      const double total = sum_of(window.of(excess.beyond_bias));
      if (total <= worst_total || !window_fails(excess, window, noise, share)) continue;
      if (!series.breaks(constraint, series.totals(window))) continue;
      worst = {constraint, kWindowEvidence, window};
      worst_total = total;
    }
  }
  return worst;
}

std::optional<BlockRange> find_sharp_phase(const Series& series, const HalfSpace& constraint, double error) {
  const Excess excess = series.excess(constraint);
  const std::size_t blocks = excess.counts.size();
  std::optional<BlockRange> worst;
  std::pair<bool, double> worst_rank{false, 0};
  for (BlockRange run{0, 0}; run.first < blocks; run.first = ++run.end) {
    while (run.end < blocks && excess.beyond_bias[run.end] > 0) ++run.end;
    const double total = sum_of(run.of(excess.beyond_bias));
    const std::pair rank(run.size() >= kShortestWindow, total);
    if (total <= excess.slack || rank <= worst_rank) continue;
    const std::optional<MeanEstimate> estimate = estimate_phase(excess.beyond_bias, run.first, run.end);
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

bool fails_widely(const Excess& excess) {
  return sum_of(excess.beyond_bias) - excess.slack > kWideShare * sum_of(excess.sizes);
}

}  // namespace vp::cone
