#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

class ConeCheckTest : public testing::Test {
 protected:
  std::string write(const std::string& name, const std::string& text) const {
    const std::filesystem::path path = scratch_.path() / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text;
    return path;
  }

  // Forty noisy samples of about 1,000 loads.
  std::string write_trace(const std::string& name, int misses) const {
    std::string text = "loads,misses\n";
    for (int i = 0; i < 40; ++i) text += fmt::format("{},{}\n", 1000 + i * 7 % 11, misses + i * 5 % 13);
    return write(name, text);
  }

  std::string cache_model() const {
    return write("cache.fdl", "FLOW { incr loads; switch Tag { Hit => pass; Miss => incr misses; }; done; }\n");
  }

  /// With the model that misses <= loads.
  Exited check(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"cone", "check", cache_model()});
    return VpProcess(arguments).wait();
  }

  static json observations(const Exited& exited) { return json::parse(exited.out).at("observations"); }

 private:
  ScratchFolder scratch_;
};

TEST_F(ConeCheckTest, JsonHasOneObservationForEachFile) {
  const std::string good = write_trace("good.csv", 300);
  const std::string bad = write_trace("bad.csv", 1500);
  for (const char* region : {"ellipsoid", "box", "independent"}) {
    const Exited exited = check({good, "--json", bad, "--region", region, "--level", "0.95"});
    ASSERT_EQ(exited.code, 1) << exited.err;
    const json list = observations(exited);
    ASSERT_EQ(list.size(), 2U);
    EXPECT_EQ(list[0]["source"], good);
    EXPECT_EQ(list[0]["verdict"], "consistent");
    EXPECT_EQ(list[0]["samples"], 40);
    EXPECT_EQ(list[0]["violations"], json::array());
    EXPECT_EQ(list[1]["verdict"], "refuted");
    EXPECT_EQ(list[1]["violations"][0]["constraint"], (json{{"loads", -1}, {"misses", 1}}));
    EXPECT_EQ(list[1]["violations"][0]["text"], "misses <= loads");
  }
}

TEST_F(ConeCheckTest, RefutedWinsOverInconclusiveAndThatOverConsistent) {
  const std::string good = write_trace("good.csv", 300);
  const std::string single = write("single.csv", "loads,misses\n1000,2000\n");
  EXPECT_EQ(check({good}).code, 0);
  EXPECT_EQ(check({good, single}).code, 3);
  EXPECT_EQ(check({single, write_trace("bad.csv", 1500), good}).code, 1);
  EXPECT_EQ(check({single, "--tolerance", "1%"}).code, 1);
  EXPECT_EQ(check({single, "--tolerance", "1%", "--in-flight", "5000"}).code, 0);
}

TEST_F(ConeCheckTest, ExactTotalsKeepAllTheirDigits) {
  const std::string data = write("huge.csv",
                                 "loads,misses\n18446744073709551615,18446744073709551615\n"
                                 "18446744073709551614,18446744073709551615\n");
  const Exited exited = check({data, "--exact", "--json"});
  EXPECT_EQ(exited.code, 1);
  EXPECT_THAT(exited.out, HasSubstr("\"loads\": 36893488147419103229"));
  EXPECT_EQ(observations(exited)[0]["violations"][0]["excess"], 1);
}

TEST_F(ConeCheckTest, TextNamesTheConstraintItsExcessAndTheRepair) {
  EXPECT_THAT(check({write("data.csv", "loads,misses\n1000,3500\n"), "--exact"}).out,
              AllOf(HasSubstr("data.csv: refuted (1 sample)"), HasSubstr("violated: misses <= loads"),
                    HasSubstr("by 2,500"), HasSubstr("the model needs a path")));
  EXPECT_THAT(check({write("data.csv", "loads,misses\n1000,300\n"), "--exact", "--flows"}).out,
              AllOf(HasSubstr("700  Tag=Hit"), HasSubstr("300  Tag=Miss")));
}

TEST_F(ConeCheckTest, WarningsStayOutOfTheJson) {
  const Exited exited = check({write("data.csv", "loads,other\n1,2\n"), "--exact", "--json"});
  EXPECT_EQ(observations(exited)[0]["unmeasured"], json::array({"misses"}));
  EXPECT_THAT(exited.err, HasSubstr("warning: no data for misses"));
}

TEST_F(ConeCheckTest, AResultsFolderGivesAnObservationForEachRun) {
  write_trace("out/one/counters.csv", 300);
  write_trace("out/two/counters.csv", 1500);
  const std::filesystem::path results = write("out/results.json", R"({"runs": {"one": {}, "two": {}}})");
  EXPECT_THAT(check({results.parent_path()}).out, HasSubstr("2 observations: 1 refuted, 0 inconclusive, 1 consistent"));
}

TEST_F(ConeCheckTest, BadInputExitsWith2AndPrintsNoVerdict) {
  const std::string good = write_trace("good.csv", 300);
  const std::filesystem::path unsampled = write("run/console.txt", "");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{}, "DATA is missing"},
      {{good, "nowhere.csv"}, "nowhere.csv: error: cannot read the file"},
      {{good, write("bad.csv", "loads,misses\n1,-2\n")}, "bad.csv:2:3"},
      {{unsampled.parent_path()}, "--sample"},
      {{good, "--level", "99"}, "--level cannot be '99'"},
      {{good, "--level", "nan"}, "--level cannot be"},
      {{good, "--level", "--json"}, "--level needs a value"},
      {{good, "--region", "ball"}, "ellipsoid, box or independent"},
      {{good, "--in-flight", "-1"}, "--in-flight cannot be"},
      {{good, "--exat"}, "did you mean '--exact'?"},
      {{good, "--map", "load=x"}, "did you mean 'loads'?"},
  };
  for (const auto& [arguments, message] : cases) {
    const Exited exited = check(arguments);
    EXPECT_EQ(exited.code, 2) << message;
    EXPECT_EQ(exited.out, "");
    EXPECT_THAT(exited.err, HasSubstr(message));
  }
}

TEST_F(ConeCheckTest, FindsCommandsAndBuiltInModelsByName) {
  const std::string data = write("data.csv", "unheard_of\n1\n");
  EXPECT_THAT(VpProcess({"cone", "chek"}).wait().err, HasSubstr("did you mean 'check'?"));
  EXPECT_THAT(VpProcess({"cone", "check", "--help"}).wait().out, HasSubstr("--map COUNTER=EVENT"));
  EXPECT_THAT(VpProcess({"cone", "check", "haswel", data}).wait().err, HasSubstr("did you mean 'haswell'?"));
  EXPECT_THAT(VpProcess({"cone", "check", "haswell", data}).wait().err, HasSubstr("none of the model's counters"));
}

/// Real output of perf from github.com/esemeniuc/cpsc508Project and github.com/grahamking/two_sum, if it is at hand.
class RealPerfTest : public ConeCheckTest {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(file(""))) GTEST_SKIP() << "there is no " << file("");
  }

  static std::string file(const std::string& name) { return VP_SOURCE_DIR "/../shared/data/perf-stat/" + name; }
};

TEST_F(RealPerfTest, MoreInstructionTlbMissesThanLoadsRefuteTheNaturalGuess) {
  const Exited exited = check(
      {file("polybench_3mm_dram_4kb.txt"), "--map", "loads=iTLB-loads", "--map", "misses=iTLB-load-misses", "--json"});
  ASSERT_EQ(exited.code, 1) << exited.err;
  const json observation = observations(exited)[0];
  EXPECT_EQ(observation["samples"], 20);
  EXPECT_EQ(observation["totals"], (json{{"loads", 7268}, {"misses", 229685}}));
  EXPECT_EQ(observation["violations"][0]["text"], "misses <= loads");
}

TEST_F(RealPerfTest, DataTlbMissesStayBelowLoadsInAllSixtyRuns) {
  const Exited exited = check({file("polybench_3mm_dram_4kb.txt"), file("polybench_3mm_dram_2mb.txt"),
                               file("polybench_gramschmidt_pmem_1gb.txt"), "--map", "loads=dTLB-loads", "--map",
                               "misses=dTLB-load-misses", "--json"});
  ASSERT_EQ(exited.code, 0) << exited.err;
  const json list = observations(exited);
  ASSERT_EQ(list.size(), 3U);
  for (const json& observation : list) {
    EXPECT_EQ(observation["samples"], 20);
    EXPECT_EQ(observation["unmeasured"], json::array());
  }
}

TEST_F(RealPerfTest, ThreeProgramsAreThreeSamples) {
  const Exited exited = check(
      {file("two_sum_topdown.txt"), "--map", "loads=branches", "--map", "misses=branch-misses", "--exact", "--json"});
  ASSERT_EQ(exited.code, 0) << exited.err;
  EXPECT_EQ(observations(exited)[0]["samples"], 3);
  EXPECT_EQ(observations(exited)[0]["totals"]["misses"], 152'032'757 + 156'325'668 + 2'801'760);
}

}  // namespace
}  // namespace vp
