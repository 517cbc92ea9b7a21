// --profile as a user runs it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <regex>

#include "platform/guest/compiler.h"
#include "tests/platform/instruments/profile/profiled.h"
#include "tests/support/manual.h"

namespace vp {
namespace {

constexpr const char* kKnownCounts = VP_SOURCE_DIR "/tests/platform/instruments/profile/guests/known_counts.c";
constexpr const char* kShapes = VP_SOURCE_DIR "/tests/platform/instruments/profile/guests/shapes.c";
constexpr const char* kIndirect = VP_SOURCE_DIR "/tests/platform/instruments/profile/guests/indirect.c";

void expect_within_one(const std::vector<int>& found, const std::vector<int>& wanted) {
  ASSERT_EQ(found.size(), wanted.size());
  for (std::size_t call = 0; call < found.size(); ++call) EXPECT_NEAR(found[call], wanted[call], 1) << "call " << call;
}

TEST(Profile, KnownCountsAreWithinOne) {
  const Profiled run({"--program", kKnownCounts, "--profile", "sweep"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  const std::vector<int> lines = {10, 20, 30, 40, 50};
  EXPECT_EQ(run.per_call("sweep", "true_loads"), lines);
  EXPECT_EQ(run.per_call("sweep", "true_l1d_misses"), lines);
  for (const std::string event : {"loads", "l1d_misses", "llc_reads", "dram_reads"}) {
    SCOPED_TRACE(event);
    expect_within_one(run.per_call("sweep", event), run.per_call("sweep", "true_" + event));
  }
  // The first call also fetches its code.
  const std::vector<int> reads = run.per_call("sweep", "llc_reads");
  expect_within_one({reads.begin() + 1, reads.end()}, {lines.begin() + 1, lines.end()});
  const json& sweep = run.function("sweep");
  EXPECT_NEAR(sweep["read_latency"].get<double>() / sweep["truth"]["read_latency"].get<double>(), 1, 0.03);
  EXPECT_THAT(read_bytes(run.out.path() / "main" / "functions.csv"),
              HasSubstr(fmt::format("\nsweep,5,{},150,150,", sweep["cycles"].get<int>())));
  EXPECT_THAT(run.exited.out, testing::ContainsRegex("\nsweep +5 +[0-9,]+ +150 +150 "));
}

TEST(Profile, CostsNoCycleAndSeesTheFirstInstruction) {
  const Profiled plain({"--program", kKnownCounts});
  const Profiled run({"--program", kKnownCounts, "--profile", "_start,main,sweep"});
  EXPECT_EQ(run.runs["main"]["cycles"], plain.runs["main"]["cycles"]);
  EXPECT_EQ(run.runs["main"]["cores"], plain.runs["main"]["cores"]);
  EXPECT_EQ(run.function("_start")["calls"], 1);
}

TEST(Profile, DoesNotDependOnTheOrderOfTicks) {
  const Profiled run({"--program", kKnownCounts, "--profile", "main,sweep"});
  const Profiled shuffled({"--program", kKnownCounts, "--profile", "main,sweep", "--set", "sim.shuffle_seed=7", "--set",
                           "sim.sleep=false"});
  EXPECT_EQ(run.function("sweep")["calls"], 5);
  EXPECT_EQ(run.runs["main"]["functions"], shuffled.runs["main"]["functions"]);
}

TEST(Profile, ASlowPeKeepsTheCoresWaitingAndReportsTheirCycles) {
  const Profiled run({"--program", kKnownCounts, "--profile", "_start,main", "--set", "apmu.clock_percent=25"});
  EXPECT_EQ(run.function("_start")["calls"], 1);
  EXPECT_GT(run.runs["main"]["profile"]["held_cycles"], 0);
  const json& main = run.function("main");
  EXPECT_NEAR(main["cycles"].get<double>() / main["truth"]["cycles"].get<double>(), 1, 0.05);
}

TEST(Profile, FollowsManyReturnsAndRecursionOverSeveralPasses) {
  const Profiled run({"--program", kShapes, "--profile", "five_returns,descend,fibonacci"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_GT(run.runs["main"]["profile"]["passes"], 2);
  run.expect_followed("five_returns", 5);
  run.expect_followed("descend", 8);
  EXPECT_THAT(run.per_call("descend", "depth"), testing::ElementsAre(4, 3, 2, 1, 0, 2, 1, 0));
  const std::vector<int> cycles = run.per_call("descend", "cycles");
  EXPECT_EQ(run.function("descend")["cycles"], cycles.at(4) + cycles.at(7));
  EXPECT_EQ(run.function("fibonacci")["calls"], run.function("fibonacci")["truth"]["calls"]);
  EXPECT_LT(run.function("fibonacci")["worst_call_error"]["cycles"], kReadingCycles);
  EXPECT_FALSE(std::filesystem::exists(run.out.path() / "main" / ".passes"));
}

TEST(Profile, FollowsTailCallsLoopsAndNesting) {
  const Profiled run({"--program", kShapes, "--profile",
                      "calls_then_jumps,jumps_to_pointer,loops_to_entry,no_size,jump_table,outer,inner"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  for (const char* name : {"calls_then_jumps", "jumps_to_pointer", "loops_to_entry", "no_size", "jump_table", "outer"})
    run.expect_followed(name, 3);
  run.expect_followed("inner", 6);
  EXPECT_GT(run.function("outer")["loads"], 2 * run.function("inner")["loads"].get<int>());
}

TEST(Profile, AComputedGotoIsNoWayOut) {
  const Profiled run({"--program", kIndirect, "--profile", "interpret"});
  run.expect_followed("interpret", 3);
}

TEST(Profile, FollowsATailCallThroughAPointerHoweverItsCallerWasCalled) {
  const Profiled run({"--program", kIndirect, "--profile", "forward"});
  run.expect_followed("forward", 4);
  EXPECT_THAT(run.per_call("forward", "depth"), testing::Each(0));
}

TEST(Profile, WarnsOfACloneThatIsNotProfiled) {
  const Profiled run({"--program", kIndirect, "--profile", "scale"});
  EXPECT_THAT(run.exited.err, HasSubstr("straight to scale.constprop.0"));
  EXPECT_EQ(run.function("scale")["partial"], json({"cloned"}));
  const Profiled both({"--program", kIndirect, "--profile", "scale,scale.constprop.0"});
  EXPECT_EQ(both.function("scale.constprop.0")["calls"], 1);
  EXPECT_THAT(both.exited.err, testing::Not(HasSubstr("straight to")));
}

TEST(Profile, TellsStaticFunctionsOfOneNameApart) {
  const ScratchFolder folder;
  const std::string helper =
      "static __attribute__((noipa)) void helper(void) { for (volatile int i = 0; i < 40; ++i) {} }\n";
  std::ofstream(folder.path() / "one.c") << helper << "void two(void);\nint main(void) { helper(); two(); }\n";
  std::ofstream(folder.path() / "two.c") << helper << "void two(void) { helper(); helper(); }\n";
  const auto profile = [&](const std::string& names) {
    return Words{"--program", folder.path() / "one.c",
                 "--set",     fmt::format("core0.sources=[\"{}/two.c\"]", folder.path().string()),
                 "--profile", names};
  };
  const Profiled refused(profile("helper"));
  EXPECT_EQ(refused.exited.code, 2);
  EXPECT_THAT(refused.exited.err, HasSubstr("2 functions named 'helper'"));
  std::smatch choices;
  ASSERT_TRUE(std::regex_search(refused.exited.err, choices, std::regex("(helper@0x\\w+).*(helper@0x\\w+)")));
  const Profiled run(profile(choices.str(1) + ',' + choices.str(2)));
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_THAT((std::vector<int>{run.function(choices.str(1))["calls"], run.function(choices.str(2))["calls"]}),
              testing::UnorderedElementsAre(1, 2));
  EXPECT_EQ(run.function(choices.str(1))["unfinished_calls"], 0);
}

TEST(Profile, FlagsShortAndUnfinishedCalls) {
  const Profiled run({"--program", kShapes, "--profile", "tiny,never_returns"});
  EXPECT_EQ(run.function("tiny")["calls"], 50);
  EXPECT_EQ(run.function("tiny")["short_calls"], 50);
  EXPECT_THAT(run.exited.err, HasSubstr("of 50 calls of tiny were too short"));
  EXPECT_EQ(run.function("tiny")["partial"], json({"short_calls"}));
  EXPECT_THAT(run.exited.out, testing::ContainsRegex("\ntiny +50 +[0-9,]+\\* "));
  EXPECT_EQ(run.function("never_returns")["partial"], json::array());
  EXPECT_EQ(run.function("never_returns")["unfinished_calls"], 1);
  EXPECT_LT(run.function("never_returns")["worst_call_error"]["cycles"], kReadingCycles);
}

TEST(Profile, TakesAnElfFileOnAnyCoreBesideARegulator) {
  const ScratchFolder folder;
  const std::string sdk = VP_SOURCE_DIR "/firmware/sdk";
  const std::string build = fmt::format(
      "{0} --specs=picolibc.specs -nostartfiles -O2 -DVP_MAIN_HART=2 -I{1}/include -T{1}/host.ld {1}/host_start.S {2} "
      "-o {3}/sweep.elf",
      compiler_command(Processor::kCore), sdk, kKnownCounts, folder.path().string());
  ASSERT_EQ(std::system(build.c_str()), 0);
  std::ofstream(folder.path() / "beside.toml") << R"(format = 1
llc.sets = 32
stressor.mm_bytes = 65536
pe.firmware = "token_bucket"
core0 = { program = "mm_rw", ways = "0-3", share = 25 }
core2 = { program = "sweep.elf", ways = "4-7", share = 25 }
profile = { functions = ["sweep"], core = 2 }
)";
  const Profiled run({"--scenario", folder.path() / "beside.toml"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_GT(run.runs["main"]["cores"][0]["regulation"]["halts"], 0);
  const json& sweep = run.function("sweep");
  EXPECT_EQ(sweep["calls"], 5);
  EXPECT_NEAR(sweep["l1d_misses"], 150, 15);
  EXPECT_NEAR(sweep["dram_reads"], sweep["truth"]["dram_reads"], 15);
}

TEST(Profile, SaysSoIfAnotherComponentKeepsItFromStarting) {
  const ScratchFolder folder;
  std::ofstream(folder.path() / "hog.c") << R"(#include <vp/pe.h>
static void start(struct VpComponent* self) { for (;;) vp_now(); }
VP_COMPONENT(hog, 1) = {.on_start = start};
)";
  const Profiled run({"--program", kKnownCounts, "--profile", "sweep", "--pe", folder.path() / "hog.c"});
  EXPECT_EQ(run.exited.code, 3);
  EXPECT_THAT(run.exited.err, HasSubstr("the profiler never started"));
}

TEST(Profile, RefusesWhatItCannotProfile) {
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"--profile", "fibonaci"}, "did you mean 'fibonacci'"},
      {{"--profile", "work"}, "inlined"},
      {{"--profile", "sink"}, "not in its code"},
      {{"--profile", ","}, "names none"},
      {{"--profile", "inner", "--set", "profile.core=1"}, "core 1 runs nothing"},
      {{"--profile", "inner", "--set", "profile.method=perf"}, "one of pe, instrument, trap"},
      {{"--profile", "tiny", "--set", "profile.method=trap"}, "cannot be moved"},
      {{"--profile", "inner", "--set", "profile.method=trap", "--pe", "token_bucket"}, "beside PE firmware"}};
  for (auto [arguments, message] : cases) {
    arguments.insert(arguments.end(), {"--program", kShapes});
    const Profiled run(arguments);
    EXPECT_EQ(run.exited.code, 2) << message;
    EXPECT_THAT(run.exited.err, HasSubstr(message));
  }
}

TEST(Profile, AnExpectationMustNameAProfiledFunction) {
  const ScratchFolder folder;
  std::ofstream(folder.path() / "typo.toml") << R"(format = 1
core0.program = "disparity"
profile.functions = ["finalSAD"]
expect = [{ value = "main.functions.finalSAT.cycles", min = 1 }]
)";
  const Profiled run({"--scenario", folder.path() / "typo.toml"});
  EXPECT_EQ(run.exited.code, 2);
  EXPECT_THAT(run.exited.err, HasSubstr("did you mean 'functions.finalSAD.cycles'"));
}

TEST(AttributionScenarios, OverheadHoldsAndEachMethodCountsEveryCall) {
  const Profiled run({"--scenario", "attribution_overhead", "--set", "disparity.levels=2"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  for (const char* method : {"apmu", "instrumented", "trapped"}) {
    EXPECT_EQ(run.runs[method]["functions"].size(), 5U);
    for (const auto& function : run.runs[method]["functions"].items()) {
      SCOPED_TRACE(method + (' ' + function.key()));
      EXPECT_EQ(function.value()["calls"], 2);
      EXPECT_EQ(function.value()["truth"]["calls"], 2);
      const double undisturbed = run.function(function.key(), "apmu")["truth"]["loads"];
      EXPECT_NEAR(function.value()["loads"].get<double>() / undisturbed, 1, 0.5);
    }
  }
}

TEST(AttributionScenarios, DisparitySlowsByLatencyAndNotByDemand) {
  const Profiled run({"--scenario", "attribution_disparity", "--profile", "computeSAD", "--set", "disparity.levels=1",
                      "--set", "disparity.height=12", "--set", "llc.sets=64"});
  EXPECT_EQ(run.exited.code, 0) << run.exited.err;
  EXPECT_THAT(run.exited.out, testing::Not(HasSubstr("skipped")));
}

TEST(AttributionManual, NamesEveryFieldAndColumn) {
  const std::string page = read_bytes(VP_SOURCE_DIR "/docs/results.md");
  const Profiled run({"--program", kKnownCounts, "--profile", "sweep"});
  for (const json& object : {run.runs["main"]["profile"], run.function("sweep")}) {
    for (const auto& field : object.items())
      EXPECT_THAT(page, testing::ContainsRegex(test::field_in_manual(field.key())));
  }
  const std::string calls = read_bytes(run.out.path() / "main" / "calls.csv");
  for (const std::string_view column : split(split(calls, '\n').front(), ',')) {
    if (column.starts_with("true_")) continue;
    EXPECT_THAT(page, HasSubstr(fmt::format("`{}`", column)));
  }
}

}  // namespace
}  // namespace vp
