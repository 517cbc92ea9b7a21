// Runs under scripts/with-slurm, whose cluster allows arrays of five.

#include <csignal>

#include "common/text.h"
#include "tests/platform/experiment/sweep/with_sweeps.h"

namespace vp {
namespace {

using testing::HasSubstr;

class RealSlurm : public WithSweeps {
 protected:
  void SetUp() override {
    WithSweeps::SetUp();
    const char* config = std::getenv("SLURM_CONF");
    ASSERT_THAT(config != nullptr ? config : "", HasSubstr("/vp-slurm-")) << "run scripts/test-slurm";
  }

  static std::string output_of(const std::string& command) {
    EXPECT_EQ(std::system((command + " >output").c_str()), 0) << command;
    return read("output");
  }
  static std::string running_jobs() { return output_of("squeue --noheader --array --states=RUNNING --format=%i"); }
};

TEST_F(RealSlurm, ListensOnLoopbackOnly) {
  const std::string sockets = output_of("ss --no-header --listening --tcp --numeric");
  ASSERT_NE(sockets, "");
  for (const std::string_view line : split(std::string_view(sockets).substr(0, sockets.size() - 1), '\n')) {
    EXPECT_THAT(std::string(line), HasSubstr(" 127.0.0.1:"));
  }
}

TEST_F(RealSlurm, GivesTheLocalTableWithMoreRunsThanAnArrayHolds) {
  write("s.toml", kSmallSweep + "[[axis]]\nkey = 'disparity.seed'\nvalues = [1, 2]");
  const std::string awkward = "a b'\"$(touch gone)%j";
  const Exited exited = sweep(awkward, {"--executor", "slurm", "--slurm", "partition=main"});
  ASSERT_EQ(exited.code, 0) << exited.err;
  EXPECT_THAT(exited.err, HasSubstr("12 to simulate"));
  ASSERT_EQ(sweep("local").code, 0);
  EXPECT_EQ(read(awkward + "/sweep.csv"), read("local/sweep.csv"));
}

TEST_F(RealSlurm, SearchesAsTheLocalExecutorDoes) {
  write("s.toml", kSmallBase + "[search]\nmax_slowdown = 1.05\nmin = 10\nstep = 10\nscan = 2");
  const Exited exited = sweep("slurm", {"--executor", "slurm", "--jobs", "1"});
  EXPECT_EQ(exited.out, sweep("local").out) << exited.err;
  EXPECT_EQ(read("slurm/sweep.csv"), read("local/sweep.csv"));
  EXPECT_THAT(read("slurm/sweep.csv"), HasSubstr("finished"));
}

TEST_F(RealSlurm, SubmitsAKilledJobAgain) {
  write("s.toml", kEndlessSweep);
  const std::vector<std::string> limited = {"--max-cycles", "30000000", "--only", "dram.read_cycles=6"};
  std::vector<std::string> on_slurm = arguments("slurm", limited);
  on_slurm.insert(on_slurm.end(), {"--executor", "slurm"});
  VpProcess process(on_slurm);
  std::string job;
  ASSERT_TRUE(eventually([&job] { return !(job = running_jobs()).empty(); }));
  output_of("scancel " + job.substr(0, job.find('\n')));
  EXPECT_THAT(process.wait().err, HasSubstr("a run is submitted again"));
  sweep("local", limited);
  EXPECT_THAT(read("slurm/sweep.csv"), HasSubstr(",limit,"));
  EXPECT_EQ(read("slurm/sweep.csv"), read("local/sweep.csv"));
}

TEST_F(RealSlurm, CtrlCLeavesNoJob) {
  write("s.toml", kEndlessSweep);
  VpProcess process(arguments("a", {"--executor", "slurm", "--jobs", "1"}));
  ASSERT_TRUE(eventually([] { return !running_jobs().empty(); }));
  process.signal_group(SIGINT);
  const Exited exited = process.wait();
  EXPECT_EQ(exited.signal, SIGINT);
  EXPECT_THAT(exited.err, HasSubstr("cancelled the Slurm jobs"));
  EXPECT_TRUE(eventually([] { return output_of("squeue --noheader").empty(); }));
}

TEST_F(RealSlurm, AnUnknownPartitionIsTheUsersMistake) {
  write("s.toml", kSmallSweep);
  const Exited exited = sweep("a", {"--executor", "slurm", "--slurm", "partition=none"});
  EXPECT_EQ(exited.code, 2);
  EXPECT_THAT(exited.err, HasSubstr("invalid partition"));
}

}  // namespace
}  // namespace vp
