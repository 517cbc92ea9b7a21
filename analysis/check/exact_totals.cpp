#include "analysis/check/exact_totals.h"

#include "analysis/check/box_region.h"
#include "analysis/check/exact_flows.h"

namespace vp::cone {
namespace {

constexpr const char* kExactEvidence = "fails on the exact totals";

/// No value if the model is too wide to decide.
std::optional<ExactFlows> solve_exactly(const Series& series, const std::vector<UsedPath>& guesses) {
  const Vector totals = series.totals(series.whole());
  if (series.width() <= kMostSimplexCounters) return find_exact_flows(series.cone().model(), totals, guesses);
  return confirm_flows(totals, guesses);
}

}  // namespace

Findings test_exact_totals(const Series& series) {
  const Vector totals = series.totals(series.whole());
  Findings findings;
  for (const HalfSpace* constraint : series.constraints()) {
    if (series.breaks(*constraint, totals)) findings.push_back({*constraint, kExactEvidence});
  }
  if (!findings.empty() || series.cone().complete() || !series.joint()) return findings;

  const std::optional<ExactFlows> exact = solve_exactly(series, nearest_flows(series));
  if (exact && !exact->certificate) return findings;
  if (exact) {
    HalfSpace constraint = series.cone().half_space(*exact->certificate);
    if (series.breaks(constraint, totals)) return {{std::move(constraint), kExactEvidence}};
  }
  // The totals lie outside, or may. Another constraint than the simplex method's can still break the allowances.
  if (auto constraint = separate_from_box(series, {})) return {{*std::move(constraint), kExactEvidence}};
  if (!series.has_allowances()) throw TooLarge(series.width());
  return findings;
}

std::vector<UsedPath> flows_of_exact_totals(const Series& series) {
  std::vector<UsedPath> nearest = nearest_flows(series);
  std::optional<ExactFlows> exact = solve_exactly(series, nearest);
  return exact && !exact->certificate ? std::move(exact->paths) : std::move(nearest);
}

}  // namespace vp::cone
