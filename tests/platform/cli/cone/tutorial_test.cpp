// The cone tutorial of docs/guide-architect.md, followed as a reader would.

#include <gmock/gmock.h>

#include <algorithm>
#include <regex>

#include "common/text.h"
#include "common/text_file.h"
#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using ConeTutorial = InScratchFolder;

// A block starts with a command, or with a comment that names a model. The rest is quoted from the output or the file.
TEST_F(ConeTutorial, ItsCommandsPrintAndItsModelsSayWhatThePageQuotes) {
  const std::string guide = read_text_file(VP_SOURCE_DIR "/docs/guide-architect.md");
  const std::string page = guide.substr(guide.find("## Test a model against the counters"));
  const std::regex block(R"(```text\n(?:\$ \./vp (.*)|# (\S+\.fdl))\n([^`]*)```)");
  std::ptrdiff_t blocks = 0;
  for (std::sregex_iterator match(page.begin(), page.end(), block), end; match != end; ++match, ++blocks) {
    const std::string command = match->str(1);
    const std::vector<std::string_view> words = split(command, ' ');
    const Exited exited = command.empty() ? Exited() : VpProcess({words.begin(), words.end()}).wait();
    ASSERT_NE(exited.code, 2) << exited.err;
    const std::string text = command.empty() ? read_text_file(VP_SOURCE_DIR "/" + match->str(2)) : exited.out;

    const std::string quoted = match->str(3);
    const std::vector<std::string_view> lines = split(text, '\n');
    auto next = lines.begin();
    for (const std::string_view line : split(quoted, '\n')) {
      if (line.empty() || line == "...") continue;
      next = std::find(next, lines.end(), line);
      ASSERT_NE(next++, lines.end()) << "no line\n" << line << "\nin\n" << text;
    }
  }
  EXPECT_EQ(2 * blocks, std::ranges::count_if(split(page, '\n'), [](auto line) { return line.starts_with("```"); }));
  EXPECT_THAT(read("l1.html"), AllOf(HasSubstr("Excess over time"), HasSubstr("The data against the cone"),
                                     HasSubstr("the paths that count misses")));
}

}  // namespace
}  // namespace vp
