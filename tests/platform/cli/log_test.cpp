#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "common/text.h"
#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp::logging {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// The addresses are the manual's.
constexpr const char* kPoker = R"(#define AT(type, address) (*(volatile type*)(address))
int main(void) {
  AT(int, 0x0C000008) = 5;
  AT(long, 0x02004008) = -2;
  AT(short, 0x10401046) = 0xFF;
  AT(int, 0x10606038) = 9;
  AT(int, 0x1040A01C) = 77;
  AT(int, 0x10404000) = 3;
  AT(int, 0x1A106004) = 1;
  AT(char, 0x4000001C) = 6;
  return AT(int, 0x10401020) - 16;
})";

class Log : public InScratchFolder {
 protected:
  static Exited poke(std::vector<std::string> options) {
    write("poker.c", kPoker);
    options.insert(options.end(), {"--program", "poker.c", "--out", "out"});
    return VpProcess(options).wait();
  }

  /// The lines of one run, without its name.
  static std::string lines_of(const std::string& run, const std::string& log) {
    const std::string label = '[' + run + "] ";
    std::string lines;
    for (const std::string_view line : split(log, '\n')) {
      if (line.starts_with(label)) lines += std::string(line.substr(label.size())) + '\n';
    }
    return lines;
  }
};

TEST_F(Log, NamesTheRegistersOfEveryBlock) {
  const Exited run = poke({"--fidelity", "fast", "--log", "plic=info,clint=info,llc=debug,evu1=info", "--log",
                           "apmu=info,mailbox=info,llc_counters=info,uart=info"});
  ASSERT_EQ(run.code, 0) << run.err;
  for (const char* line : {R"(plic.*write priority\[2\] = 0x00000005)", R"(clint.*write mtimecmp\[1\] = 0xfffffffe)",
                           R"(clint.*write mtimecmp\[1\]\+0x4 = 0xffffffff)", R"(llc.*write WAY_MASK\[3\] = 0x00ff)",
                           R"(evu1.*write SLOT\[1\] = 0x00000009)", R"(apmu.*write INITIAL_BUDGET\[3\] = 0x0000004d)",
                           "mailbox.*write ENTRY = 0x00000003", "llc_counters.*write ENABLE = 0x00000001",
                           "uart.*write SCR = 0x06", "llc.*read NUM_WAYS = 0x00000010"}) {
    EXPECT_THAT(split(run.err, '\n'), testing::Contains(testing::ContainsRegex(line))) << run.err;
  }
}

TEST_F(Log, ShowsTheSameCyclesOnTheRtlAndItsTwinsInParallel) {
  const Exited run = poke({"--fidelity", "both", "--jobs", "2", "--quiet", "--log", "all=debug"});
  ASSERT_EQ(run.code, 0) << run.err;
  const std::string rtl = lines_of("main", run.err);
  EXPECT_THAT(rtl, AllOf(HasSubstr("[llc]"), HasSubstr("[evu1]"), HasSubstr("[apmu]")));
  EXPECT_EQ(lines_of("main.fast", run.err), rtl);
  EXPECT_EQ(std::ranges::count(run.err, '\n'), 2 * std::ranges::count(rtl, '\n'));
}

TEST_F(Log, SimulatesAgainAndChangesNoFile) {
  const auto files = [] {
    std::map<std::string, std::string> found = contents("out/main");
    std::erase_if(found, [](const auto& file) { return file.first.starts_with('.'); });
    return found;
  };
  const Exited plain = poke({"--fidelity", "fast", "--sample", "100"});
  const std::map<std::string, std::string> before = files();
  ASSERT_TRUE(before.contains("counters.csv"));
  EXPECT_THAT(plain.err, Not(HasSubstr("priority")));
  EXPECT_THAT(poke({"--fidelity", "fast", "--sample", "100", "--log", "plic=debug"}).err,
              AllOf(HasSubstr("priority[2]"), Not(HasSubstr("[llc]"))));
  EXPECT_EQ(files(), before);
}

TEST_F(Log, ListsTheBlocksOrTheLevelsAfterAMistake) {
  const Exited block = poke({"--log", "plik=debug"});
  EXPECT_EQ(block.code, 2);
  EXPECT_THAT(block.err, AllOf(HasSubstr("no block 'plik'"), HasSubstr("mailbox, plic"), HasSubstr("'plic'?")));
  for (const char* mistake : {"plic=loud", "plic", "plic=debug,"}) {
    const Exited level = poke({"--log", mistake});
    EXPECT_EQ(level.code, 2);
    EXPECT_THAT(level.err, HasSubstr("off, warn, info, debug"));
  }
}

}  // namespace
}  // namespace vp::logging
