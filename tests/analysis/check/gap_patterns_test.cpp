#include <fmt/core.h>

#include "tests/analysis/check/helpers.h"

namespace vp::cone {
namespace {

/// a <= b <= c. The counters are c, b, a.
constexpr const char* kChainOfThree =
    "FLOW { incr c; switch B { No => done; Yes => incr b; }; switch A { No => done; Yes => incr a; }; }";

/// The counters are r, one for each switch, and s == c0 + c1.
std::string summing_flow(std::size_t switches) {
  std::string fdl = "FLOW { incr r;";
  for (std::size_t index = 0; index < switches; ++index) {
    fdl += fmt::format("switch S{0} {{ Y => incr c{0}; N => pass; }};", index);
  }
  return fdl + "switch S0 { Y => incr s; N => pass; }; switch S1 { Y => incr s; N => pass; }; }";
}

Counts row_with_sum(std::size_t switches, std::uint64_t sum) {
  Counts row(switches + 2, 2000);
  row.front() = 10'000;
  row.back() = sum;
  return row;
}

/// Two rows without each of these counters.
Rows each_without(const Counts& row, const std::vector<std::size_t>& counters) {
  Rows rows;
  for (const std::size_t counter : counters) {
    Counts partial = row;
    partial[counter].reset();
    rows = rows + Rows(2, partial);
  }
  return rows;
}

TEST(GapPatterns, ALargeModelPassesOnlyIfItIsTestedAsAWhole) {
  Checker checker(instantiate(parse_family(summing_flow(40))));
  // No row has all of s, c0 and c1, so none shows that the sum is wrong.
  const Rows apart = each_without(row_with_sum(40, 3000), {1, 2, 41});
  const Counts right = row_with_sum(40, 4000);
  for (const bool exact : {false, true}) {
    const Verdict verdict = checker.check(observe(apart), {.exact = exact, .flows = true});
    EXPECT_EQ(verdict.outcome, Outcome::kInconclusive);
    EXPECT_THAT(verdict.reason, testing::HasSubstr("too large to list its facets"));
    EXPECT_FALSE(verdict.sensitivity);
    EXPECT_THAT(verdict.flows, testing::IsEmpty());
    EXPECT_EQ(checker.check(observe(apart + Rows{right}), {.exact = exact}).outcome,
              exact ? Outcome::kConsistent : Outcome::kInconclusive);
    EXPECT_EQ(checker.check(observe(apart + Rows(30, right)), {.exact = exact}).outcome, Outcome::kConsistent);
  }
}

TEST(GapPatterns, RefuteALargeModelThoughNoRowIsWhole) {
  const Rows rows = each_without(row_with_sum(40, 7000), {0, 1, 2, 3, 4, 5, 6, 7, 41});
  const Verdict verdict = check_rows(summing_flow(40), rows, {.exact = true});
  EXPECT_EQ(verdict.outcome, Outcome::kRefuted);
  EXPECT_EQ(std::ranges::count(texts_of(verdict), "s == c0 + c1"), 1);
}

TEST(GapPatterns, ARareOneStillShowsWhatFollowsThroughItsGap) {
  const Counts broken{100, std::nullopt, 150};
  EXPECT_THAT(texts_of(check_rows(kChainOfThree, Rows(120, broken) + Rows(880, {100, 90, 80}))),
              testing::ElementsAre("a <= c"));
  const Rows others = Rows(50, {100, 90, std::nullopt}) + Rows(50, {std::nullopt, 90, 80});
  EXPECT_THAT(texts_of(check_rows(kChainOfThree, Rows(12, broken) + others)), testing::ElementsAre("a <= c"));
  EXPECT_THAT(texts_of(check_rows(kChainOfThree, Rows{broken} + others, {.exact = true})),
              testing::ElementsAre("a <= c"));

  const Verdict once = check_rows(kChainOfThree, Rows{broken} + others);
  EXPECT_EQ(once.outcome, Outcome::kConsistent);
  EXPECT_THAT(once.notes, testing::Contains("too few samples have the counters to test 1 of the patterns of gaps"));
}

TEST(GapPatterns, BeyondTheLimitGetANoteAndTheCountersThatAllShare) {
  // Six free counters give 64 patterns, and b is missing from just one more row.
  std::string fdl = "FLOW {";
  for (int index = 0; index < 6; ++index) {
    fdl += fmt::format("switch X{0} {{ Y => incr x{0}; N => pass; }};", index);
  }
  fdl += "switch C { No => done; Yes => incr c; }; switch B { No => done; Yes => incr b; };";
  fdl += "switch A { No => done; Yes => incr a; }; }";
  Rows rows;
  for (unsigned pattern = 0; pattern < 64; ++pattern) {
    Counts row{1, 1, 1, 1, 1, 1, 100, 90, 80};
    for (unsigned bit = 0; bit < 6; ++bit) {
      if ((pattern >> bit & 1U) != 0) row[bit].reset();
    }
    rows = rows + Rows(2, row);
  }
  const Verdict verdict = check_rows(fdl, rows + Rows{{1, 1, 1, 1, 1, 1, 100, std::nullopt, 9000}}, {.exact = true});
  EXPECT_THAT(texts_of(verdict), testing::ElementsAre("a <= c"));
  EXPECT_THAT(verdict.notes, testing::Contains(testing::EndsWith("leaves out those of 63 of 129 samples")));
}

}  // namespace
}  // namespace vp::cone
