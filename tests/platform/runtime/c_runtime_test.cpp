// The SDK's start-up code and C library, on one hart and on several.

#include <gmock/gmock.h>

#include "common/text.h"
#include "tests/platform/sim/guest_run.h"

namespace vp::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;

RunConfig on_harts(const std::string& file, unsigned harts, std::vector<std::string> flags = {}) {
  RunConfig config = bare(VP_SOURCE_DIR "/tests/platform/runtime/guests/" + file, harts);
  config.cores[0].flags = std::move(flags);
  config.soc.llc.fidelity = config.soc.apmu.fidelity = config.soc.spu_fidelity = Fidelity::kFast;
  for (TileConfig& tile : config.soc.tiles) tile.fidelity = Fidelity::kFast;
  return config;
}

std::string console_of(const RunConfig& config) {
  const GuestRun run(config);
  EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
  return run.file("console.txt");
}

TEST(CRuntime, EachHartHasItsThreadLocalVariables) {
  for (const unsigned harts : {1, 4}) EXPECT_EQ(console_of(on_harts("thread_locals.c", harts)), "");
}

TEST(CRuntime, ConstructorsRunBeforeAnyMainAndExitRunsOnce) {
  EXPECT_EQ(console_of(on_harts("constructors.c", 4)), "constructed 1 time\ndestructed\n");
}

TEST(CRuntime, HartsShareTheHeapAndTheFiles) {
  const SourceFile digits("0123456789");
  RunConfig config = on_harts("heap_and_files.c", 4);
  config.cores[0].args = config.cores[0].files = {digits.path};
  EXPECT_EQ(console_of(config), "");
}

TEST(CRuntime, EachCallPrintsWholeAndEachHartGetsItsTurn) {
  for (const char* flag : {"-O2", "-flto", "-DPICOLIBC_INTEGER_PRINTF_SCANF"}) {
    const std::string console = console_of(on_harts("printers.c", 4, {flag}));
    EXPECT_THAT(console, EndsWith("\n"));
    std::map<std::string_view, int> lines;
    for (const std::string_view line : split(trim(console), '\n')) ++lines[line];
    lines.erase("again");
    lines.erase("");
    const std::map<std::string_view, int> expected = {
        {"hart 0 of four", 1}, {"hart 1 of four", 1}, {"hart 2 of four", 1}, {"hart 3 of four", 1},
        {"by puts", 4},        {"by fputs", 4},       {"by write", 4},       {"the end", 1}};
    EXPECT_EQ(lines, expected) << flag;
  }
}

TEST(CRuntime, AStreamOfTheProgramsOwnIsLockedToo) {
  EXPECT_EQ(console_of(on_harts("own_stream.c", 4)), "whole\nwhole\nwhole\nwhole\n");
}

TEST(CRuntime, ATrapHandlerMayPrint) {
  const std::string console = console_of(on_harts("printing_handler.c", 4));
  EXPECT_EQ(std::ranges::count(console, '!'), 4 * 5);
  EXPECT_THAT(console, ContainsRegex("[tick 0-9]!")) << "no interrupt struck within a call";
}

RunConfig calling(const char* function, unsigned hart, unsigned harts) {
  return on_harts("stacks.c", harts, {fmt::format("-DDO={}", function), fmt::format("-DHART={}", hart)});
}

std::string overflow_of(const RunConfig& config) {
  const GuestRun run(config);
  EXPECT_EQ(run.result.status, RunStatus::kHung);
  return run.result.diagnosis.at(0);
}

TEST(Stack, AnOverflowEndsTheRunByName) {
  EXPECT_THAT(overflow_of(calling("recurse", 0, 1)),
              AllOf(ContainsRegex("stack of hart 0 overflowed at .*recurse.*stacks.c"), HasSubstr("has 1,048,576")));
  EXPECT_THAT(overflow_of(calling("variable", 1, 4)), ContainsRegex("hart 1 overflowed at .*variable.* needs 1,57"));
  EXPECT_THAT(overflow_of(calling("switch_and_leap", 3, 4)), ContainsRegex("hart 3 overflowed at .*leap"));
  EXPECT_THAT(overflow_of(calling("endless", 0, 1)), ContainsRegex("overflowed at .*endless.*no stack can be"));
}

TEST(Stack, TheAdviceGivesEnoughInAScenarioAndOnSeveralHarts) {
  RunConfig scenario = calling("leap", 2, 0);
  std::swap(scenario.cores[0], scenario.cores[2]);
  scenario.cores[0].program = kIdleProgram;
  for (auto [config, core] : {std::pair(calling("leap", 2, 4), 0), {scenario, 2}}) {
    const std::string flag = "-Wl,--defsym=VP_STACK_BYTES=6M";
    EXPECT_THAT(overflow_of(config),
                AllOf(HasSubstr("hart 2"), EndsWith(fmt::format("add {} to core{}.flags", flag, core))));
    config.cores[core].flags.push_back(flag);
    EXPECT_EQ(console_of(config), "");
  }
}

TEST(Stack, AFullStackAndStacksOfTheProgramsOwnAreNoOverflow) {
  for (const char* function : {"nearly_all", "switch_stacks"}) EXPECT_EQ(console_of(calling(function, 3, 4)), "");
}

TEST(Stack, TheRtlEndsInTheSameCycleAsItsTwin) {
  RunConfig config = calling("leap", 0, 1);
  const RunResult fast = GuestRun(config).result;
  config.soc = config_under_test().soc;
  const RunResult other = GuestRun(config).result;
  EXPECT_EQ(other.cycles, fast.cycles);
  EXPECT_EQ(other.diagnosis.at(0), fast.diagnosis.at(0));
}

}  // namespace
}  // namespace vp::test
