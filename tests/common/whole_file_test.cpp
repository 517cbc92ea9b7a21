#include "common/whole_file.h"

#include <gmock/gmock.h>
#include <sys/sysmacros.h>

#include "tests/common/named_pipe.h"
#include "tests/common/scratch_folder.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

/// The parameter says whether the content comes as a finished file.
struct WholeFile : InScratchFolder, testing::WithParamInterface<bool> {
  static void put(const fs::path& path, std::string_view text) {
    if (!GetParam()) return write_whole_file(path, text);
    write("staged", text);
    move_whole_file("staged", path);
    fs::remove("staged");
  }
};

TEST_P(WholeFile, ReplacesTheFileBehindAChainOfLinksInOneStepAndKeepsItsMode) {
  write("far/real", "the old text");
  fs::permissions("far/real", fs::perms(0662));
  fs::create_symlink("real", "far/inner");
  fs::create_symlink("far/inner", "outer");
  std::ifstream earlier_reader("outer");
  put("outer", "new");
  EXPECT_TRUE(fs::is_symlink("outer") && fs::is_symlink("far/inner"));
  EXPECT_THAT(contents("far"), testing::ElementsAre(testing::Pair("inner", "new"), testing::Pair("real", "new")));
  EXPECT_EQ(fs::status("far/real").permissions(), fs::perms(0662));
  EXPECT_EQ(std::string(std::istreambuf_iterator<char>(earlier_reader), {}), "the old text");
}

TEST_P(WholeFile, CreatesTheTargetOfADanglingLinkAsAnyNewFile) {
  write("far/other", "");
  const std::string longest_name(255, 'n');
  fs::create_symlink(longest_name, "far/link");
  put("far/link", "new");
  EXPECT_EQ(read("far/" + longest_name), "new");
  EXPECT_EQ(fs::status("far/link").permissions(), fs::status("far/other").permissions());
}

TEST_P(WholeFile, WritesIntoAFifo) {
  const NamedPipe pipe("pipe");
  fs::create_symlink("pipe", "link");
  put("pipe", "one ");
  put("link", "two");
  EXPECT_EQ(pipe.received(), "one two");
  EXPECT_TRUE(fs::is_fifo("pipe") && fs::is_symlink("link"));
}

TEST_P(WholeFile, WritesIntoADevice) {
  if (mknod("null", S_IFCHR | 0600, makedev(1, 3)) != 0 || !std::ofstream("null")) {
    GTEST_SKIP() << "no device node can be made here";
  }
  put("null", "text");
  EXPECT_TRUE(fs::is_character_file("null"));
}

// As with --junit /dev/stdout >log.
TEST_P(WholeFile, AddsToAFileThatItWasGivenOpen) {
  const FileDescriptor log(open("log", O_WRONLY | O_CREAT, 0600));
  fs::create_symlink("/proc/self/fd/" + std::to_string(log.get()), "stream");
  ASSERT_EQ(::write(log.get(), "before ", 7), 7);
  put("stream", "text");
  ASSERT_EQ(::write(log.get(), " after", 6), 6);
  EXPECT_EQ(read("log"), "before text after");
}

TEST_P(WholeFile, RefusesALoopAndAFolder) {
  fs::create_symlink("loop", "loop");
  fs::create_directory("folder");
  fs::create_symlink("folder", "link");
  for (const char* link : {"loop", "link"}) {
    EXPECT_THROW(put(link, "text"), std::runtime_error);
    EXPECT_TRUE(fs::is_symlink(link));
  }
}

INSTANTIATE_TEST_SUITE_P(FromTextOrFile, WholeFile, testing::Bool());

}  // namespace
}  // namespace vp
