// What the instruction trace and the timeline cost: no cycle, no more memory for a longer run, and disk space.
#include <malloc.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>

#include "common/digest.h"
#include "platform/workloads/stressor/stressor_config.h"
#include "tests/platform/instruments/trace/traced_run.h"

namespace vp::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kEndlessCalls = R"(
__attribute__((noipa)) void leaf(volatile int* count) { ++*count; }
int main(void) { for (volatile int count = 0;;) leaf(&count); })";

RunConfig endless_calls(const SourceFile& source, Cycle cycles) {
  RunConfig config = bare(source.path);
  config.pe_firmware = "token_bucket";
  config.max_cycles = cycles;
  return traced(config);
}

TEST(TracingTest, ChangesNoCycle) {
  RunConfig config = traced(small_scenario("llc_rw", true));
  config.part<StressorConfig>().llc_bytes = 4096;
  const Recording watched(config);
  ASSERT_EQ(watched.result.status, RunStatus::kFinished);
  for (const DebugConfig& debug : {DebugConfig{}, traced(config, {7'777, 12'345}).debug}) {
    RunPlan plan = watched.plan;
    plan.config.debug = debug;
    const Recording other(plan);
    EXPECT_EQ(other.result.cycles, watched.result.cycles);
    EXPECT_EQ(other.result.cores[1].whole_run.instructions, watched.result.cores[1].whole_run.instructions);
    EXPECT_EQ(other.files.at("regulator.csv"), watched.files.at("regulator.csv"));
  }
}

TEST(TracingTest, StreamsInConstantMemory) {
  const SourceFile source(kEndlessCalls);
  const FreshKernel kernel;
  const ScratchFolder folder;
  std::map<bool, std::size_t> most_bytes;
  const auto measure = [&](Cycle cycle) {
    const struct mallinfo2 heap = mallinfo2();
    std::size_t& most = most_bytes[cycle > 50'000];
    most = std::max(most, heap.uordblks + heap.hblkhd);
  };
  simulate(prepare_runs({endless_calls(source, 500'000)}).front(), folder.path(), {.console = {}, .progress = measure});

  constexpr std::size_t kSlackBytes = 16 << 10;
  EXPECT_LT(most_bytes.at(true), most_bytes.at(false) + kSlackBytes);
  for (const char* name : {"hart0.trace", "pe.trace", "timeline.json"}) {
    EXPECT_GT(fs::file_size(folder.path() / name), 50 * kSlackBytes) << name;
  }
}

TEST(TracingTest, AFullDiskEndsTheRunWithItsCauseAndLeavesNoHalfFile) {
  const SourceFile source(kEndlessCalls);
  // A node of its own, since a fault of vp's could replace the system's.
  const fs::path full = source.folder.path() / "full";
  if (mknod(full.c_str(), S_IFCHR | 0600, makedev(1, 7)) != 0 || !std::ofstream(full))
    GTEST_SKIP() << "no device node can be made here";
  const PreparedRun run = prepare_runs({endless_calls(source, 20'000)}).front();
  // hart3.trace is so short that it fails only when it is closed.
  for (const std::string name : {"hart0.trace", "hart3.trace", "pe.trace", "timeline.json"}) {
    const FreshKernel kernel;
    const ScratchFolder folder;
    fs::create_symlink(full, folder.path() / name);
    EXPECT_THAT([&] { simulate(run, folder.path(), {}); },
                testing::ThrowsMessage<std::system_error>(
                    AllOf(HasSubstr(name + ": No space left on device; free some space"), HasSubstr("FROM:TO"))));
    EXPECT_FALSE(fs::is_regular_file(folder.path() / "timeline.json"));
  }
}

TEST(TracingTest, ALimitOnFileSizeGivesAClearErrorAndKeepsTheEarlierTrace) {
  const SourceFile source(kEndlessCalls);
  const fs::path folder = source.folder.path();
  const auto vp = [&](const char* option) {
    const std::string command = fmt::format(
        "cd '{}' && ulimit -f 2048 && '{}' --program guest.c --fidelity fast --max-cycles 400000 --out out {} > log "
        "2>&1",
        folder.string(), VP_PROGRAM, option);
    return WEXITSTATUS(std::system(command.c_str()));
  };
  vp("--trace 0:1000");
  const std::string earlier = read_bytes(folder / "out/main/hart0.trace");
  ASSERT_THAT(earlier, HasSubstr("leaf"));
  for (const char* option : {"--trace", "--timeline"}) {
    EXPECT_EQ(vp(option), 3);
    EXPECT_THAT(read_bytes(folder / "log"),
                AllOf(HasSubstr("File too large"), HasSubstr(option + std::string(" FROM:TO"))));
    EXPECT_EQ(read_bytes(folder / "out/main/hart0.trace"), earlier);
    EXPECT_FALSE(fs::exists(folder / "out/main/timeline.json"));
  }
}

}  // namespace
}  // namespace vp::test
