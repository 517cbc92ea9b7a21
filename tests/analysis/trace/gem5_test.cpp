#include <fmt/core.h>

#include "tests/analysis/trace/read_text.h"

namespace vp::cone {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kBegin = "\n---------- Begin Simulation Statistics ----------\n";

std::string bare_dump(const std::string& rows) {
  return kBegin + rows + "\n---------- End Simulation Statistics   ----------\n";
}

std::string dump(int reset_at, int now, const std::string& rows) {
  return bare_dump(fmt::format("simTicks   {}   # (Tick)\nfinalTick   {}   # (Tick)\n{}", now - reset_at, now, rows));
}

TEST(Gem5Trace, ReadsVectorsAndDistributionsWithNoNoise) {
  const std::string text = bare_dump(
      "simSeconds   0.001   # time (Second)\nlatency::mean   4.5   # x\nlatency::0-3   15   75.00%   75.00% # x\n"
      "latency::4-7   5   25.00%   100.00%\nhist  |  1  50.00%  50.00% |  1  50.00% "
      "100.00%\ncache.b::total\t10.000000\n");
  const Trace trace = read_text(text, {"a", "b"}, {"a=latency::0-3+latency::4-7", "b=cache.b::total"});
  EXPECT_EQ(trace.rows, (Rows{{20, 10}}));
  EXPECT_EQ(trace.info.format, "gem5");
  EXPECT_EQ(trace.info.noise.kind, Noise::Kind::kNone);
  EXPECT_EQ(trace.warnings, "");
  EXPECT_THAT(refusal(text, {"a"}, {"a=latency::mean"}),
              HasSubstr("data:4:17: error: '4.5' for 'latency::mean' is not"));
  EXPECT_THAT(refusal(text, {"a"}, {"a=hist"}), HasSubstr("is a whole distribution"));
  EXPECT_THAT(refusal(text, {"a"}, {"a=cache.b"}), AllOf(HasSubstr("--map a=cache.b::total?"), HasSubstr("stay 0")));
}

TEST(Gem5Trace, CountsAccumulateUnlessReset) {
  const std::string text = dump(0, 10, "a 5") + dump(0, 20, "a 12") + dump(20, 30, "a 13") + dump(20, 40, "a 14");
  EXPECT_EQ(read_text(text, {"a"}).rows, (Rows{{5}, {7}, {13}, {1}}));
  EXPECT_EQ(read_text(dump(0, 20, "a 5") + dump(0, 10, "a 6"), {"a"}).rows, (Rows{{5}, {6}}));
  const std::string old =
      bare_dump("sim_ticks 10\nfinal_tick 10\na 5") + bare_dump("sim_ticks 20\nfinal_tick 20\na 12");
  EXPECT_EQ(read_text(old, {"a"}).rows, (Rows{{5}, {7}}));
}

TEST(Gem5Trace, ARowThatIsLeftOutIsZeroAndNanIsAGap) {
  EXPECT_EQ(read_text(dump(0, 1, "a 5") + dump(0, 2, "a 6\nb 3") + dump(2, 3, "a 1"), {"a", "b", "c"}).rows,
            (Rows{{5, 0, kGap}, {1, 3, kGap}, {1, 0, kGap}}));
  EXPECT_EQ(read_text(dump(0, 1, "a nan\nb 1") + dump(0, 2, "a 6\nb 3") + dump(0, 3, "a 8\nb inf")).rows,
            (Rows{{kGap, 1}, {kGap, 2}, {2, kGap}}));
}

TEST(Gem5Trace, ATermThatIsLeftOutIsZeroIfAnotherIsThere) {
  const std::string text = dump(0, 1, "c.x 10\nb 100");
  const Trace trace = read_text(text, {"a", "b"}, {"a=c.y+c.x"});
  EXPECT_EQ(trace.rows, (Rows{{10, 100}}));
  EXPECT_THAT(trace.warnings, HasSubstr("no 'c.y', so it counts as 0"));
  EXPECT_THAT(refusal(text, {"a", "b"}, {"a=c.y+c.z"}), HasSubstr("no 'c.y', which is in the sum"));
  EXPECT_THAT(refusal(text, {"a", "b"}, {"a=c.x+0.5*b"}), HasSubstr("whole weights"));
}

TEST(Gem5Trace, StreamsAnyNumberOfDumps) {
  std::string text;
  for (int i = 1; i <= 10'000; ++i) text += dump(0, i, fmt::format("a {}\nb {}", 3 * i, i));
  EXPECT_TRUE(read_text(text).rows == Rows(10'000, {3, 1}));
}

TEST(Gem5Trace, DamageIsNeverSilent) {
  const Trace cut = read_text(dump(0, 1, "a 5\nb 6") + kBegin + "a 9\n");
  EXPECT_EQ(cut.rows, (Rows{{5, 6}}));
  EXPECT_THAT(cut.warnings, HasSubstr("skipped a dump that is cut off"));
  EXPECT_THAT(refusal(std::string(kBegin) + "a 9\n"), HasSubstr("no whole dump"));
  EXPECT_THAT(refusal(dump(0, 1, "a 5") + dump(0, 2, "a 4")), HasSubstr("'a' falls from 5 to 4"));
  EXPECT_THAT(refusal(bare_dump("a 5") + bare_dump("a 6")), HasSubstr("lacks finalTick or simTicks"));
  EXPECT_THAT(refusal(bare_dump("a 5\na 6")), HasSubstr("comes twice"));
}

}  // namespace
}  // namespace vp::cone
