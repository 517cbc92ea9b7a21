// Each kind of input, through the real program to its verdict.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

#include "common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class ConeInputsTest : public testing::Test {
 protected:
  std::filesystem::path folder() const { return scratch_.path(); }

  Exited run(const std::string& command, const std::string& data, std::vector<std::string> options) const {
    std::ofstream(folder() / "model.fdl") << model_;
    std::ofstream(folder() / "data") << data;
    options.insert(options.begin(), {"cone", command, folder() / "model.fdl", folder() / "data", "--json"});
    return VpProcess(options).wait();
  }

  json observations(const std::string& data, const std::vector<std::string>& options = {}) const {
    const Exited exited = run("check", data, options);
    EXPECT_NE(exited.code, 2) << exited.err;
    return json::parse(exited.out).at("observations");
  }

  void expect_verdict(const json& observation, const char* verdict, std::uint64_t a, std::uint64_t b) const {
    EXPECT_EQ(observation["verdict"], verdict) << observation;
    EXPECT_EQ(observation["totals"], (json{{"a", a}, {"b", b}}));
  }

  /// Forty times `form`, with a little noise for {0} and {1}: 0 to 4, and 0 to 3.
  static std::string rows(const std::string& form) {
    std::string text;
    for (int i = 0; i < 40; ++i) text += fmt::format(fmt::runtime(form), i * 3 % 5, i % 4);
    return text;
  }

  std::string model_ = "FLOW { incr b; switch S { Y => incr a; N => pass; }; }";

 private:
  ScratchFolder scratch_;
};

TEST_F(ConeInputsTest, PartsRefuteOnlyTogether) {
  const std::string data = "a.x,a.y,b\n" + rows("90{0},80{1},1000\n");
  expect_verdict(observations(data, {"--map", "a=a.x+a.y"})[0], "refuted", 68'140, 40'000);
  expect_verdict(observations(data, {"--map", "a=a.x"})[0], "consistent", 36'080, 40'000);
}

TEST_F(ConeInputsTest, AScenarioMapsSumsToo) {
  const auto exit_code = [this](const std::string& sum) {
    std::ofstream(folder() / "model.fdl") << model_;
    std::ofstream(folder() / "main.c")
        << "volatile long x[4096]; int main(void) { for (int i = 0; i < 4096; ++i) x[i]; }";
    std::ofstream(folder() / "s.toml") << "format = 1\ncore0.program = 'main.c'\nsample.cycles = 1000\n[[validate]]\n"
                                          "model = 'model.fdl'\nmap = ['b=l1d_miss', 'a="
                                       << sum << "']\n";
    return VpProcess({"--scenario", folder() / "s.toml", "--fidelity", "fast", "--out", folder() / "out"}).wait().code;
  };
  EXPECT_EQ(exit_code("l1d_miss + l1d_miss"), 1);
  EXPECT_EQ(exit_code("2*l1d_miss - l1d_miss"), 0);
  EXPECT_EQ(exit_code("l1d_miss + nothing"), 2);
}

TEST_F(ConeInputsTest, ScaledCountsAreRoundedWithAWarning) {
  const json observation = observations("a,b\n" + rows("900{0}.25,800{1}.5\n"))[0];
  expect_verdict(observation, "refuted", 360'090, 320'080);
  EXPECT_THAT(observation["warnings"].dump(), HasSubstr("rounded '8000.5'"));
}

TEST_F(ConeInputsTest, ANoisyDifferenceRefutesOnlyAFalseModel) {
  model_ = "FLOW { incr a; incr b; }";
  std::mt19937 random(1);
  const auto refuted_of_100 = [&](int samples, int b) {
    std::string data = "w,x,y,b\n";
    for (int row = 0; row < 100 * samples; ++row) {
      data += fmt::format("w{},{},10000,{}\n", row / samples, 9820 + random() % 401, b);
    }
    const json list = observations(data, {"--by", "w", "--map", "a=x - y"});
    return std::ranges::count_if(list, [](const json& each) { return each["verdict"] == "refuted"; });
  };
  EXPECT_EQ(refuted_of_100(50, 20), 0);
  EXPECT_EQ(refuted_of_100(200, 20), 0);
  EXPECT_GE(refuted_of_100(200, 200), 95);
}

TEST_F(ConeInputsTest, RoundingRefutesNothing) {
  model_ = "FLOW { incr c; switch S { N => incr b; Y => incr a; }; }";
  const auto verdict = [this](const std::string& data) {
    return observations("a,b,c\n" + data, {"--exact"})[0]["verdict"];
  };
  EXPECT_EQ(verdict("100.25,200.25,300.5\n"), "consistent");
  EXPECT_EQ(verdict("100.25,200.25,302.5\n"), "refuted");
  EXPECT_EQ(verdict("100,200,301\n"), "refuted");
  // The gaps take every other carry.
  EXPECT_EQ(verdict(rows("100.5,200.5,301\n100.5,200.5,\n")), "consistent");
}

TEST_F(ConeInputsTest, EachStretchBetweenRowsOfOtherCountersHasItsRequestsInFlight) {
  const json observation = observations("a,b,c\n" + rows(",,{0}\n1001,1000,{1}\n"))[0];
  expect_verdict(observation, "consistent", 40'040, 40'000);
}

TEST_F(ConeInputsTest, AFolderOfGem5IsReadByItsStatistics) {
  std::ofstream(folder() / "model.fdl") << model_;
  std::ofstream(folder() / "stats.txt") << "---------- Begin Simulation Statistics ----------\na 20\nb 10\n"
                                           "---------- End Simulation Statistics   ----------\n";
  const Exited exited = VpProcess({"cone", "check", folder() / "model.fdl", folder(), "--json"}).wait();
  expect_verdict(json::parse(exited.out).at("observations")[0], "refuted", 20, 10);
}

TEST_F(ConeInputsTest, OneDumpOfGem5IsEnough) {
  const json observation = observations(
      "---------- Begin Simulation Statistics ----------\ncache.a::total 20 # x\ncache.b::total 10 # y\n"
      "---------- End Simulation Statistics   ----------\n",
      {"--map", "a=cache.a::total", "--map", "b=cache.b::total"})[0];
  expect_verdict(observation, "refuted", 20, 10);
  EXPECT_EQ(observation["input"], "gem5");
}

TEST_F(ConeInputsTest, RepeatsAreJudgedByPerfsOwnErrors) {
  const std::string block = "5000000,,a,1.00%,9,100.00,,\n1000000,,b,1.00%,9,100.00,,\n";
  expect_verdict(observations(block)[0], "refuted", 5'000'000, 1'000'000);
  expect_verdict(observations(block + "3000000,,a,1.00%,9,100.00,,\n2000000,,b,1.00%,9,100.00,,\n")[0], "refuted",
                 8'000'000, 3'000'000);
  const std::string near = "1010000,,a,1.00%,9,100.00,,\n1000000,,b,1.00%,9,100.00,,\n";
  EXPECT_NE(observations(near + near)[0]["verdict"], "refuted");
  EXPECT_NE(observations(near)[0]["verdict"], "refuted");
}

TEST_F(ConeInputsTest, EachWorkloadIsAnObservation) {
  const std::string data = "w,a,b\n" + rows("low,10{0},90{1}\nhigh,100{0},90{1}\n");
  const json list = observations(data + "idle,,\n", {"--by", "w"});
  ASSERT_EQ(list.size(), 3U);
  expect_verdict(list[0], "consistent", 4'080, 36'060);
  expect_verdict(list[1], "refuted", 40'080, 36'060);
  EXPECT_THAT(list[1]["source"].get<std::string>(), testing::EndsWith("/data[w=high]"));
  EXPECT_EQ(list[2]["verdict"], "inconclusive");

  model_ = "FEATURES { F; } FLOW { switch S { Y => incr b; incr a; N => incr b; Alone if F => incr a; }; }";
  EXPECT_THAT(run("explore", data, {"--by", "w"}).out, HasSubstr("/data[w=high]"));
}

TEST_F(ConeInputsTest, ARequestInFlightHoldsAllItsBytes) {
  model_ = "FLOW { incr b; incr a 64; }";
  const std::vector<std::string> options = {"--exact", "--in-flight", "1"};
  expect_verdict(observations("a,b\n6528,100\n", options)[0], "consistent", 6528, 100);
  expect_verdict(observations("a,b\n6529,100\n", options)[0], "refuted", 6529, 100);
}

}  // namespace
}  // namespace vp
