// Calls that outlast a counter, and calls that end far from the function.
#include "platform/instruments/profile/merge_passes.h"
#include "platform/instruments/profile/spool.h"
#include "tests/platform/instruments/profile/profiled.h"

namespace vp {
namespace {

constexpr const char* kTailCalls = VP_SOURCE_DIR "/tests/platform/instruments/profile/guests/tail_calls.c";
constexpr const char* kLaps = VP_SOURCE_DIR "/tests/platform/instruments/profile/guests/laps.c";

TEST(Profile, ATailCallThroughAPointerEndsAtItsOwnReturnToASharedCallSite) {
  const Profiled run({"--program", kTailCalls, "--profile", "wrapper,around_dispatch,ping,nests,vector"});
  ASSERT_EQ(run.exited.code, 0) << run.exited.err;
  run.expect_followed("wrapper", 6);
  run.expect_followed("around_dispatch", 3);
  run.expect_followed("ping", 3);
  run.expect_followed("nests", 9);
  run.expect_followed("vector", 3);
  // One load is of the pointer.
  EXPECT_EQ(run.function("wrapper")["truth"]["loads"], 3 * (201 + 301));
  EXPECT_NEAR(run.function("wrapper")["loads"], 3 * (201 + 301), 100);
}

TEST(LongCalls, EveryMethodFollowsATailCallThroughAPointer) {
  for (const std::string method : {"instrument", "trap"}) {
    const Profiled run({"--program", kTailCalls, "--profile", "wrapper", "--set", "profile.method=" + method, "--set",
                        R"(core0.flags=["-fpatchable-function-entry=1"])"});
    ASSERT_EQ(run.exited.code, 0) << run.exited.err;
    EXPECT_EQ(run.function("wrapper")["calls"], 6) << method;
    // The probes' own loads come on top, and the truth has all of those.
    EXPECT_GE(run.function("wrapper")["loads"], 3 * (201 + 301)) << method;
    EXPECT_LE(run.function("wrapper")["loads"], run.function("wrapper")["truth"]["loads"]) << method;
  }
}

TEST(LongCalls, EveryMethodFollowsACounterThatWraps) {
  for (const std::string method : {"pe", "instrument", "trap"}) {
    const Profiled run({"--program", kLaps, "--profile", "long_call", "--set", "profile.method=" + method, "--set",
                        R"(core0.flags=["-fpatchable-function-entry=1"])"});
    ASSERT_EQ(run.exited.code, 0) << run.exited.err;
    EXPECT_NEAR(run.function("long_call")["loads"].get<double>(), 20.0 * (1 << 28), 1e5) << method;
    EXPECT_EQ(run.function("long_call")["partial"], json::array()) << method;
  }
}

TEST(LongCalls, ReadingsThatAreLapsApartGiveTheWholeGain) {
  using Role = FunctionShape::Point::Role;
  const FunctionShape shape{
      "f", {{.reaches = {FunctionShape::Reach::kNever}}}, {{0x100, Role::kEntry}, {0x180, Role::kReturn}}};
  const ProfilePlan plan{.method = "pe", .functions = {{shape, {0}}}, .passes = {{0x100, 0x180}}};
  constexpr std::int64_t kLap = std::int64_t{1} << 32;
  for (const std::int64_t length : {kLap - 1, kLap, kLap + 1, 5 * kLap + kLap / 2}) {
    const ScratchFolder folder;
    ReadingSpool spool(folder.path(), 0, ClockRatio(ClockRatio::kSame));
    const auto low = static_cast<std::uint32_t>(length);
    // The platform looks at the counters a little after each reading.
    spool.add({.woken_by = 0, .cycles = 700, .gains = {9}, .hits = {1, 0}}, {.cycles = 4000, .loads = 800});
    spool.add({.woken_by = 0, .cycles = low, .gains = {low}, .hits = {1, 1}},
              {.cycles = length + 4000, .loads = length + 800});
    spool.close({.woken_by = 0, .cycles = 0, .gains = {}, .hits = {1, 1}}, {});
    const FunctionResult f = merge_passes(plan, folder.path(), folder.path() / "calls.csv", 100).at("f");
    EXPECT_EQ(f.measured.events, (Events{.cycles = length, .loads = length})) << length;
  }
}

}  // namespace
}  // namespace vp
