#include "tests/analysis/model/helpers.h"
#include "tests/common/scratch_folder.h"

namespace vp::cone {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

std::vector<std::string> texts_on(std::string_view text, const std::set<std::string>& names) {
  const Model model = model_of(text);
  std::vector<bool> measured;
  for (const std::string& counter : model.counters) measured.push_back(names.contains(counter));
  return constraint_texts(project(model, measured));
}

std::string independent_switches(int count) {
  return "FLOW { incr all; " + numbered("switch P@ { Yes => incr c@; No => pass; };", count) + "}";
}

TEST(Constraints, OfTheWriteBackCacheReadAsPeopleWriteThem) {
  const Model model = model_of(kWriteBackCache);
  EXPECT_EQ(signatures_of(model).size(), 6U);
  EXPECT_THAT(
      constraint_texts(model),
      UnorderedElementsAre("refs == reads + writes", "0 <= writebacks", "writebacks <= misses", "0 <= write_misses",
                           "write_misses <= misses", "write_misses <= writes", "misses <= reads + write_misses"));
}

TEST(Constraints, KeepWhatFollowsThroughAnUnmeasuredCounter) {
  EXPECT_THAT(texts_on(kWriteBackCache, {"refs", "writebacks"}), ElementsAre("0 <= writebacks", "writebacks <= refs"));
}

TEST(Constraints, CoverTheDegenerateCones) {
  EXPECT_THAT(constraint_texts(model_of("FLOW { done; }")), ElementsAre());
  EXPECT_THAT(constraint_texts(model_of("FLOW { done; incr a; }")), ElementsAre("a == 0"));
  EXPECT_THAT(constraint_texts(model_of("FLOW { incr a; incr b; incr b; }")), ElementsAre("2 * a == b", "0 <= a"));
}

TEST(Constraints, AreFormattedWithPositiveTermsOnBothSides) {
  const std::vector<std::string> names = {"a", "b", "c"};
  EXPECT_EQ(format_constraint(names, {1, 2, -1}, false), "a + 2 * b <= c");
  EXPECT_EQ(format_constraint(names, {1, -1, -1}, true), "a == b + c");
  EXPECT_EQ(format_constraint(names, {0, 1, 0}, false), "b <= 0");
}

TEST(Groups, SilentPartsShareTheirTotal) {
  constexpr std::string_view kText =
      "COUNTER_GROUPS { t : x, y; } FLOW { incr w; incr t; switch P { A => incr t; B => pass; }; }";
  EXPECT_THAT(modelled_counters(parse_family(kText)), ElementsAre(true, false, false, true));
  EXPECT_THAT(texts_on(kText, {"w", "x", "y"}),
              UnorderedElementsAre("0 <= x", "0 <= y", "w <= x + y", "x + y <= 2 * w"));
  EXPECT_THAT(texts_on(kText, {"w", "x"}), UnorderedElementsAre("0 <= x", "x <= 2 * w"));
}

TEST(Groups, ASilentTotalIsTheSumOfItsParts) {
  EXPECT_THAT(texts_on("COUNTER_GROUPS { all : t, c; t : a, b; } FLOW { incr a; incr b; incr c; }", {"all", "a"}),
              ElementsAre("all == 3 * a", "0 <= all"));
}

TEST(Groups, SilentPartsShareWhatTheOthersLeave) {
  constexpr std::string_view kText =
      "COUNTER_GROUPS { t : a, x, y; } FLOW { incr t; switch P { A => incr a; B => incr m; }; }";
  EXPECT_THAT(texts_on(kText, {"m", "x", "y"}), UnorderedElementsAre("m == x + y", "0 <= x", "0 <= y"));
}

TEST(Groups, APartIsFreeIfItsTotalIsSilentToo) {
  EXPECT_THAT(texts_on("COUNTER_GROUPS { t : a, x; } FLOW { incr a; }", {"t", "a"}),
              UnorderedElementsAre("0 <= a", "a <= t"));
}

TEST(Limits, FortyIndependentSwitchesMakeASmallGraphButNoList) {
  const Model model = model_of(independent_switches(40));
  EXPECT_EQ(model.graph.edges.size(), 81U);
  EXPECT_EQ(best_path(model, Vector(41, 1)).value, 41);
  EXPECT_FALSE(try_constraints_of(model));
  EXPECT_THAT(error_of([&] { constraints_of(model); }), HasSubstr("limit of 1,000,000 distinct signatures"));
}

TEST(Limits, SignaturesAreCountedExactly) {
  const Model model = model_of(independent_switches(10));
  EXPECT_TRUE(distinct_signatures(model, 1024));
  EXPECT_FALSE(distinct_signatures(model, 1023));
  EXPECT_EQ(constraints_of(model).inequalities.size(), 20U);
  EXPECT_FALSE(try_constraints_of(model, 100'000));
}

TEST(Limits, EqualSignaturesCountOnce) {
  const Model model = model_of("FLOW { incr all; " + numbered("switch P@ { Yes => incr c; No => pass; };", 200) + "}");
  EXPECT_THAT(constraint_texts(model), ElementsAre("0 <= c", "c <= 200 * all"));
}

TEST(Limits, AllTheCountersFitInOneCone) {
  const Constraints constraints =
      constraints_of(model_of("FLOW { switch P { " + numbered("V@ => incr c@;", 256) + "}; }"));
  EXPECT_EQ(constraints.inequalities.size(), 256U);
  EXPECT_THAT(error_of([] { parse_family("FLOW { " + numbered("incr c@;", 257) + "}"); }),
              HasSubstr("limit of 256 counters"));
}

TEST(Limits, ATestInAnotherBranchSplitsNoNode) {
  const std::string switches = numbered("switch P@ { Yes => incr c@; No => pass; };", 40);
  EXPECT_LT(model_of("FLOW { switch Kind { A => " + switches + " B => " + switches + "}; }").graph.edges.size(), 200U);
}

TEST(Limits, AGraphThatExplodesIsRefused) {
  const std::string switches = numbered("switch P@ { Yes => incr c@; No => pass; };", 40);
  EXPECT_THAT(error_of([&] { model_of("FLOW { " + switches + switches + "}"); }),
              HasSubstr("graph is larger than the limit of"));
}

TEST(Limits, NestingEndsAt256Levels) {
  const auto nested = [](int depth) {
    return "FLOW { " + numbered("switch P@ { A => ", depth) + "incr a;" + numbered("};", depth) + "}";
  };
  EXPECT_THAT(constraint_texts(model_of(nested(256))), ElementsAre("0 <= a"));
  EXPECT_THAT(error_of([&] { parse_family(nested(257)); }), HasSubstr("limit of 256 levels"));
  EXPECT_THAT(error_of([&] { parse_family(numbered("ifdef(`A',`", 257)); }), HasSubstr("limit of 256 levels"));
}

}  // namespace
}  // namespace vp::cone
