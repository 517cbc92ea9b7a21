#include "platform/jobs/output_folder.h"

#include <gmock/gmock.h>

#include <thread>

#include "tests/common/scratch_folder.h"

namespace vp {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class OutputFolderTest : public InScratchFolder {
 protected:
  static void publish(const std::string& text, const std::vector<std::string>& files) {
    OutputFolder folder("out", {"a"});
    for (const std::string& file : files) write(folder.staging_folder("a") / file, text);
    for (const std::string_view file : {kResultsFile, kReportFile}) folder.stage(file, text);
    folder.publish({"a"});
  }
};

TEST_F(OutputFolderTest, ChangesNothingUnlessItPublishes) {
  publish("old", {"console.txt"});
  const auto before = contents("out");
  {
    const OutputFolder folder("out", {"a", "b"});
    write(folder.staging_folder("a") / "console.txt", "new");
  }
  EXPECT_EQ(contents("out"), before);
  EXPECT_EQ(before.at("a/console.txt"), "old");
  EXPECT_EQ(before.at("results.json"), "old");
  EXPECT_EQ(before.at("report.html"), "old");
}

TEST_F(OutputFolderTest, DeletesItsOwnStaleFileAndNoOther) {
  publish("old", {"console.txt", "regulator.csv"});
  write("out/a/notes.txt", "mine");
  write("out/other/regulator.csv", "old");
  publish("new", {"console.txt"});
  EXPECT_FALSE(fs::exists("out/a/regulator.csv"));
  EXPECT_EQ(read("out/a/console.txt"), "new");
  EXPECT_EQ(read("out/a/notes.txt"), "mine");
  EXPECT_EQ(read("out/other/regulator.csv"), "old");
}

TEST_F(OutputFolderTest, KeepsAFileThatTheUserWroteOrEdited) {
  write("out/a/regulator.csv", "mine");
  publish("one", {"console.txt"});
  EXPECT_EQ(read("out/a/regulator.csv"), "mine");

  publish("two", {"regulator.csv"});
  write("out/a/regulator.csv", "twO");
  publish("three", {"console.txt"});
  EXPECT_EQ(read("out/a/regulator.csv"), "twO");
}

TEST_F(OutputFolderTest, NamesWhatIsInTheWay) {
  write("file", "");
  write("one/a", "");
  fs::create_directories("two/results.json");
  fs::create_directories("three/a/console.txt");
  const std::map<std::string, std::string> obstacles = {{"file", "file"},
                                                        {"file/sub", "file/sub"},
                                                        {"one", "one/a"},
                                                        {"two", "two/results.json"},
                                                        {"three", "three/a/console.txt"}};
  for (const auto& obstacle : obstacles) {
    EXPECT_THAT(error_of([&] { OutputFolder(obstacle.first, {"a"}); }),
                HasSubstr("cannot write results to '" + obstacle.second + "'"));
  }
}

TEST_F(OutputFolderTest, PublishesThroughDanglingLinksToFolders) {
  fs::create_symlink("far/away", "out");
  publish("one", {"console.txt"});
  EXPECT_EQ(read("far/away/results.json"), "one");

  fs::remove_all("out/a");
  fs::create_symlink("../run", "out/a");
  publish("two", {"console.txt"});
  EXPECT_EQ(read("far/run/console.txt"), "two");
  EXPECT_TRUE(fs::is_symlink("out") && fs::is_symlink("out/a"));
}

TEST_F(OutputFolderTest, RefusesALinkThatLeadsNowhereBeforeAnyRun) {
  fs::create_directory("out");
  for (const char* target : {"absent/results.json", "results.json", ".."}) {
    fs::create_symlink(target, "out/results.json");
    EXPECT_THAT(error_of([] { OutputFolder("out", {"a"}); }), HasSubstr("cannot write results to 'out/results.json'"));
    fs::remove("out/results.json");
  }
}

TEST_F(OutputFolderTest, ClearsAbandonedStagingButNotOneInUse) {
  const OutputFolder in_use("out", {"a"});
  write("out/.vp-staging-abc123/a/console.txt", "left by a killed vp");
  publish("new", {"console.txt"});
  EXPECT_FALSE(fs::exists("out/.vp-staging-abc123"));
  EXPECT_TRUE(fs::exists(in_use.staging_folder("a")));
}

TEST_F(OutputFolderTest, TwoWritersNeverLeaveAMixture) {
  for (int round = 0; round < 20; ++round) {
    std::thread other([] { publish("one", {"console.txt", "regulator.csv"}); });
    publish("two", {"console.txt"});
    other.join();
    const std::string winner = read("out/results.json");
    EXPECT_EQ(read("out/a/console.txt"), winner);
    EXPECT_EQ(fs::exists("out/a/regulator.csv"), winner == "one");
  }
}

}  // namespace
}  // namespace vp
