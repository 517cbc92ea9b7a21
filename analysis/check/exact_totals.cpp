#include "analysis/check/exact_totals.h"

#include "analysis/check/box_region.h"
#include "analysis/check/certificate.h"
#include "analysis/check/edge_flows.h"
#include "analysis/check/exact_flows.h"

namespace vp::cone {
namespace {

constexpr const char* kExactEvidence = "fails on the exact totals";

struct Membership {
  bool proven_inside = false;
  /// If they are proven outside.
  std::optional<HalfSpace> broken{};
};

Membership locate_totals(const Series& series, const Vector& totals) {
  const MeasuredCone& cone = series.cone();
  if (series.width() <= kMostSimplexCounters) {
    ExactFlows exact = find_exact_flows(cone.model(), totals, nearest_flows(series));
    if (!exact.certificate) return {.proven_inside = true};
    return {.broken = cone.half_space(*std::move(exact.certificate))};
  }
  const std::optional<EdgeFlows> flows = find_edge_flows(cone.model(), totals);
  if (!flows || flows->give_totals) return {.proven_inside = flows.has_value()};
  return {.broken = round_to_certificate(series, series.whole(), flows->normal, [](const HalfSpace&) { return true; })};
}

}  // namespace

Findings test_exact_totals(const Series& series) {
  const Vector totals = series.totals(series.whole());
  Findings findings;
  for (const HalfSpace* constraint : series.constraints()) {
    if (series.breaks(*constraint, totals)) findings.push_back({*constraint, kExactEvidence});
  }
  if (!findings.empty() || series.cone().complete() || !series.joint()) return findings;

  Membership found = locate_totals(series, totals);
  if (found.proven_inside) return findings;
  if (found.broken && series.breaks(*found.broken, totals)) return {{*std::move(found.broken), kExactEvidence}};
  // The totals lie outside, or may. Another constraint than the simplex method's can still break the allowances.
  if (auto constraint = separate_from_box(series, {})) return {{*std::move(constraint), kExactEvidence}};
  if (!series.has_allowances()) throw TooLarge(series.width());
  return findings;
}

std::vector<UsedPath> flows_of_exact_totals(const Series& series) {
  std::vector<UsedPath> nearest = nearest_flows(series);
  if (series.width() > kMostSimplexCounters) return nearest;
  ExactFlows exact = find_exact_flows(series.cone().model(), series.totals(series.whole()), nearest);
  return exact.certificate ? std::move(nearest) : std::move(exact.paths);
}

}  // namespace vp::cone
