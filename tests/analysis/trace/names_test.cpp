#include <fstream>

#include "analysis/trace/find_traces.h"
#include "common/scratch_folder.h"
#include "tests/analysis/trace/read_text.h"

namespace vp::cone {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The first event counts 1, the second 2, and so on.
std::string run_with_events(const Names& events) {
  std::string text;
  for (std::size_t i = 0; i < events.size(); ++i) text += std::to_string(i + 1) + ",," + events[i] + ",1000,100.00,,\n";
  return text;
}

TEST(EventNames, NeedNoMapForCasePunctuationModifiersOrPmu) {
  for (const std::string event : {"DTLB_LOADS", "dTLB-loads", "dTLB-loads:u", "dtlb.loads:ppp", "dtlb:loads",
                                  "cpu_core/dTLB-loads/", "cpu/dTLB-loads/u", "cpu_core/dTLB-loads:u/"}) {
    const Trace trace = read_text(run_with_events({"other", event}), {"dtlb_loads"});
    EXPECT_EQ(trace.rows, (Rows{{2}})) << event;
    EXPECT_EQ(trace.info.events, Names{event});
  }
}

TEST(EventNames, TheClosestSpellingWins) {
  EXPECT_EQ(read_text(run_with_events({"a:u", "a", "A"}), {"a"}).rows, (Rows{{2}}));
  EXPECT_EQ(read_text("a,A\n1,2\n", {"A", "a"}).rows, (Rows{{2, 1}}));
  EXPECT_EQ(read_text("a\n1\n", {"A", "a"}).rows, (Rows{{kGap, 1}}));
}

TEST(EventNames, ATieIsRefusedWithTheMapThatSettlesIt) {
  EXPECT_THAT(refusal(run_with_events({"a:u", "a:k"})), AllOf(HasSubstr("'a:u' or 'a:k'"), HasSubstr("--map a=a:u")));
  EXPECT_THAT(refusal(run_with_events({"cpu_core/a/", "cpu_atom/a/"})), HasSubstr("--map a=cpu_core/a/"));
  EXPECT_THAT(refusal("x-y\n1\n", {"x_y", "x.y"}), HasSubstr("could be the counter"));
  EXPECT_EQ(read_text(run_with_events({"a:u", "a:k"}), {"a"}, {"a=a:k"}).rows, (Rows{{2}}));
}

TEST(EventNames, AMapTakesAnyEvent) {
  const std::string raw = "cpu/event=0x08,umask=0x0e/";
  EXPECT_EQ(read_text(run_with_events({"a", raw + "u", "s:t"}), {"a", "b"}, {"a=" + raw, "B=s:t"}).rows,
            (Rows{{2, 3}}));
  EXPECT_EQ(read_text("a,b\n1,2\n", {"a", "b"}, {"a=b", "b=a"}).rows, (Rows{{2, 1}}));
  EXPECT_EQ(read_text("b\n1\n", {"a", "b"}, {"a=b"}).rows, (Rows{{1, kGap}}));
}

TEST(EventNames, AMappedModifierIsFoundWithinAPmu) {
  for (const Names& events : {Names{"cpu_core/a:k/", "cpu_core/a:u/"}, Names{"cpu/a/k", "cpu/a/u"},
                              Names{"a:k [cpu_core]", "a:u [cpu_core]"}}) {
    EXPECT_EQ(read_text(run_with_events(events), {"a"}, {"a=a:u"}).rows, (Rows{{2}})) << events[1];
  }
  EXPECT_EQ(read_text(run_with_events({"cpu_atom/a:u/", "cpu_core/a:u/"}), {"a"}, {"a=cpu_core/a/"}).rows, (Rows{{2}}));
  EXPECT_THAT(refusal(run_with_events({"cpu_core/a:k/"}), {"a"}, {"a=a:u"}), HasSubstr("the data have no 'a:u'"));
}

TEST(EventNames, ANameThatIsNotNearIsNotSuggested) {
  const auto suggests = testing::AnyOf(HasSubstr("did you mean"), HasSubstr("nearest"));
  EXPECT_THAT(refusal("Begin,End\n1,2\n"), AllOf(HasSubstr("none of the model's counters"), testing::Not(suggests)));
  EXPECT_THAT(refusal("a,Begin\n1,2\n", {"a", "b"}, {"b=x"}), AllOf(HasSubstr("have no 'x'"), testing::Not(suggests)));
}

TEST(EventNames, MistakesInAMapSuggestTheNearestName) {
  const Names counters = {"loads", "misses"};
  const std::string data = "loads,LLC-misses\n1,2\n";
  EXPECT_THAT(refusal(data, counters, {"mises=LLC-misses"}), HasSubstr("did you mean 'misses'?"));
  EXPECT_THAT(refusal(data, counters, {"misses=LLC-mises"}), HasSubstr("did you mean --map misses=LLC-misses?"));
  EXPECT_THAT(refusal(data, counters, {"misses"}), HasSubstr("COUNTER=EVENT"));
  EXPECT_THAT(refusal(data, counters, {"misses=x", "misses=y"}), HasSubstr("mapped twice"));
}

TEST(EventNames, AbsentCountersAreReported) {
  EXPECT_THAT(refusal("time,LLC-misses\n1,2\n", {"misses"}), HasSubstr("--map misses=LLC-misses"));
  EXPECT_THAT(refusal(run_with_events({"cycles", "LLC-misses"}), {"misses"}), HasSubstr("--map misses=LLC-misses"));
  EXPECT_THAT(read_text("a,bb\n1,2\n").warnings, AllOf(HasSubstr("no data for b"), HasSubstr("unused bb")));
  EXPECT_THAT(read_text(run_with_events({"a:u", "b"})).warnings, HasSubstr("differ in modifiers"));
}

TEST(EventNames, MixedKindsOfCoreAreReported) {
  EXPECT_THAT(read_text(run_with_events({"cpu_core/a/", "cpu_atom/b/"})).warnings, HasSubstr("kinds of core"));
  EXPECT_EQ(read_text(run_with_events({"cpu_core/a/", "cpu_core/b/"})).warnings, "");
}

TEST(FindTraces, TakesTheCurrentRunsOfAFolderInTheirOrder) {
  const ScratchFolder scratch;
  const std::filesystem::path folder = scratch.path();
  for (const char* run : {"z", "a", "stale", "unsampled"}) std::filesystem::create_directory(folder / run);
  for (const char* run : {"z", "a", "stale"}) std::ofstream(folder / run / "counters.csv") << "a\n1\n";
  std::ofstream(folder / "results.json") << R"({"runs": {"z": {}, "unsampled": {}, "a": {}}})";

  const std::vector current = {folder / "z/counters.csv", folder / "a/counters.csv"};
  EXPECT_EQ(find_traces(folder), current);
  EXPECT_EQ(find_traces(folder / "results.json"), current);
  EXPECT_EQ(find_traces(folder / "stale"), std::vector{folder / "stale/counters.csv"});
  EXPECT_THROW(find_traces(folder / "unsampled"), InputError);
  std::ofstream(folder / "results.json") << "{";
  EXPECT_THROW(find_traces(folder), InputError);
}

}  // namespace
}  // namespace vp::cone
