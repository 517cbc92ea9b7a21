#include <fmt/core.h>

#include <cmath>
#include <random>

#include "tests/analysis/trace/read_text.h"

namespace vp::cone {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(MappedSums, TakeWeightsAndDifferences) {
  for (const char* sum : {"x+2*y - z-w", " X + y * 2 - 1*z_w", "- z-w + y+x+y", "-1*z-w+x - -2*y"}) {
    EXPECT_EQ(read_text("x,y,z-w\n100,20,3\n", {"a"}, {std::string("a=") + sum}).rows, (Rows{{137}})) << sum;
  }
  EXPECT_EQ(read_text("x,y,z-w\n9,2,3\n", {"a"}, {"a=X+y*2 - z_w"}).info.events, Names{"x + 2*y - z-w"});
}

TEST(MappedSums, AWholeNameWins) {
  for (const std::string name : {"x+y", "x - y", "x-y", "2*x", "x++"}) {
    const Trace trace = read_text("x,y," + name + "\nfive,1,7\n", {"a"}, {"a=" + name});
    EXPECT_EQ(trace.rows, (Rows{{7}})) << name;
    EXPECT_EQ(trace.info.events, Names{name});
  }
}

TEST(MappedSums, AnEventServesSeveralSumsAndItsOwnCounter) {
  const std::string raw = "cpu/event=0x08,umask=0x0e/";
  const std::string run = "10,," + raw + "u,9,100.00,,\n3,,c:u,9,100.00,,\n";
  EXPECT_EQ(read_text(run, {"a", "b", "c"}, {"a=" + raw + "+c", "b=" + raw + " - c"}).rows, (Rows{{13, 7, 3}}));
}

TEST(MappedSums, AGapInOneTermIsAGapInTheSum) {
  EXPECT_EQ(read_text("x,y,b\n1,2,9\n1,,8\n", {"a", "b"}, {"a=x+y"}).rows, (Rows{{3, 9}, {kGap, 8}}));
}

TEST(MappedSums, NeighboursMakeUpForANegativeDifference) {
  const Trace trace = read_text("x,y\n1,3\n9,1\n5,\n2,6\n7,0\n", {"a"}, {"a=x - y"});
  EXPECT_EQ(trace.rows, (Rows{{0}, {2}, {kGap}, {0}, {7}}));
  EXPECT_THAT(trace.warnings, HasSubstr("line 2: 'x - y' is -2"));
  EXPECT_THAT(refusal("x,y\n1,5\n1,9\n", {"a"}, {"a=x - y"}), HasSubstr("line 2: 'x - y' is negative, by 12 more"));
  EXPECT_DOUBLE_EQ(trace.info.noise.adjustments.at(0).hidden_error, std::sqrt(2 * (2 * 2 + 4 * 4)));
}

TEST(MappedSums, ADeficitIsAnErrorOnlyBeyondTheNoise) {
  const Trace trace = read_text("x,y\n5,1\n1,9\n", {"a"}, {"a=x - y"});
  EXPECT_EQ(trace.rows, (Rows{{0}, {0}}));
  EXPECT_EQ(trace.info.noise.adjustments.at(0).deficit, 4);
  EXPECT_THAT(trace.warnings, HasSubstr("line 3: 'x - y' is negative, by 4 more"));
  EXPECT_THAT(refusal("x,y\n5,1\n" + repeated("1,9\n", 50), {"a"}, {"a=x - y"}), HasSubstr("order of the terms"));
}

TEST(MappedSums, TotalsAreThoseOfTheFile) {
  std::mt19937 random(1);
  std::string text = "x,y\n";
  std::int64_t quarters = 0;
  for (int row = 0; row < 1000; ++row) {
    const auto x = static_cast<int>(random() % 400);
    const auto y = static_cast<int>(random() % 400);
    text += fmt::format("{:.2f},{:.2f}\n", x / 4.0, y / 4.0);
    quarters += 7 * x - 3 * y;
  }
  const Trace trace = read_text(text, {"a"}, {"a=7*x - 3*y"});
  std::uint64_t total = 0;
  for (const auto& row : trace.rows) total += row.front().value();
  EXPECT_EQ(trace.rows.size(), 1000U);
  EXPECT_EQ(total, (quarters + 2) / 4);
}

TEST(MappedSums, OnlyTheResultMustFit64Bits) {
  const std::string text = "x,y\n18446744073709551615,1\n";
  EXPECT_EQ(read_text(text, {"a"}, {"a=2*x - x - y"}).rows, (Rows{{18446744073709551614U}}));
  EXPECT_THAT(refusal(text, {"a"}, {"a=x+y"}), HasSubstr("line 2: 'a' adds up to more than 2^64 - 1"));
}

TEST(MappedSums, MistakesAreExplained) {
  const std::string text = "loads,stores\n1,2\n";
  for (const char* sum : {"a=loads-stores", "a=loads -stores", "a=0.5*loads", "a=loads+", "a=9999999999*loads"}) {
    EXPECT_THAT(refusal(text, {"a"}, {sum}), HasSubstr("spaces around a minus, and whole weights")) << sum;
  }
  EXPECT_THAT(refusal(text, {"a"}, {"a=loads+stors"}),
              AllOf(HasSubstr("no 'stors', which is in the sum for 'a'"), HasSubstr("did you mean 'stores'?")));
  EXPECT_THAT(refusal("x:u,x:k,y\n1,2,3\n", {"a"}, {"a=x+y"}), HasSubstr("'x' in the sum for 'a' could be"));
}

}  // namespace
}  // namespace vp::cone
