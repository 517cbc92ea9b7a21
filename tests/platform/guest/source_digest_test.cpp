#include "platform/guest/source_digest.h"

#include <gmock/gmock.h>

#include "tests/common/scratch_folder.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

struct SourceDigestTest : InScratchFolder {
  void SetUp() override {
    InScratchFolder::SetUp();
    write("ours/a.c", "#include \"a.h\"\n#include <stdint.h>\n");
    write("ours/a.h", "int a;");
  }

  static std::optional<std::string> digest(const ToolCommand& more) {
    ToolCommand command = {"riscv64-unknown-elf-gcc", "--specs=picolibc.specs", fs::absolute("ours/a.c")};
    command.insert(command.end(), more.begin(), more.end());
    return SourceDigest(fs::absolute("ours")).of(command, ".");
  }

  static bool follows(const fs::path& file, const ToolCommand& more = {}) {
    write(file, "int before;");
    const std::optional<std::string> before = digest(more);
    EXPECT_TRUE(before);
    write(file, "int after;");
    return digest(more) != before;
  }
};

TEST_F(SourceDigestTest, FollowsOurHeadersAndTheUsersButNoOtherFile) {
  write("user.c", "#include \"user.h\"\n");
  EXPECT_TRUE(follows("ours/a.h"));
  EXPECT_TRUE(follows("user.h", {"user.c"}));
  EXPECT_FALSE(follows("unused.h", {"user.c"}));
}

TEST_F(SourceDigestTest, FollowsAHeaderThatAFlagSlipsIntoOurSources) {
  EXPECT_TRUE(follows("mine/stdint.h", {"-I", "mine"}));
}

TEST_F(SourceDigestTest, FollowsOurSourcesOutOfTheirFolder) {
  write("ours/a.h", "#include \"../outside.h\"\n");
  EXPECT_TRUE(follows("outside.h"));
  write("ours/a.h", R"(asm(".incbin \"data\"");)");
  EXPECT_EQ(digest({}), std::nullopt);
}

}  // namespace
}  // namespace vp
