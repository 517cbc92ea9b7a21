#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/platform/experiment/sweep/with_sweeps.h"

namespace vp {
namespace {

class RealSweep : public WithSweeps {
 protected:
  static std::size_t entries(const std::string& folder) {
    std::error_code absent;
    return std::distance(std::filesystem::directory_iterator(folder + "/cache", absent), {});
  }
};

TEST_F(RealSweep, GivesTheFiguresOfTheSameRunsInAScenario) {
  write("s.toml", kSmallSweep);
  write("pair.toml", kSmallBase + "[runs.solo]\ncore1.program = 'idle'\n[runs.point]\ncore1.share = 37.5");
  ASSERT_EQ(sweep("a").code, 0);
  ASSERT_EQ(VpProcess({"--scenario", "pair.toml", "--out", "b"}).wait().code, 0);
  nlohmann::json swept =
      nlohmann::json::parse(read("a/results.json"))["runs"]["regulator.period=2000,core1.share=37.5"];
  nlohmann::json single = nlohmann::json::parse(read("b/results.json"))["runs"]["point"];
  EXPECT_GT(swept["slowdown"], 1);
  swept["host_seconds"] = single["host_seconds"];
  EXPECT_EQ(swept, single);
}

TEST_F(RealSweep, TakesTheRunsOfAScenarioFromTheStoreButGivesItNoneWithoutFiles) {
  const std::string shared = std::getenv("VP_CACHE_DIR");
  setenv("VP_CACHE_DIR", std::filesystem::absolute("cache").c_str(), 1);
  write("fails.c", "#include <stdio.h>\nint main(void) { puts(\"no room\"); return 3; }");
  const std::string base = "format = 1\nfidelity = 'fast'\ncore0.program = 'fails.c'\n";
  write("one.toml", base + "dram.read_cycles = 6");
  write("s.toml", base + "baseline = false\n[[axis]]\nkey = 'dram.read_cycles'\nvalues = [6, 7]");
  const Exited first = VpProcess({"--scenario", "one.toml"}).wait();
  const Exited swept = VpProcess({"sweep", "s.toml"}).wait();
  const Exited second = VpProcess({"--scenario", "one.toml", "--set", "dram.read_cycles=7", "--out", "b"}).wait();
  setenv("VP_CACHE_DIR", shared.c_str(), 1);

  EXPECT_THAT(first.err, testing::Not(testing::HasSubstr("its last output")));
  EXPECT_THAT(swept.err, testing::HasSubstr("1 in the cache, 1 to simulate"));
  for (const auto& row : nlohmann::json(nlohmann::json::parse(read("out/s/results.json"))["sweep"]["rows"]))
    EXPECT_EQ(row["problem"].back(), "its last output: no room");
  EXPECT_THAT(second.out, testing::Not(testing::HasSubstr("reused")));
  EXPECT_EQ(read("b/main/console.txt"), "no room\n");
}

TEST_F(RealSweep, ResumesAfterSigkillAndSharesACacheWithTheSameTable) {
  write("s.toml", kSmallSweep + "[[axis]]\nkey = 'disparity.seed'\nvalues = [1, 2, 3]");
  ASSERT_EQ(sweep("calm").code, 0);
  const std::string table = read("calm/sweep.csv");

  VpProcess killed(arguments("killed", {"--jobs", "1"}));
  ASSERT_TRUE(eventually([] { return entries("killed") >= 3; }));
  killed.signal_parent(SIGKILL);
  ASSERT_EQ(killed.wait().signal, SIGKILL);
  EXPECT_FALSE(std::filesystem::exists("killed/sweep.csv"));
  EXPECT_THAT(sweep("killed").err, testing::ContainsRegex(": ([2-9]|1[0-9]) in the cache"));
  EXPECT_EQ(read("killed/sweep.csv"), table);
  for (const auto& [name, bytes] : contents("killed")) EXPECT_FALSE(name.starts_with(".vp-staging")) << name;

  VpProcess one(arguments("one"));
  EXPECT_EQ(sweep("other", {"--cache", "one/cache"}).code, 0);
  EXPECT_EQ(one.wait().code, 0);
  EXPECT_EQ(read("one/sweep.csv"), table);
  EXPECT_EQ(read("other/sweep.csv"), table);
}

TEST_F(RealSweep, ARunThatOutlastsTheTimeoutSaysWhereItWas) {
  write("s.toml", kEndlessSweep);
  const Exited exited = sweep("a", {"--timeout", "0.3"});
  EXPECT_EQ(exited.code, 3);
  EXPECT_THAT(exited.err, testing::HasSubstr("timeout of 0.3 s\n  interrupted at cycle"));
}

TEST_F(RealSweep, APointThatCannotBeBuiltStopsItBeforeAnyRun) {
  write("s.toml", kSmallBase + "[[axis]]\nkey = 'regulator.period'\nvalues = [2000, 100_000_000]");
  const Exited exited = sweep("a");
  EXPECT_EQ(exited.code, 2);
  EXPECT_THAT(exited.err, testing::HasSubstr("at the point regulator.period=100000000"));
  EXPECT_EQ(entries("a"), 0U);
}

}  // namespace
}  // namespace vp
