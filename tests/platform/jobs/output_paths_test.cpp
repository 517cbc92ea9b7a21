// The commands write through what the user has put at an output's path.

#include <gmock/gmock.h>

#include "tests/common/named_pipe.h"
#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

class OutputPaths : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    write("main.c", "int main(void) { return 0; }");
    write("s.toml", "format = 1\nfidelity = 'fast'\ncore0.program = 'main.c'\n");
  }

  static void run_vp(std::vector<std::string> arguments) {
    const Exited exited = VpProcess(std::move(arguments)).wait();
    EXPECT_EQ(exited.code, 0) << exited.err;
  }

  /// Runs a command with a dangling link at `path`, and again when the link has its target.
  static void expect_through_link(const std::filesystem::path& path, const std::vector<std::string>& arguments,
                                  const std::string& text) {
    SCOPED_TRACE(path);
    std::filesystem::remove("real");
    std::filesystem::remove(path);
    std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
    std::filesystem::create_symlink(std::filesystem::absolute("real"), path);
    for (int round = 0; round < 2; ++round) {
      run_vp(arguments);
      EXPECT_TRUE(std::filesystem::is_symlink(path));
      EXPECT_THAT(read("real"), testing::HasSubstr(text));
      write("real", "old");
    }
    std::filesystem::remove(path);
  }
};

TEST_F(OutputPaths, LinksStayLinks) {
  expect_through_link("o/results.json", {"--scenario", "s.toml", "--out", "o"}, "measured_cycles");
  run_vp({"--scenario", "s.toml", "--out", "o"});
  expect_through_link("link.xml", {"compare", "o", "o", "--junit", "link.xml"}, "<testsuite");
  expect_through_link("base/baseline.json", {"compare", "base", "o", "--refresh"}, "measured_cycles");
  expect_through_link("o/report.html", {"report", "o"}, "<html");
  expect_through_link("link.dot", {"cone", "draw", "tutorial", "-o", "link.dot"}, "digraph");
  expect_through_link("t/sweep.csv", {"sweep", "s.toml", "--out", "t", "--cache", "cache"}, "slowdown");
  write("log.txt", "iter,llc_rd,llc_wr,mem_rd,mem_wr,decision,token\n0,1,0,0,0,-,344000\n");
  expect_through_link("d/main/regulator.csv", {"decode", "log.txt", "--out", "d"}, "344000");
}

TEST_F(OutputPaths, AFolderMayBeADanglingLink) {
  for (const std::string name : {"results", "base", "bundle"}) std::filesystem::create_symlink("far/" + name, name);
  run_vp({"--scenario", "s.toml", "--out", "results/"});
  run_vp({"compare", "base", "results", "--refresh"});
  run_vp({"export", "--scenario", "s.toml", "--pe", "token_bucket", "--out", "bundle"});
  for (const std::string file : {"results/results.json", "base/baseline.json", "bundle/Makefile"}) {
    EXPECT_NE(read("far/" + file), "") << file;
  }
}

TEST_F(OutputPaths, FifosGetTheOutput) {
  std::filesystem::create_directory("o");
  {
    const NamedPipe results("o/results.json");
    run_vp({"--scenario", "s.toml", "--out", "o"});
    write("p/results.json", results.received());
  }
  const NamedPipe pipe("pipe");
  run_vp({"compare", "p", "p", "--junit", "pipe"});
  EXPECT_THAT(pipe.received(), testing::HasSubstr("<testsuite"));
  run_vp({"cone", "draw", "tutorial", "-o", "pipe"});
  EXPECT_THAT(pipe.received(), testing::HasSubstr("digraph"));
}

}  // namespace
}  // namespace vp
