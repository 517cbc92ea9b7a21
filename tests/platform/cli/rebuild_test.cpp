// Builds and reused results, through the real program.

#include <gmock/gmock.h>

#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

struct Rebuild : InScratchFolder {
  void SetUp() override {
    InScratchFolder::SetUp();
    write("value.s", ".include \"value.inc\"\n.globl value\nvalue: li a0, K\nret\n");
    write("value.inc", ".equ K, 0\n");
    write("main.c", "int value(void);\nint main(void) { return value(); }\n");
    write("s.toml", "format = 1\ncore0 = { program = 'main.c', sources = ['value.s'], flags = ['-Wl,-Map=map'] }\n");
    write("sweep.toml", "format = 1\nscenario = 's.toml'\n[[axis]]\nkey = 'dram.read_cycles'\nvalues = [7]\n");
  }

  /// Whether it has linked the program.
  static bool builds(std::vector<std::string> arguments, int code) {
    arguments.insert(arguments.end(), {"--fidelity", "fast", "--out", arguments.front() == "sweep" ? "w" : "r"});
    const Exited exited = VpProcess(std::move(arguments)).wait();
    EXPECT_EQ(exited.code, code) << exited.out << exited.err;
    return std::filesystem::remove("map");
  }
};

TEST_F(Rebuild, RunsAndSweepsFollowAnIncludedFileAndNoCacheBuildsAgain) {
  EXPECT_TRUE(builds({"--scenario", "s.toml"}, 0));
  EXPECT_FALSE(builds({"--scenario", "s.toml"}, 0));
  EXPECT_FALSE(builds({"sweep", "sweep.toml"}, 0));
  EXPECT_TRUE(builds({"--scenario", "s.toml", "--no-cache"}, 0));
  EXPECT_TRUE(builds({"sweep", "sweep.toml", "--no-cache"}, 0));

  write("value.inc", ".equ K, 1\n");
  EXPECT_TRUE(builds({"--scenario", "s.toml"}, 1));
  EXPECT_FALSE(builds({"sweep", "sweep.toml"}, 1));
}

}  // namespace
}  // namespace vp
