// The real program with libraries that it was not linked with.

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/common/scratch_folder.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

// squares.c has the numbers 0 to 255.
constexpr const char* kSum = "the squares sum to 5559680";
constexpr int kArrayBytes = 256 * 4;

constexpr const char* kProbe = R"(format = 1
core0.program = "greeting"
sample.cycles = 1000
[counters]
even = { port = "P", event = "even" }
third = { port = "p", event = "third", source = 2 }
odd_cycles = { port = "p", event = "odd", operation = "add" }
[plugins.p]
port = 12
library = "build/libprobe.so"
)";

class PluginTest : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    fs::copy(VP_SOURCE_DIR "/examples/accelerator", ".");
    fs::create_directory("build");
    for (const char* library : {"libaccelerator.so", "libprobe.so", "libstale.so"})
      fs::copy(fs::path(VP_PLUGINS_DIR) / library, "build");
    write("probe.toml", kProbe);
    write("greeting.c", "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n");
  }

  static Exited vp(std::vector<std::string> arguments) { return VpProcess(std::move(arguments)).wait(); }
  static Exited run(const std::string& scenario, const std::vector<std::string>& settings = {},
                    const char* out = "out") {
    std::vector<std::string> arguments = {"--scenario", scenario + ".toml", "--fidelity", "fast", "--out", out};
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    return vp(arguments);
  }
  static std::string text_of(const fs::path& file) {
    return (std::stringstream() << std::ifstream(file).rdbuf()).str();
  }
  static json results(const fs::path& out = "out") { return json::parse(text_of(out / "results.json")); }

  static std::map<std::string, int> totals_of(const std::string& run) {
    std::ifstream file("out/" + run + "/counters.csv");
    std::string header;
    std::getline(file, header);
    std::map<std::string, int> totals;
    for (std::string row, name, cell; std::getline(file, row);) {
      std::istringstream names(header);
      for (std::istringstream cells(row); std::getline(names, name, ',') && std::getline(cells, cell, ',');)
        totals[name] += std::stoi(cell);
    }
    return totals;
  }
};

TEST_F(PluginTest, AGuestUsesABusMasterWhoseTrafficIsCountedAndShown) {
  std::ofstream("accelerator.toml", std::ios::app) << R"(
[[expect]]
value = "slow.plugins.acc.bytes_moved / slow.event_ports.acc.delivered"
min = 32
max = 32
)";
  const Exited exited =
      run("accelerator", {"plugins.acc.address=0x6100_0000", "plugins.acc.interrupt=77", "plugins.acc.port=15"});
  ASSERT_EQ(exited.code, 0) << exited.err;
  EXPECT_THAT(text_of("out/slow/console.txt"), HasSubstr(kSum));
  EXPECT_THAT(exited.out, HasSubstr("acc: Moved"));
  EXPECT_THAT(text_of("out/report.html"), HasSubstr("acc: Moved"));
  const json runs = results()["runs"];
  EXPECT_EQ(runs["quick"]["plugins"]["acc"]["bytes_moved"], 2 * kArrayBytes);
  EXPECT_EQ(runs["slow"]["config"]["plugins.acc.word_cycles"], 10);
  // The core polls, so it sees the end up to one of its loops late.
  EXPECT_NEAR(runs["slow"]["measured_cycles"].get<int>() - runs["quick"]["measured_cycles"].get<int>(), 256 * (10 - 2),
              40);
  auto totals = totals_of("quick");
  EXPECT_EQ(totals["acc_reads"], kArrayBytes / 64);
  EXPECT_EQ(totals["acc_bytes_written"], kArrayBytes);
}

TEST_F(PluginTest, ABusMasterIsRestoredInTheMiddleOfItsJob) {
  // At this pace the job takes 256,000 cycles.
  const Exited saved = vp({"--scenario", "accelerator.toml", "--run", "quick", "--fidelity", "fast", "--set",
                           "plugins.acc.word_cycles=1000", "--save", "s", "--save-at", "140000"});
  ASSERT_EQ(saved.code, 0) << saved.err;
  const Exited restored = run("accelerator", {"snapshot.file=s"});
  ASSERT_EQ(restored.code, 0) << restored.err;
  const json runs = results()["runs"];
  for (const std::string name : {"quick", "slow"}) {
    EXPECT_THAT(text_of("out/" + name + "/console.txt"), HasSubstr(kSum));
    EXPECT_NEAR(runs[name]["plugins"]["acc"]["bytes_moved"], kArrayBytes, kArrayBytes / 2.0);
  }
  EXPECT_GT(runs["slow"]["cycles"], runs["quick"]["cycles"]);
}

TEST_F(PluginTest, ItsInterruptIsRestored) {
  write("finished.c", R"(#include <vp/mmio.h>
static unsigned pending(void) { return *vp_reg32(VP_PLIC_BASE + VP_PLIC_PENDING) >> VP_PLUGIN_ACC_INTERRUPT & 1; }
__attribute__((noipa)) void claimed(void) {}
int main(void) {
  volatile uint32_t* const claim = vp_reg32(VP_PLIC_BASE + VP_PLIC_CLAIM);
  *vp_reg32(VP_PLIC_BASE + VP_PLIC_PRIORITY + 4 * VP_PLUGIN_ACC_INTERRUPT) = 1;
  *vp_reg32(VP_PLIC_BASE + VP_PLIC_ENABLE) = 1U << VP_PLUGIN_ACC_INTERRUPT;
  vp_reg32(VP_PLUGIN_ACC_ADDRESS)[2] = 1;
  while (*claim == 0) continue;
  claimed();
  *claim = VP_PLUGIN_ACC_INTERRUPT;  // The line is still high, so it is pending again.
  for (int turn = 0; turn < 10; ++turn) pending();
  return !pending();
})");
  const Exited saved = vp({"--scenario", "accelerator.toml", "--fidelity", "fast", "--set", "core0.program=finished.c",
                           "--save", "s", "--save-at", "claimed"});
  ASSERT_EQ(saved.code, 0) << saved.err;
  const Exited restored = run("accelerator", {"core0.program=finished.c", "snapshot.file=s"});
  EXPECT_EQ(restored.code, 0) << restored.err;
}

TEST_F(PluginTest, TheRtlGivesTheSameCycles) {
  ASSERT_EQ(run("accelerator").code, 0);
  ASSERT_EQ(vp({"--scenario", "accelerator.toml", "--run", "quick", "--fidelity", "rtl", "--out", "rtl"}).code, 0);
  EXPECT_EQ(results("rtl")["runs"]["quick"]["cycles"], results()["runs"]["quick"]["cycles"]);
  EXPECT_EQ(text_of("rtl/quick/counters.csv"), text_of("out/quick/counters.csv"));
}

TEST_F(PluginTest, ACoreSleepsUntilItsInterruptAndItsMissesAreItsOwn) {
  write("sleeper.c", R"(#include <vp/mmio.h>
int main(void) {
  *vp_reg32(VP_PLIC_BASE + VP_PLIC_PRIORITY + 4 * VP_PLUGIN_ACC_INTERRUPT) = 1;
  *vp_reg32(VP_PLIC_BASE + VP_PLIC_ENABLE) = 1U << VP_PLUGIN_ACC_INTERRUPT;
  __asm__ volatile("csrci mstatus, 8; csrs mie, %0" : : "r"(1 << 11));
  volatile uint32_t* const registers = vp_reg32(VP_PLUGIN_ACC_ADDRESS);
  registers[0] = 0x90000000;
  registers[1] = 32;
  registers[2] = 1;
  while (registers[3] == 0) __asm__ volatile("wfi");
})");
  std::ofstream("accelerator.toml", std::ios::app) << R"([counters.misses]
port = "memory"
source = "acc"
event = "read_request")";
  const Exited exited = run("accelerator", {"core0.program=sleeper.c", "runs.slow.plugins.acc.word_cycles=1000"});
  ASSERT_EQ(exited.code, 0) << exited.err;
  EXPECT_GT(results()["runs"]["slow"]["cycles"], 32 * 1000);
  EXPECT_EQ(totals_of("slow")["misses"], 32 * 4 / 64);
}

TEST_F(PluginTest, FirmwareReachesItsRegisters) {
  write("starter.c", R"(#include <vp/pe.h>
VP_METRIC(read_back);
static void start(struct VpComponent* self) {
  (void)self;
  *vp_reg32(VP_PLUGIN_ACC_ADDRESS) = VP_PLUGIN_ACC_SOURCE;
  vp_metric_read_back = *vp_reg32(VP_PLUGIN_ACC_ADDRESS);
}
VP_COMPONENT(starter, 1) = {.on_start = start};
)");
  const Exited exited = run("accelerator", {"pe.firmware=starter.c", "core0.program=greeting.c"});
  ASSERT_EQ(exited.code, 0) << exited.err;
  EXPECT_EQ(results()["runs"]["quick"]["metrics"]["read_back"], 5);
}

TEST_F(PluginTest, ALibraryAddsAMultiHotPortAnInstrumentAndAWorkload) {
  const Exited exited = run("probe");
  ASSERT_EQ(exited.code, 0) << exited.err;
  auto totals = totals_of("main");
  EXPECT_EQ(totals["even"], 15);
  EXPECT_EQ(totals["third"], 10);
  EXPECT_EQ(totals["odd_cycles"], 15 * 15);
  EXPECT_EQ(text_of("out/main/console.txt"), "hello\n");
  EXPECT_EQ(text_of("out/main/last.txt"), "written");
  EXPECT_EQ(results()["runs"]["main"]["last_cycle"], results()["runs"]["main"]["cycles"]);
}

TEST_F(PluginTest, SweepsItsKeysAndNeverServesARebuiltLibraryFromTheCache) {
  write("sweep.toml", R"(format = 1
fidelity = "fast"
plugins.acc.port = 11
scenario = "accelerator.toml"
[[axis]]
key = "plugins.acc.word_cycles"
values = [1, 5]
)");
  const auto sweep = [] {
    const Exited exited = vp({"sweep", "sweep.toml", "--out", "out", "--cache", "cache"});
    EXPECT_EQ(exited.code, 0) << exited.err;
    return exited.out + exited.err;
  };
  EXPECT_THAT(sweep(), AllOf(HasSubstr("2 to simulate"), HasSubstr("acc: Moved")));
  const std::string page = text_of("out/report.html");
  EXPECT_EQ(vp({"report", "out"}).code, 0);
  EXPECT_TRUE(text_of("out/report.html") == page);
  EXPECT_THAT(text_of("out/sweep.csv"), AllOf(HasSubstr("plugins.acc.bytes_moved"), HasSubstr("2048")));
  EXPECT_THAT(sweep(), HasSubstr("0 to simulate"));
  std::ofstream("build/libaccelerator.so", std::ios::app) << "rebuilt";
  EXPECT_THAT(sweep(), HasSubstr("2 to simulate"));
}

TEST_F(PluginTest, ItsStoredKeysReplayAndItsFiguresAreComparedWithoutIt) {
  ASSERT_EQ(run("accelerator").code, 0);
  json changed = results();
  std::string replay = "format = 1\n";
  for (const auto& [key, value] : changed["runs"]["slow"]["config"].items())
    replay += key + " = " + value.dump() + '\n';
  write("replay.toml", replay);
  const Exited replayed = run("replay", {}, "again");
  ASSERT_EQ(replayed.code, 0) << replayed.err;
  EXPECT_EQ(results("again")["runs"]["main"]["cycles"], changed["runs"]["slow"]["cycles"]);

  fs::remove_all("build");
  changed["runs"]["slow"]["plugins"]["acc"]["bytes_moved"] = 9999;
  write("changed.json", changed.dump());
  const Exited worse = vp({"compare", "out", "changed.json"});
  EXPECT_EQ(worse.code, 1);
  EXPECT_THAT(worse.out, HasSubstr("9,999"));
  EXPECT_EQ(vp({"compare", "changed.json", "out"}).code, 0);
  EXPECT_EQ(vp({"report", "out"}).code, 0);
  EXPECT_THAT(text_of("out/report.html"), HasSubstr("acc: Moved"));
}

TEST_F(PluginTest, SetReplacesALibraryThatIsNotThere) {
  fs::rename("build", "elsewhere");
  EXPECT_THAT(run("accelerator").err, AllOf(HasSubstr("accelerator.toml:7:"), HasSubstr("does not exist")));
  EXPECT_EQ(run("accelerator", {"plugins.acc.library=elsewhere/libaccelerator.so"}).code, 0);
}

TEST_F(PluginTest, RefusesWhatIsWrongBeforeAnyRun) {
  fs::copy("build/libaccelerator.so", "copy.so");
  const std::string other = "plugins.b.library=build/libaccelerator.so";
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"plugins.acc.word_cycle=3"}, "did you mean 'plugins.acc.word_cycles'"},
      {{"plugins.acc.word_cycles=0"}, "an integer from 1 to 1,000"},
      {{"plugins.acd.port=11"}, "plugins.acd.library"},
      {{"plugins.acc.address=0x40000000"}, "which 'uart' uses"},
      {{"plugins.acc.interrupt=2"}, "the interrupt 2, which 'uart' uses"},
      {{"plugins.acc.port=9"}, "the event port 9, which 'memory' uses"},
      {{other}, "plugins.b.address is not set"},
      {{other, "plugins.b.address=0x60000008"}, "which 'acc' uses"},
      {{"plugins.B.library=build/libprobe.so"}, "cannot be the name of a plug-in"},
      {{"plugins.b.library=build/libstale.so"}, "was built for apmu-vp 0.0.1, and this is"},
      {{"plugins.b.library=squares.c"}, "cannot be loaded"},
      {{"plugins.thrower.library=build/libprobe.so"}, "the plug-in 'thrower' failed: asked to in the entry"},
      {{"plugins.namesake.library=build/libprobe.so"}, "there is a workload 'paging' already"},
      {{"plugins.unguarded.library=build/libprobe.so"}, "needs a label"},
      {{"plugins.two_bits.library=build/libprobe.so"}, "'both'"},
      {{"runs.slow.plugins.acc.library=copy.so"}, "has two libraries"},
  };
  for (const auto& [settings, message] : cases) {
    const Exited exited = run("accelerator", settings);
    EXPECT_EQ(exited.code, 2) << message;
    EXPECT_THAT(exited.err, HasSubstr(message));
  }
  EXPECT_FALSE(fs::exists("out/results.json"));
}

TEST_F(PluginTest, AFaultInARunNamesThePlugin) {
  for (const auto& [fault, message] : std::map<std::string, std::string>{{"build", "asked to in build"},
                                                                         {"unwired", "does not wire"},
                                                                         {"tick", "asked to in tick"},
                                                                         {"wide", "more than 4 bits"},
                                                                         {"twice", "two packets for one cycle"}}) {
    const Exited exited = run("probe", {"plugins.p.fault=" + fault});
    EXPECT_EQ(exited.code, 3) << fault;
    EXPECT_THAT(exited.err, AllOf(HasSubstr(message), HasSubstr("plug-in 'p'")));
  }
}

TEST_F(PluginTest, WhatWouldPassInSilenceEndsTheRun) {
  EXPECT_THAT(run("probe", {"plugins.mute.library=build/libprobe.so"}).err, HasSubstr("declared, and not given"));
  EXPECT_THAT(run("probe", {"plugins.late.library=build/libprobe.so"}).err, HasSubstr("a cycle that has passed"));
}

TEST_F(PluginTest, AGuestMayPointACounterAtItsPort) {
  write("selects.c", R"(#include <vp/events.h>
int main(void) { vp_counter_setup(4, vp_sel_port(VP_PLUGIN_P_PORT) | vp_sel_event(2), VP_INFO_COUNT); })");
  EXPECT_EQ(run("probe", {"core0.program=selects.c"}).code, 0);
  EXPECT_EQ(results()["runs"]["main"]["warnings"], json::array());
}

TEST_F(PluginTest, TwoLibrariesKeepTheirOwnSettings) {
  fs::copy("build/libprobe.so", "copy.so");
  const Exited exited = run("probe", {"plugins.part1.library=build/libprobe.so", "plugins.part2.library=copy.so",
                                      "part1.value=3", "part2.value=500"});
  ASSERT_EQ(exited.code, 0) << exited.err;
  EXPECT_EQ(results()["config"]["part1.value"], 3);
  EXPECT_EQ(results()["config"]["part2.value"], 500);
}

TEST_F(PluginTest, ASweepShowsTheWorstOfSeveralFigures) {
  write("sweep.toml", R"(format = 1
fidelity = "fast"
core0.program = "greeting.c"
plugins.lanes.library = "build/libprobe.so"
baseline = false
[[axis]]
key = "dram.read_cycles"
values = [20]
)");
  ASSERT_EQ(vp({"sweep", "sweep.toml", "--out", "out", "--cache", "cache"}).code, 0);
  EXPECT_EQ(results()["sweep"]["rows"][0]["figures"]["plugins.lanes.rates[*]"], 3);
}

TEST_F(PluginTest, ARunWithoutItSamplesNothingElseInItsPlace) {
  std::ofstream("probe.toml", std::ios::app) << "[runs.with]\n[runs.without]\nplugins.p.library = ''\n";
  ASSERT_EQ(run("probe").code, 0);
  EXPECT_FALSE(fs::exists("out/without/counters.csv"));
}

TEST_F(PluginTest, ARunWithoutItHasNoneOfItsCounters) {
  std::ofstream("probe.toml", std::ios::app) << R"([counters.reads]
port = "spu0"
event = "read_request"
[runs.with]
[runs.without]
plugins.p.library = ""
)";
  const Exited exited = run("probe");
  ASSERT_EQ(exited.code, 0) << exited.err;
  EXPECT_EQ(totals_of("with").size(), 4U);
  EXPECT_THAT(totals_of("without"), testing::ElementsAre(testing::Key("reads")));
}

TEST_F(PluginTest, APeripheralIsLoggedUnderThePluginsName) {
  write("count.c", "int main(void) { return ++*(volatile int*)0x60000004 - 42; }\n");
  write("tally.toml", R"(format = 1
core0.program = "count.c"
plugins.tally = { library = "build/libprobe.so", address = 0x60000000 }
)");
  const Exited exited = vp({"--scenario", "tally.toml", "--fidelity", "fast", "--log", "tally=debug"});
  EXPECT_EQ(exited.code, 0);
  EXPECT_THAT(exited.err, AllOf(HasSubstr("[plugins.tally.registers]"), HasSubstr("read COUNT = 0x00000029"),
                                HasSubstr("write COUNT = 0x0000002a")));
  EXPECT_THAT(vp({"--scenario", "tally.toml", "--log", "taly=debug"}).err, HasSubstr("rom, tally, uart"));
}

TEST_F(PluginTest, TheBoardAndTheFirmwareBenchSayThatTheyLackIt) {
  const Exited exported = vp({"export", "--scenario", "accelerator.toml", "--run", "quick"});
  EXPECT_EQ(exported.code, 2);
  EXPECT_THAT(exported.err, HasSubstr("plug-in 'acc'"));
  write("events.csv", "from,port,event\n10,spu0,read_request\n");
  const Exited tested = vp({"pe-test", "token_bucket", "events.csv", "--scenario", "accelerator.toml", "--run", "quick",
                            "--fidelity", "fast"});
  EXPECT_EQ(tested.code, 0) << tested.err;
  EXPECT_THAT(tested.err, HasSubstr("plug-in 'acc'"));
}

}  // namespace
}  // namespace vp
