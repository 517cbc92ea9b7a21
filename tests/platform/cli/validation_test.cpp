// Counters from the RTL against models of it, through the real program.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

struct ValidationTest : InScratchFolder {
  static Exited run(std::vector<std::string> arguments) { return VpProcess(std::move(arguments)).wait(); }

  /// One run of the main scenario, in small.
  static Exited run_small(const std::string& name, const std::vector<std::string>& settings = {}) {
    std::vector<std::string> arguments = {"--scenario", "memreg_25pct", "--run", name,
                                          "--sample",   "1000",         "--out", "o"};
    for (const char* setting : {"disparity.width=24", "disparity.height=16", "disparity.levels=2", "llc.sets=32"}) {
      arguments.insert(arguments.end(), {"--set", setting});
    }
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    return run(arguments);
  }

  static json last_validation() { return json::parse(read("o/results.json")).at("validations").back(); }
};

TEST_F(ValidationTest, TheMemoryPathHoldsBesideARegulator) {
  const Exited exited = run_small("solo_regulated");
  EXPECT_EQ(exited.code, 0) << exited.err;
  EXPECT_THAT(exited.out, ContainsRegex("memory_path +solo_regulated +[0-9]+ +consistent"));
  EXPECT_EQ(last_validation().at("verdict"), "consistent");
  EXPECT_EQ(run({"cone", "check", "memory_path", "o/solo_regulated"}).code, 0);
}

TEST_F(ValidationTest, AnSpuThatDropsEventsIsCaught) {
  const Exited exited = run_small("solo", {"fault.core_spu_drop_every=31"});
  EXPECT_EQ(exited.code, 1) << exited.err;
  EXPECT_THAT(exited.out, HasSubstr("REFUTED"));
  EXPECT_EQ(last_validation().at("verdict"), "refuted");
  EXPECT_THAT(last_validation().at("violations").at(0).at("text").get<std::string>(), HasSubstr("llc_"));
}

TEST_F(ValidationTest, TheMemoryPathHoldsExactlyForFencesAndAtomics) {
  const std::string program = VP_SOURCE_DIR "/tests/platform/sim/guests/atomics.c";
  ASSERT_EQ(run({"--program", program, "--harts", "4", "--sample", "500", "--out", "o"}).code, 0);
  const Exited checked = run({"cone", "check", "memory_path", "o", "--exact"});
  EXPECT_EQ(checked.code, 0) << checked.out;
}

TEST_F(ValidationTest, TheMemoryPathHoldsExactlyUnderSharingAndAModelWithoutUpgradesDoesNot) {
  const std::string program = VP_SOURCE_DIR "/tests/platform/coherence/guests/false_sharing.c";
  ASSERT_EQ(run({"--program", program, "--harts", "4", "--sample", "2000", "--set", "llc.sets=2", "--out", "o"}).code,
            0);
  for (const char* test : {"--exact", "--level=0.99"}) {
    const Exited checked = run({"cone", "check", "memory_path", "o", test});
    EXPECT_EQ(checked.code, 0) << checked.out;
  }

  // With no atomics, only upgrades can make more data reads than misses.
  write("upgrades.c", R"(#include <vp/host.h>
      volatile unsigned turn;
      int main(void) { while (turn < 400) { const unsigned now = turn; if (now % 2 == vp_hart_id()) turn = now + 1; } })");
  ASSERT_EQ(run({"--program", "upgrades.c", "--harts", "2", "--sample", "500", "--out", "u"}).code, 0);
  write("private.fdl", "FLOW { incr l1d_miss; incr llc_read_data; done; }");
  EXPECT_THAT(run({"cone", "check", "private.fdl", "u"}).out, HasSubstr("violated: l1d_miss == llc_read_data"));
  EXPECT_EQ(run({"cone", "check", "memory_path", "u"}).code, 0);
}

TEST_F(ValidationTest, TheWalkerHoldsUnderMultiplexingAndAWrongOneDoesNot) {
  const Exited exited = run({"--scenario", "paging", "--out", "o"});
  EXPECT_EQ(exited.code, 0) << exited.err;
  EXPECT_EQ(last_validation().at("verdict"), "consistent");
  write("cached.fdl", "FLOW { incr walk; switch WalkCache { Hit => pass; Miss => incr walk_read; }; done; }");
  EXPECT_THAT(run({"cone", "check", "cached.fdl", "o"}).out, HasSubstr("walk_read <= walk"));
}

TEST_F(ValidationTest, TheTutorialGoesAsItsPageSays) {
  ASSERT_EQ(run({"--scenario", "cone_tutorial"}).code, 0);
  EXPECT_EQ(run({"cone", "check", "tutorial_first", "out/cone_tutorial/loads"}).code, 0);
  const Exited first = run({"cone", "check", "tutorial_first", "out/cone_tutorial/stores"});
  EXPECT_EQ(first.code, 1);
  EXPECT_THAT(first.out, HasSubstr("refills <= fills"));
  EXPECT_EQ(run({"cone", "check", "tutorial", "--feature", "EagerEviction", "out/cone_tutorial"}).code, 1);
  EXPECT_EQ(run({"cone", "check", "tutorial", "--feature", "WriteBackMiss", "out/cone_tutorial"}).code, 0);
}

TEST_F(ValidationTest, AMistakenModelIsRefusedBeforeAnythingRuns) {
  const auto error_with = [](const std::string& model) {
    write("sub/s.toml",
          "format = 1\ncore0.program = 'disparity'\nsample.cycles = 100\n[[validate]]\nmodel = '" + model + "'");
    const Exited exited = run({"--scenario", "sub/s.toml"});
    EXPECT_EQ(exited.code, 2);
    return exited.err;
  };
  write("sub/broken.fdl", "FLOW {\n incr; }");
  EXPECT_THAT(error_with("memory_pth"), AllOf(HasSubstr("s.toml:5"), HasSubstr("'memory_path'")));
  EXPECT_THAT(error_with("broken.fdl"), HasSubstr("sub/broken.fdl:2"));
  EXPECT_THAT(error_with("sv39_walker"), HasSubstr("s.toml:5"));
  EXPECT_FALSE(std::filesystem::exists("out"));
}

}  // namespace
}  // namespace vp
