#include <cstdlib>

#include "tests/platform/board/board_test.h"

namespace vp {
namespace {

/// The regulation study in small. The board's LLC has its own size, so a simulation of the bundle needs the key too.
constexpr const char* kStudy = R"(format = 1
llc.sets = 32
stressor.mm_bytes = 49152
disparity = { width = 24, height = 16, levels = 6 }
core0 = { program = "disparity", share = 25, ways = "12-15" }
core1 = { share = 25, ways = "8-11" }
core2 = { share = 15, ways = "0-3" }
core3 = { share = 10, ways = "4-7" }
[runs.solo]
[runs.regulated]
core1.program = "mm_rw"
core2.program = "mm_rw"
core3.program = "mm_rw"
pe.firmware = "token_bucket"
sample.cycles = 10_000
[[expect]]
value = "regulated.cores[3].regulation.budget_used"
min = 0.95
max = 1.05
[[expect]]
name = "Only a simulator knows"
value = "regulated.cores[0].instructions"
min = 1
)";

/// It leaves the logs 4 KiB of the DSPM.
constexpr const char* kTalker = R"(#include <vp/pe.h>
VP_PARAMETER(step) = 1;
VP_METRIC(ticks);
VP_RECORD(tick, uint32_t number; int32_t value;);
volatile uint32_t ballast[27000] __attribute__((section(".data.ballast")));
static void on_tick(struct VpComponent* self) {
  if (ballast[0]++ == 0) VP_LOG("%s by %u", "steps", vp_param_step);
  VP_EMIT(tick, .number = vp_metric_ticks, .value = -(int32_t)(vp_metric_ticks * vp_param_step));
  ++vp_metric_ticks;
  vp_timer_at(self, vp_now() + 200);
}
VP_COMPONENT(talker, 5) = {.claims = {.counters = 0x10}, .on_start = on_tick, .on_timer = on_tick};
)";

constexpr const char* kOwnProgram = R"(#include <stdio.h>
#include "vp_board.h"
static volatile long lines[2048][8];
int main(void) {
  if (!vp_board_start(0)) return 1;
  vp_board_join();
  vp_board_begin();
  for (int line = 0; line < 2048; ++line) (void)lines[line][0];
  vp_board_end();
  vp_board_stop(7);
  printf("done");
  vp_board_dump();
  return 0;
}
)";

class Bundle : public BoardTest {
 protected:
  void SetUp() override {
    BoardTest::SetUp();
    write("study.toml", kStudy);
  }

  /// Builds it in another folder than it was written to.
  static Exited export_and_make(std::vector<std::string> options, const std::string& target = "all") {
    options.insert(options.begin(), {"export", "--scenario", "study.toml", "--out", "written"});
    Exited exported = succeed(options);
    std::filesystem::rename("written", "bundle");
    EXPECT_EQ(std::system(("make -s -C bundle " + target + " 2>messages").c_str()), 0);
    EXPECT_EQ(read("messages"), "");
    return exported;
  }

  /// Returns the file with its UART's output.
  static std::string run_on_board(const std::string& program, std::vector<std::string> more = {}) {
    const std::string out = std::filesystem::path(program).stem();
    more.insert(more.end(), {"--program", program, "--set", "boot.mode=rom", "--set", "apmu.errata=true", "--set",
                             "llc.sets=32", "--fidelity", "fast", "--max-cycles", "30000000", "--out", out});
    EXPECT_THAT(succeed(more).err, Not(HasSubstr("warning")));
    return out + "/main/console.txt";
  }

  static void simulate(std::vector<std::string> more) {
    more.insert(more.end(),
                {"--scenario", "study.toml", "--fidelity", "fast", "--set", "apmu.errata=true", "--out", "sim"});
    succeed(more);
  }

  /// Of a CSV file, with text as its first character.
  static std::vector<std::vector<std::int64_t>> rows_of(const std::string& file) {
    std::vector<std::vector<std::int64_t>> rows;
    const Lines lines = lines_of(read(file));
    for (std::size_t line = 1; line < lines.size(); ++line) {
      std::vector<std::int64_t>& row = rows.emplace_back();
      for (const std::string_view cell : split(lines[line], ',')) {
        row.push_back(cell.back() >= '0' && cell.back() <= '9' ? std::stoll(std::string(cell)) : cell.front());
      }
    }
    return rows;
  }

  /// The token bucket's own rule, which the tape's packing must not blur.
  static void expect_bucket(const std::string& file, unsigned core, std::int64_t budget, std::int64_t period) {
    std::optional<std::vector<std::int64_t>> last;
    for (const std::vector<std::int64_t>& row : rows_of(file)) {
      if (row[2] != core) continue;
      if (last) {
        ASSERT_EQ(row[0], (*last)[0] + 1);
        ASSERT_NEAR(row[1] - (*last)[1], period, period / 10.0) << "poll " << row[0];
        const std::int64_t spend = 10000 * row[3] + 6120 * row[5] + 4400 * row[6];
        ASSERT_EQ(row[8], std::min(2 * budget, (*last)[8] + budget - spend)) << "poll " << row[0];
      }
      last = row;
    }
    EXPECT_TRUE(last);
  }
};

TEST_F(Bundle, BootsThroughTheRomAndRegulatesAsTheScenarioDoes) {
  EXPECT_THAT(export_and_make({"--run", "regulated"}).err, HasSubstr("whatever these keys say: llc.sets"));
  const Exited decoded = succeed({"decode", run_on_board("bundle/example.elf"), "--out", "board"});
  EXPECT_THAT(decoded.err, HasSubstr("the board did not give cores[0].instructions"));
  simulate({});

  const nlohmann::json board = run_in("board", "regulated");
  const nlohmann::json simulated = run_in("sim", "regulated");
  EXPECT_EQ(board["fidelity"], "board");
  EXPECT_EQ(board["complete"], true);
  EXPECT_NEAR(board["measured_cycles"].get<double>() / simulated["measured_cycles"].get<double>(), 1, 0.03);
  for (unsigned core = 0; core < 4; ++core) {
    const nlohmann::json& regulation = board["cores"][core]["regulation"];
    EXPECT_NEAR(regulation["budget_used"], simulated["cores"][core]["regulation"]["budget_used"], 0.03) << core;
    EXPECT_EQ(regulation["missed_periods"], 0);
    expect_bucket("board/regulated/regulator.csv", core, regulation["budget"], 2000);
  }
  EXPECT_GT(board["cores"][3]["regulation"]["halts"], 20);
  for (const char* file : {"regulator.csv", "counters.csv"}) {
    EXPECT_EQ(lines_of(read(std::string("board/regulated/") + file)).front(),
              lines_of(read(std::string("sim/regulated/") + file)).front());
  }
  EXPECT_THAT(read("board/report.html"), HasSubstr("Buckets and halts"));
  EXPECT_THAT(succeed({"cone", "check", "memory_path", "board/regulated/counters.csv"}).out, HasSubstr("consistent"));

  // The deepest debt is an extreme, which any change of timing moves.
  const Exited compared = succeed({"compare", "sim", "board", "--across-fidelities", "--tolerance", "*overshoot=off"});
  EXPECT_THAT(compared.out, HasSubstr("solo was not run on the board"));
  EXPECT_EQ(vp({"compare", "sim", "board"}).code, 1);
}

TEST_F(Bundle, ServesAProgramOfOnesOwn) {
  // Periods this long have more requests than a packed row holds.
  export_and_make({"--run", "regulated", "--set", "regulator.period=10000", "--sample", "0"}, "libvpboard.a");
  write("own.c", kOwnProgram);
  const std::string capture = run_on_board(
      "own.c", {"--set", "core0.isa=rv64imac", "--set", R"(core0.flags=["-Ibundle", "bundle/libvpboard.a"])"});
  EXPECT_THAT(vp({"decode", capture, "--out", "board"}).err, HasSubstr("the guest failed with code 7"));
  const nlohmann::json core = run_in("board", "regulated")["cores"][0];
  EXPECT_NEAR(core["measured"]["llc_reads"], 2048, 40);
  EXPECT_GT(core["regulation"]["halts"], 1);
  EXPECT_GT(rows_of("board/regulated/regulator.csv").at(0).at(3), 127);
  expect_bucket("board/regulated/regulator.csv", 0, 860000, 10000);
  EXPECT_THAT(read("board/regulated/console.txt"), HasSubstr("done"));
}

TEST_F(Bundle, KeepsTheBeginningOfAFullLogAndCountsTheRest) {
  write("talker.c", kTalker);
  export_and_make({"--run", "solo", "--set", "pe.firmware=talker.c", "--set", "params.step=3", "--sample", "1000",
                   "--set", "disparity.levels=12"});
  const Exited decoded = succeed({"decode", run_on_board("bundle/example.elf"), "--out", "board"});
  EXPECT_THAT(decoded.err, HasSubstr("since it was full"));
  EXPECT_THAT(decoded.err, HasSubstr("for which the tape had no room"));
  EXPECT_THAT(read("board/solo/console.txt"), HasSubstr("[pe 0] steps by 3\n"));

  const auto rows = rows_of("board/solo/tick.csv");
  ASSERT_GT(rows.size(), 500);
  for (std::int64_t row = 0; row < std::ssize(rows); ++row) {
    ASSERT_THAT(rows[row], testing::ElementsAre(testing::_, row, -3 * row));
  }
  const nlohmann::json run = run_in("board", "solo");
  EXPECT_EQ(run["complete"], false);
  // The hold may come between an entry and its count.
  EXPECT_NEAR(rows.size() + run["firmware"]["lost_log_entries"].get<double>(), run["metrics"]["ticks"], 1);
}

TEST_F(Bundle, ProfilesInAsManyRunsAsThereArePasses) {
  const std::string functions = "computeSAD,finalSAD,padarray4";
  // Within the L1, whose random replacement would set two runs apart.
  const std::string narrow = "disparity.width=12";
  export_and_make({"--run", "solo", "--profile", functions, "--set", narrow});
  const std::string first = run_on_board("bundle/example.elf");
  EXPECT_THAT(succeed({"decode", first, "--out", "half"}).err, HasSubstr("without a dump of pass 1"));
  succeed({"decode", first, run_on_board("bundle/example-pass1.elf"), "--out", "board"});
  simulate({"--run", "solo", "--profile", functions, "--set", narrow});
  for (const std::string_view name : split(functions, ',')) {
    const nlohmann::json measured = run_in("board", "solo")["functions"].at(std::string(name));
    const nlohmann::json truth = run_in("sim", "solo")["functions"][std::string(name)]["truth"];
    EXPECT_EQ(measured["calls"], truth["calls"]) << name;
    EXPECT_NEAR(measured["cycles"].get<double>() / truth["cycles"].get<double>(), 1, 0.05) << name;
    EXPECT_FALSE(measured.contains("truth"));
  }
  EXPECT_THAT(read("board/solo/functions.csv"), HasSubstr("\ncomputeSAD,6,"));
}

TEST_F(Bundle, AProfileKeepsTheLapsOfTheClockAndItsMarks) {
  write("long.c", R"(#include <vp/mmio.h>
#include <vp/regs.h>
__attribute__((noipa)) void long_call(void) {
  *vp_counter_reg(21, VP_COUNTER_VALUE) = 1;
  while (*vp_counter_reg(21, VP_COUNTER_VALUE) != 0) {}
}
long sum(int n) { long s = 0; for (volatile int i = 0; i < n; ++i) s += i; return s; }
long (*volatile pointer)(int) = sum;
int main(void) { for (int i = 0; i < 9; ++i) sum(50); pointer(50); long_call(); }
)");
  // It moves the PE's clock three laps on while that call waits for it.
  write("leap.c", R"(#include <vp/pe.h>
static void poll(struct VpComponent* self) {
  if (self->state != 0) {
    __asm__ volatile("csrwi mcycleh, 3");
    return vp_counter_write(21, 0);
  }
  if (vp_counter_read(21) != 0) self->state = self;
  vp_timer_at(self, vp_now() + 2000);
}
VP_COMPONENT(leap, 5) = {.claims = {.counters = 1 << 21}, .on_start = poll, .on_timer = poll};
)");
  export_and_make({"--run=solo", "--set=core0.program=long.c", "--set=pe.firmware=leap.c", "--profile=long_call,sum"});
  succeed({"decode", run_on_board("bundle/example.elf"), run_on_board("bundle/example-pass1.elf"), "--out", "board"});
  const nlohmann::json functions = run_in("board", "solo")["functions"];
  EXPECT_NEAR(functions["long_call"]["cycles"].get<double>(), 3 * 0x1p32, 10'000);
  EXPECT_EQ(functions["long_call"]["partial"], nlohmann::json({"long_calls"}));
  EXPECT_EQ(functions["sum"]["partial"], nlohmann::json({"inlined"}));
}

// The guide's policy blocks in vp_resume() until the core answers, and the recorder waits behind it.
TEST_F(Bundle, StopsWhileTheFirmwareWaitsForTheStoppingCore) {
  const std::string guide = read(VP_SOURCE_DIR "/docs/guide-firmware.md");
  for (const auto& [file, opening] : {std::pair("policy.c", "```c\n"), {"study.toml", "```toml\n"}}) {
    const std::size_t start = guide.find(opening) + std::string_view(opening).size();
    write(file, guide.substr(start, guide.find("```", start) - start));
  }
  export_and_make({"--run", "regulated", "--sample", "20000", "--set", "params.quota=14"});
  succeed({"decode", run_on_board("bundle/example.elf"), "--out", "board"});
  EXPECT_EQ(run_in("board", "regulated")["status"], "finished");
}

TEST_F(Bundle, RefusesWhatWouldGoWrong) {
  const auto refusal = [](std::vector<std::string> options) {
    options.insert(options.begin(), {"export", "--scenario", "study.toml"});
    const Exited exited = vp(options);
    EXPECT_EQ(exited.code, 2) << exited.err;
    return exited.err;
  };
  EXPECT_THAT(refusal({}), HasSubstr("solo, regulated"));
  write("mine/Makefile", "mine");
  EXPECT_THAT(refusal({"--run", "solo", "--out", "mine"}), HasSubstr("could be overwritten"));
  EXPECT_EQ(contents("mine").size(), 1);
  write("study.toml", std::string(kStudy) + "[counters]\nwalks = { port = \"evu0\", event = \"walk\" }\n");
  EXPECT_THAT(refusal({"--run", "regulated"}), HasSubstr("the board has no event for 'walks'"));
}

}  // namespace
}  // namespace vp
