// A figure that is not whole says so wherever it appears.
#include <cmath>
#include <span>

#include "tests/common/scratch_folder.h"
#include "tests/platform/instruments/profile/profiled.h"

namespace vp {
namespace {

using testing::ContainsRegex;
using testing::Not;

constexpr const char* kInlinesSum = R"(volatile long cells[64];
KIND long sum(int n) { long s = 0; for (int i = 0; i < n; ++i) s += cells[i]; return s; }
long (*volatile pointer)(int) = sum;
int main(void) { for (int i = 0; i < 9; ++i) sum(60); pointer(60); return 0; }
)";

/// Each of the victim's loads waits behind the other cores' refills and evictions.
constexpr const char* kSlowDram = R"(format = 1
llc.sets = 2
dram = { read_cycles = 10000, write_cycles = 10000 }
stressor.mm_bytes = 65536
core0.program = "misses.c"
core1.program = "mm_rw"
core2.program = "mm_rw"
core3.program = "mm_rw"
profile.functions = ["main"]
sample.cycles = 50_000
[counters]
reads = { port = "spu0", event = "read_response" }
latency = { port = "spu0", event = "read_response", operation = "add" }
bytes = { port = "spu0", event = "read_request", operation = "add" }
)";

struct Partial : InScratchFolder {
  static Exited vp(Words arguments) {
    Exited exited = VpProcess(std::move(arguments)).wait();
    EXPECT_EQ(exited.code, 0) << exited.err;
    return exited;
  }
  static json run_in(const std::string& folder) { return json::parse(read(folder + "/results.json"))["runs"]["main"]; }
  static Exited profile_sum(const std::string& out, const std::string& kind, Words more = {}) {
    write("sum.c", "#define KIND " + kind + '\n' + kInlinesSum);
    more.insert(more.end(), {"--program", "sum.c", "--profile", "sum", "--out", out});
    return vp(more);
  }
};

TEST_F(Partial, InlinedCopiesMarkEveryTableAndFileOfARun) {
  const Exited exited = profile_sum("o", "");
  EXPECT_THAT(exited.err, HasSubstr("inlined copies, at sum.c:5; declare it __attribute__((noipa))"));
  EXPECT_THAT(exited.out, ContainsRegex("\nsum +1\\* +[0-9,]+\\* .* inlined\n"));
  EXPECT_EQ(run_in("o")["functions"]["sum"]["partial"], json({"inlined"}));
  for (const char* file : {"o/main/functions.csv", "o/main/calls.csv"})
    EXPECT_THAT(read(file), ContainsRegex(",partial\nsum,1,[^\n]*,inlined\n"));
  EXPECT_THAT(read("o/report.html"), testing::AllOf(HasSubstr(">1*<"), HasSubstr("sum (partial)")));
}

TEST_F(Partial, TheAdviceMakesItWholeAndCompareNamesTheOldFigure) {
  profile_sum("old", "");
  const Exited exited = profile_sum("new", "__attribute__((noipa))");
  EXPECT_EQ(run_in("new")["functions"]["sum"]["calls"], 10);
  EXPECT_THAT(exited.out + exited.err + read("new/report.html"), Not(ContainsRegex("[ (]partial")));

  vp({"compare", "baseline", "old", "--refresh"});
  for (const char* before : {"old", "baseline"}) {
    EXPECT_THAT(VpProcess({"compare", before, "new"}).wait().out, HasSubstr("functions.sum.cycles (partial)"));
    EXPECT_THAT(vp({"compare", before, "old"}).out, HasSubstr("partial: functions.sum.cycles"));
  }
}

TEST_F(Partial, HooksAreInlinedWithTheirFunctionButTrapsAreNot) {
  profile_sum("hooks", "", {"--set=profile.method=instrument"});
  EXPECT_EQ(run_in("hooks")["functions"]["sum"]["calls"], 10);
  EXPECT_EQ(run_in("hooks")["functions"]["sum"]["partial"], json::array());
  profile_sum("traps", "", {"--set=profile.method=trap", R"(--set=core0.flags=["-fpatchable-function-entry=1"])"});
  EXPECT_EQ(run_in("traps")["functions"]["sum"]["partial"], json({"inlined"}));
}

TEST_F(Partial, ASweepMarksThePointsThatInline) {
  write("sum.c", std::string("#define KIND\n") + kInlinesSum);
  write("sweep.toml", R"(format = 1
baseline = false
columns = ["functions.sum.calls"]
core0.program = "sum.c"
profile.functions = ["sum"]
[[axis]]
name = "build"
cases = { plain = { core0.flags = [] }, kept = { core0.flags = ["-fno-inline"] } }
)");
  EXPECT_THAT(vp({"sweep", "sweep.toml", "--out", "o"}).out, ContainsRegex("\nplain .* 1 \\(partial\\)\n"));
  EXPECT_THAT(read("o/sweep.csv"), testing::AllOf(HasSubstr(",1,functions.sum.calls\n"), HasSubstr(",10,\n")));
  std::filesystem::remove("o/report.html");
  vp({"report", "o"});
  EXPECT_THAT(read("o/report.html"), HasSubstr("1 (partial)"));
}

TEST_F(Partial, LatenciesThatWrapAreCountedInTheirRows) {
  write("misses.c", "volatile char a[4096];\nint main(void) { for (int i = 0; i < 4096; i += 256) (void)a[i]; }\n");
  write("slow.toml", kSlowDram);
  const Exited exited = vp({"--scenario", "slow.toml", "--fidelity", "fast", "--out", "o"});
  const std::string csv = read("o/main/counters.csv");
  const std::vector<std::string_view> rows = split(trim(csv), '\n');
  ASSERT_EQ(rows.front(), "reads,latency,bytes,latency.partial");
  double latency = 0;
  int reads = 0;
  int wraps = 0;
  for (const std::string_view row : std::span(rows).subspan(1)) {
    const auto cell = [&](int column) { return std::stoi(std::string(split(row, ',').at(column))); };
    EXPECT_LE(cell(3), cell(0));
    reads += cell(0);
    latency += cell(1);
    wraps += cell(3);
  }

  // No read takes two laps, so the simulator's own tally tells how many took one.
  const json run = run_in("o");
  const json& core = run["cores"][0];
  ASSERT_LT(core["worst_read_latency"], 2 * 65'536);
  EXPECT_GT(wraps, 0);
  EXPECT_EQ(wraps, std::lround((core["mean_read_latency"].get<double>() * reads - latency) / 65'536));
  EXPECT_EQ(run["wrapped_latencies"], json({{"latency", wraps}}));
  EXPECT_THAT(exited.err, HasSubstr("'latency' is partial: " + std::to_string(wraps) + " of its latencies wrapped"));
  EXPECT_EQ(run["functions"]["main"]["partial"], json({"wrapped_latency"}));
}

}  // namespace
}  // namespace vp
