// The scenarios of docs/validation.md, mostly in small, through the real program.

#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;

struct CalibrationTest : InScratchFolder {
  static Exited run(std::vector<std::string> arguments, const std::vector<std::string>& settings) {
    arguments.insert(arguments.end(), {"--out", "o"});
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    return VpProcess(std::move(arguments)).wait();
  }

  static json results() { return json::parse(read("o/results.json")); }
};

// Two cores are enough to keep the coherence unit busy.
TEST_F(CalibrationTest, EveryFigureIsWithinItsTolerance) {
  const Exited exited =
      run({"--scenario", "calibration"},
          {"core2.program=idle", "core3.program=idle", "llc.sets=512", "stressor.llc_bytes=32768",
           "stressor.mm_bytes=131072", "core0.accesses=400", "runs.copy_unhalted.core0.flags=-DCOPY_WARM_UP_WORDS=1024",
           "runs.copy.core0.flags=-DCOPY_WARM_UP_WORDS=1024 -DCOPY_REST_CYCLES=12000",
           "runs.copy_board_style.fidelity=fast"});
  EXPECT_EQ(exited.code, 0) << exited.out << exited.err;
  const json all = results();
  EXPECT_EQ(all.at("expectations").size(), 14U);
  EXPECT_EQ(all.at("runs").at("copy_board_style").at("warnings"), json::array());
  for (const json& figure : all.at("expectations")) {
    EXPECT_EQ(figure.at("outcome"), figure.at("min").is_null() ? "reported" : "passed") << figure;
  }
}

TEST_F(CalibrationTest, ASlowerCrossbarFailsIt) {
  const Exited exited = run({"--scenario", "calibration", "--run", "alone"},
                            {"crossbar.request_cycles=14", "stressor.llc_bytes=32768", "core0.accesses=200"});
  EXPECT_EQ(exited.code, 1) << exited.err;
  EXPECT_THAT(exited.out, ContainsRegex("Cycles per hit, one core +4[0-9.]+ +35 +derived +\\+[0-9.]+% +10% +FAILED"));
}

TEST_F(CalibrationTest, TheLaterBoardsBoundedFiguresAreWithinFivePercentOnAverage) {
  const Exited exited = run({"--scenario", "later_board", "--fidelity", "fast"}, {});
  ASSERT_EQ(exited.code, 0) << exited.out << exited.err;
  const json all = results();
  unsigned bounded = 0;
  double errors = 0;
  for (const json& figure : all.at("expectations")) {
    if (figure.at("outcome") != "passed") continue;
    ++bounded;
    errors += std::abs(figure.at("error_percent").get<double>());
  }
  ASSERT_EQ(bounded, 13U);
  EXPECT_LE(errors / bounded, 5);
}

// The references are the sums of the lab's trace, for which the coherence unit is held or a write is on its way.
TEST_F(CalibrationTest, TheLaterBoardSetsOnlyTheKeysThatAreNotSet) {
  write("s.toml", R"(format = 1
fidelity = "fast"
core0.program = "stream"
core1.program = "stream"
[runs.later]
[runs.wide]
soc.cores = 5
[runs.own]
crossbar.request_cycles = 20
[runs.paper]
[runs.serial_writes]
ccu.writes = 1
stream.kind = "write_backs"
)");
  const Exited exited = run({"--scenario", "s.toml"}, {"soc.board=later", "runs.paper.soc.board=paper"});
  ASSERT_EQ(exited.code, 0) << exited.out << exited.err;
  const json all = results();
  const auto cycles_per_line = [&all](const char* name) {
    const json& metrics = all.at("runs").at(name).at("metrics");
    return metrics.at("cycles").get<double>() / metrics.at("accesses").get<double>();
  };
  constexpr double kHit = 2 + 5 + 1 + 9 + 6 + 9 + 3;
  EXPECT_NEAR(cycles_per_line("later"), kHit, 0.45);
  EXPECT_NEAR(cycles_per_line("wide"), kHit + 1, 0.45);
  EXPECT_NEAR(cycles_per_line("own"), kHit - 9 + 20, 0.45);
  EXPECT_NEAR(cycles_per_line("paper"), 29, 0.45);
  EXPECT_NEAR(cycles_per_line("serial_writes"), 9 + 6 + 9, 1);
}

TEST_F(CalibrationTest, AChaseOrAStreamThatCannotBeLaidOutIsRefused) {
  const Exited chase = run({"--scenario", "later_board", "--run", "chase_l1"}, {"chase.stride=48"});
  EXPECT_EQ(chase.code, 2);
  EXPECT_THAT(chase.err, HasSubstr("a multiple of chase.stride, which is 48"));
  const Exited stream = run({"--scenario", "later_board", "--run", "loads_1"}, {"stream.stride=131072"});
  EXPECT_EQ(stream.code, 2);
  EXPECT_THAT(stream.err, HasSubstr("span more than 16 MiB"));
}

TEST_F(CalibrationTest, TheDelayIsAWaitForTheCoherenceUnitAndOverlapRemovesIt) {
  const Exited exited =
      run({"--scenario", "interference_source", "--run", "mm_rw", "--run", "alone_overlap", "--run", "mm_rw_overlap"},
          {"llc.sets=64", "core0.accesses=256", "core0.flags=-DCOPY_WARM_UP_WORDS=8"});
  ASSERT_EQ(exited.code, 0) << exited.out << exited.err;
  EXPECT_THAT(exited.out, HasSubstr("% is waiting in the coherence unit"));
  const auto total = [](const json& parts) {
    double sum = 0;
    for (const json& part : parts) sum += part.get<double>();
    return sum;
  };
  const json all = results();
  const json& serial = all.at("breakdowns").at(0).at("mean_delay");
  EXPECT_GT(serial.at("ccu_wait"), 0.9 * total(serial));
  EXPECT_LT(total(all.at("breakdowns").at(1).at("mean_delay")), 0.2 * total(serial));

  // The mean comes from a tally of its own.
  for (const json& result : all.at("runs")) {
    for (const json& core : result.at("cores")) {
      for (const json& span : {core, core.at("measured")}) {
        EXPECT_NEAR(total(span.at("read_latency_parts")), span.at("mean_read_latency"), 1e-9);
      }
    }
  }
}

}  // namespace
}  // namespace vp
