#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <array>

#include "analysis/check/edge_flows.h"
#include "analysis/check/exact_flows.h"
#include "tests/analysis/check/helpers.h"

namespace vp::cone {
namespace {

TEST(Exact, FindsAViolationOfOneNearTwoToThe63) {
  constexpr std::uint64_t kHuge = (1ULL << 63) - 5;
  EXPECT_EQ(check_rows(kAtMost, {{kHuge, kHuge}}, {.exact = true}).outcome, Outcome::kConsistent);
  const Verdict verdict = check_rows(kAtMost, {{kHuge, kHuge + 1}}, {.exact = true});
  ASSERT_EQ(verdict.outcome, Outcome::kRefuted);
  EXPECT_EQ(verdict.violations.at(0).excess, 1);

  const Model model = instantiate(parse_family(kAtMost));
  EXPECT_EQ(find_exact_flows(model, {kHuge, kHuge + 1}, {}).certificate, (Vector{-1, 1}));
}

TEST(Exact, TestsOnlyTheTotals) {
  EXPECT_EQ(check_rows(kEqual, Rows(20, {1, 9}) + Rows(20, {9, 1}), {.exact = true}).outcome, Outcome::kConsistent);
}

using Point = std::array<long, 3>;

long dot(const Point& left, const Point& right) { return left[0] * right[0] + left[1] * right[1] + left[2] * right[2]; }

/// Farkas's lemma by brute force. With entries up to 2, a separating plane needs no coefficient beyond 8.
bool lies_in_cone(const std::vector<Point>& signatures, const Point& point) {
  for (long code = 0; code < 17 * 17 * 17; ++code) {
    const Point row{code % 17 - 8, code / 17 % 17 - 8, code / (17 * 17) - 8};
    if (dot(row, point) > 0 &&
        std::ranges::all_of(signatures, [&](const Point& each) { return dot(row, each) <= 0; })) {
      return false;
    }
  }
  return true;
}

Model model_of(const std::vector<Point>& signatures) {
  Model model{.name = "random", .counters = {"a", "b", "c"}, .groups = {}, .graph = {.nodes = 2, .edges = {}}};
  for (const Point& signature : signatures) {
    PathGraph::Edge edge{.from = 0, .to = 1, .decision = "", .increments = {}};
    for (std::uint32_t counter = 0; counter < 3; ++counter) {
      if (signature[counter] != 0) edge.increments.push_back({counter, signature[counter]});
    }
    model.graph.edges.push_back(edge);
  }
  return model;
}

Point any_point(long end) {
  const auto entry = rc::gen::resize(100, rc::gen::inRange(0L, end));
  return {*entry, *entry, *entry};
}

RC_GTEST_PROP(Exact, AgreesWithBruteForce, ()) {
  std::vector<Point> signatures(*rc::gen::resize(100, rc::gen::inRange(1, 7)));
  for (Point& signature : signatures) signature = any_point(3);
  const Model model = model_of(signatures);
  Checker checker(model);
  const bool allows_all = std::ranges::all_of(std::array<Point, 3>{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                                              [&](const Point& axis) { return lies_in_cone(signatures, axis); });

  for (int round = 0; round < 8; ++round) {
    const Point point = any_point(6);
    const bool inside = lies_in_cone(signatures, point);
    const Outcome expected = !inside ? Outcome::kRefuted : allows_all ? Outcome::kInconclusive : Outcome::kConsistent;
    const Rows sample{{point[0], point[1], point[2]}};
    const Verdict verdict = checker.check(observe(sample), {.exact = true, .flows = true});
    RC_ASSERT(verdict.outcome == expected);
    auto explained = explained_by(verdict);
    for (int counter = 0; expected == Outcome::kConsistent && counter < 3; ++counter) {
      RC_ASSERT(std::abs(explained[model.counters[counter]] - point[counter]) < 1e-9);
    }
    RC_ASSERT(checker.check(observe(sample + sample), {.in_flight = 0}).outcome == expected);

    // The solvers that need no facets.
    RC_ASSERT(find_edge_flows(model, {point[0], point[1], point[2]}).value().give_totals == inside);
    const auto certificate = find_exact_flows(model, {point[0], point[1], point[2]}, {}).certificate;
    RC_ASSERT(certificate.has_value() != inside);
    if (certificate) {
      const Point row{(*certificate)[0].get_si(), (*certificate)[1].get_si(), (*certificate)[2].get_si()};
      RC_ASSERT(dot(row, point) > 0);
      for (const Point& signature : signatures) RC_ASSERT(dot(row, signature) <= 0);
    }
    RC_ASSERT((nearest_point(model, {point.begin(), point.end()}, {}, {1, 1, 1}).distance_squared < 1e-9) == inside);
  }
}

}  // namespace
}  // namespace vp::cone
