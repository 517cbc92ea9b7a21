// --save and --restore through the real program, against runs that were never interrupted.

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <regex>
#include <string>
#include <vector>

#include "common/digest.h"
#include "tests/common/scratch_folder.h"
#include "tests/support/rng.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::string guest(const std::string& file) {
  return VP_SOURCE_DIR "/tests/platform/instruments/snapshot/guests/" + file;
}

const Words kBusy = {"--program", guest("busy.c"), "--harts", "4", "--set", "soc.dma=true"};
const Words kBusyPe = {"--program", guest("await_pe.c"), "--pe", guest("busy_pe.c")};
const Words kRegulated = {"--scenario", "regulated.toml"};
const Words kSleeper = {"--program", guest("sleeper.c"), "--set", "console.input=['0:abcdefghijk.']"};
const Words kSmall = {"--program", "small.c"};

constexpr const char* kEcho =
    "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != '.';) putchar(c); }\n";

// The host checks the victim's result.
constexpr const char* kRegulatedScenario = R"(format = 1
disparity = { width = 24, height = 16, levels = 2 }
stressor.mm_bytes = 8192
llc.sets = 16
core0 = { program = "disparity", ways = "0-7" }
core1 = { program = "mm_rw", ways = "8-11", share = 10 }
dma = { traffic = "copy", bytes = 65536, ways = "12-15", share = 10 }
pe.firmware = "token_bucket"
)";

constexpr const char* kSmallProgram = R"(#include <vp/host.h>
volatile int data[512];
__attribute__((noipa)) void fill(void) { for (int i = 0; i < 512; ++i) data[i] = i; }
__attribute__((noipa)) void filled(void) { for (int i = 0; i < 2048; ++i) (void)data[i % 512]; }
int main(void) {
  fill();
  vp_measure_begin();
  filled();
  vp_measure_end();
  fill();
  return 0;
}
)";

class Snapshot : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    write("regulated.toml", kRegulatedScenario);
    write("small.c", kSmallProgram);
  }

  static Exited vp(Words arguments, int code = 0) {
    if (std::ranges::count(arguments, "--fidelity") == 0) arguments = arguments + Words{"--fidelity", "fast"};
    Exited exited = VpProcess(arguments + Words{"--quiet"}).wait();
    EXPECT_EQ(exited.code, code) << testing::PrintToString(arguments) << exited.out << exited.err;
    return exited;
  }
  /// Returns the guest's output.
  static std::string save(const Words& what, const std::string& at, const std::string& file = "s.snap") {
    return vp(what + Words{"--save", file, "--save-at", at}).out;
  }
  static json run(const Words& what, const std::string& name = "main") {
    vp(what + Words{"--out", "o", "--max-cycles", "3000000"});
    return json::parse(read("o/results.json")).at("runs").at(name);
  }
  static json restore(const Words& what) { return run(what + Words{"--restore", "s.snap"}); }
  static std::string refusal(const Words& arguments) { return vp(arguments, 2).err; }

  /// The instruction that commits beside a mark of the region may fall on either side of it.
  static double measured_instructions(const json& run) { return run.at("cores")[0].at("measured").at("instructions"); }

  /// Without the cycles of the PE's lines.
  static std::string untimed(const std::string& console) {
    return std::regex_replace(console, std::regex(R"(\[pe \d+\])"), "[pe]");
  }

  /// `check` gets each restored run's result.
  static void expect_same_output(const Words& what, unsigned saves, const auto& check) {
    const unsigned cycles = run(what).at("cycles");
    const std::string whole = untimed(read("o/main/console.txt"));
    test::Rng rng(saves);
    for (unsigned turn = 0; turn < saves; ++turn) {
      const unsigned at = turn == 0 ? 0 : rng.below(cycles * 9 / 10);
      SCOPED_TRACE(at);
      const std::string before = save(what, std::to_string(at));
      const json result = restore(what);
      EXPECT_NEAR(result.at("cycles"), cycles - at, cycles / 5.0);
      // The saving run ends a line that the guest has left open.
      const std::string after = untimed(read("o/main/console.txt"));
      const std::string joined = untimed(before) + after;
      EXPECT_TRUE(joined == whole || (!before.empty() && untimed(before.substr(0, before.size() - 1)) + after == whole))
          << joined << "\ninstead of\n"
          << whole;
      check(result);
    }
  }
  static void expect_same_output(const Words& what, unsigned saves) {
    expect_same_output(what, saves, [](const json&) {});
  }

  /// The states are equal to the byte, and so are the runs that start from them, for `cycles`.
  static void expect_fidelities_agree(const Words& what, unsigned at, unsigned cycles) {
    SCOPED_TRACE(at);
    save(what, "0", "early.snap");
    save(what + Words{"--restore", "early.snap"}, std::to_string(at));
    for (const std::string fidelity : {"rtl", "fast"})
      save(what + Words{"--restore", "s.snap", "--fidelity", fidelity}, std::to_string(cycles), fidelity + ".snap");
    EXPECT_TRUE(read("rtl.snap") == read("fast.snap"));
    EXPECT_TRUE(read("rtl.snap") != read("s.snap"));
  }
};

TEST_F(Snapshot, KeepsHartsThatShareMemoryAndDevices) { expect_same_output(kBusy, 14); }

TEST_F(Snapshot, KeepsThePeAndItsLog) {
  expect_same_output(kBusyPe, 6);
  expect_same_output(kBusyPe + Words{"--set", "apmu.clock_percent=170"}, 2);
}

TEST_F(Snapshot, KeepsOpenFiles) {
  constexpr const char* kText = "the quick brown fox\n";
  write("in.txt", kText);
  expect_same_output({"--program", guest("files.c"), "--set", "core0.files=in.txt"}, 5,
                     [&](const json&) { EXPECT_EQ(read("o/main/out.txt"), kText); });
}

TEST_F(Snapshot, KeepsTheConsolesScript) {
  write("echo.c", kEcho);
  expect_same_output({"--program", "echo.c", "--set", "console.input=['0:one', '6000:two', '12000:three', '18000:.']"},
                     4);
}

TEST_F(Snapshot, TakesAnotherScriptOnlyBehindTheLinesThatWereSent) {
  write("echo.c", kEcho);
  const auto with = [](const std::string& lines) {
    return Words{"--program", "echo.c", "--set", "console.input=[" + lines + "]"};
  };
  EXPECT_EQ(save(with("'0:one', '60000:two.'"), "30000"), "one\n");
  const json result = restore(with("'0:one', '50000:other.'"));
  EXPECT_EQ(read("o/main/console.txt"), "other");
  EXPECT_NEAR(result.at("cycles"), run(with("'0:one', '50000:other.'")).at("cycles").get<double>() - 30000, 3000);
  EXPECT_THAT(refusal(with("'0:once', '60000:two.'") + Words{"--restore", "s.snap"}),
              HasSubstr("line 1 of console.input, which has been sent, is not the same"));
}

TEST_F(Snapshot, HasAStateForEachScript) {
  write("echo.c", kEcho);
  write("scripts.toml", R"(format = 1
core0.program = "echo.c"
[runs.late]
console.input = ["60000:late."]
[runs.early]
console.input = ["0:early", "60000:rest."]
)");
  const Words scenario = {"--scenario", "scripts.toml"};
  save(scenario, "30000");
  run(scenario + Words{"--restore", "s.snap"}, "late");
  EXPECT_EQ(read("o/late/console.txt"), "late");
  EXPECT_EQ(read("o/early/console.txt"), "rest");
}

TEST_F(Snapshot, DoesNotRepeatALoadBehindAWfi) {
  expect_same_output(kSleeper, 6);
  EXPECT_THAT(
      refusal(kSleeper + Words{"--set", "core0.flags=-DTICKS=9000000", "--save", "t.snap", "--save-at", "9000"}),
      AllOf(HasSubstr("hart 0 did not wake"), HasSubstr("the device at 0x40000000")));
}

TEST_F(Snapshot, WaitsForNoClaimThatFoundNothing) {
  write("claim.c", R"c(#include <vp/mmio.h>
int main(void) {
  for (;;) __asm__ volatile("wfi; lw t0, 0(%0)" : : "r"(vp_reg32(VP_PLIC_BASE + VP_PLIC_CLAIM)) : "t0");
})c");
  write("claim.toml", "format = 1\ncore0.program = 'small.c'\ncore1.program = 'claim.c'\n");
  save({"--scenario", "claim.toml"}, "filled");
  EXPECT_EQ(restore({"--scenario", "claim.toml"}).at("cores")[1].at("instructions"), 0);
}

TEST_F(Snapshot, KeepsARegulatorAndItsLog) {
  const json whole = run(kRegulated);
  const unsigned unmeasured = whole.at("cycles").get<unsigned>() - whole.at("measured_cycles").get<unsigned>();
  for (const unsigned at : {unmeasured / 3, unmeasured / 2, unmeasured * 3 / 4}) {
    save(kRegulated, std::to_string(at));
    const json result = restore(kRegulated);
    EXPECT_NEAR(result.at("measured_cycles"), whole.at("measured_cycles"),
                0.05 * whole.at("measured_cycles").get<double>());
    EXPECT_NEAR(measured_instructions(result), measured_instructions(whole), 2);
    EXPECT_EQ(result.at("warnings"), json::array());
    EXPECT_EQ(result.at("cores")[1].at("regulation").at("missed_periods"), 0);
    // The first poll after the restore has its old number, and a cycle of the new run.
    std::smatch first;
    const std::string log = read("o/main/regulator.csv");
    ASSERT_TRUE(std::regex_search(log, first, std::regex(R"(\n(\d+),(\d+),)")));
    EXPECT_NEAR(std::stoi(first[1]), at / 2000.0, 2);
    EXPECT_LE(std::stoi(first[2]), 2000);
  }
}

TEST_F(Snapshot, OtherFirmwareFindsNoCoreHalted) {
  const Words starved = kRegulated + Words{"--set", "core1.share=0.01", "--set", "dma.share=0.01"};
  save(starved, "20000");
  EXPECT_THAT(vp(starved + Words{"--restore", "s.snap", "--out", "o", "--max-cycles", "10000"}, 3).err,
              HasSubstr("hart 1: halted since cycle 0"));
  ASSERT_EQ(json::parse(read("o/results.json"))["runs"]["main"]["cores"][1]["instructions"], 0);

  for (const char* firmware : {"token_bucket", "memguard"}) {
    const json result = restore(kRegulated + Words{"--pe", firmware, "--set", "dma.share=100"});
    EXPECT_GT(result.at("cores")[1].at("regulation").at("halts"), 3) << firmware;
    EXPECT_GT(result.at("dma").at("llc_reads"), 100) << firmware;
  }
  const json unregulated = restore(kRegulated + Words{"--set", "pe.firmware=none"});
  EXPECT_LT(unregulated.at("cores")[1].at("halted_cycles"), 1000);
}

TEST_F(Snapshot, TakesOtherTimingAndWays) {
  save(kRegulated, "20000");
  const json same = restore(kRegulated);
  EXPECT_EQ(restore(kRegulated + Words{"--no-cache", "--set", "sim.shuffle_seed=5"}).at("cycles"), same.at("cycles"));
  EXPECT_GT(restore(kRegulated + Words{"--set", "dram.read_cycles=200"}).at("cycles"), same.at("cycles"));
  const auto refills = [](const json& result) { return result.at("cores")[0].at("mem_reads").get<unsigned>(); };
  EXPECT_GT(refills(restore(kRegulated + Words{"--set", "core0.ways=[0]"})), refills(same) * 3 / 2);
  EXPECT_LT(refills(restore(kRegulated + Words{"--set", "llc.sets=256", "--set", "core1.ways=[8]"})), refills(same));
}

TEST_F(Snapshot, KeepsTheDmaEngineOutOfWaysThatAreNew) {
  write("dma.toml", R"(format = 1
core0.program = "small.c"
llc.sets = 16
dma = { traffic = "read", bytes = 4096, ways = "0-1" }
)");
  save({"--scenario", "dma.toml", "--set", "llc.ways=4"}, "main");
  // Its buffer is twice its two ways, and would fit into the twelve new ones.
  const double refills = run({"--scenario", "dma.toml"}).at("dma").at("mem_reads");
  ASSERT_GT(refills, 2 * 4096 / 64);
  EXPECT_NEAR(restore({"--scenario", "dma.toml"}).at("dma").at("mem_reads"), refills, refills / 10);
}

TEST_F(Snapshot, WarnsIfAProgramWithoutMarksHadBegun) {
  write("plain.c", "int main(void) { for (volatile int turn = 0; turn < 2000; ++turn) {} }");
  save({"--program", "plain.c"}, "5000");
  EXPECT_THAT(restore({"--program", "plain.c"}).at("warnings").dump(), HasSubstr("only the rest is measured"));
}

TEST_F(Snapshot, RtlAndFastSaveAndRestoreAlike) {
  expect_fidelities_agree(kBusy, 21'000, 9000);
  expect_fidelities_agree(kBusy, 47'111, 6000);
  expect_fidelities_agree(kBusyPe, 9300, 4100);
  expect_fidelities_agree(kSleeper, 5000, 4000);
  expect_fidelities_agree(kRegulated, 30'000, 6000);
}

TEST_F(Snapshot, SavesAtASymbolAndWarmsUp) {
  const json whole = run(kSmall);
  save(kSmall, "filled");
  const json cold = restore(kSmall);
  EXPECT_NEAR(measured_instructions(cold), measured_instructions(whole), 4);
  EXPECT_GE(cold.at("cores")[0].at("measured").at("llc_reads"), 2048 / 16);
  EXPECT_THAT(cold.at("warnings").dump(), HasSubstr("only the rest is measured"));

  const json warm = restore(kSmall + Words{"--set", "snapshot.warm_up_cycles=12000"});
  EXPECT_EQ(warm.at("measured_cycles"), cold.at("measured_cycles").get<unsigned>() - 12000);
  EXPECT_LT(warm.at("cores")[0].at("measured").at("llc_reads"), 4);
  EXPECT_THAT(restore(kSmall + Words{"--set", "snapshot.warm_up_cycles=1000000"}).at("warnings").dump(),
              HasSubstr("ended within the warm-up"));
}

TEST_F(Snapshot, HasAStateForEachRunOfAScenario) {
  write("runs.toml", R"(format = 1
baseline = "alone"
core0.program = "small.c"
stressor.llc_bytes = 32768
[runs.alone]
[runs.slow]
dram.read_cycles = 100
[runs.beside]
core1.program = "llc_r"
)");
  const Words scenario = {"--scenario", "runs.toml"};
  const json whole = run(scenario, "beside");
  EXPECT_THAT(vp(scenario + Words{"--save", "s.snap", "--save-at", "fill"}).err,
              AllOf(HasSubstr("Saved 'alone'"), HasSubstr("Saved 'beside'"), Not(HasSubstr("'slow'"))));
  const json restored = run(scenario + Words{"--restore", "s.snap"}, "beside");
  EXPECT_NEAR(measured_instructions(restored), measured_instructions(whole), 2);
  EXPECT_LT(restored.at("cycles"), whole.at("cycles"));
  EXPECT_EQ(restored.at("warnings"), json::array());
}

TEST_F(Snapshot, ServesASweep) {
  write("in/one.toml", "format = 1\ncore0.program = '../small.c'\n");
  write("in/sweep.toml", R"(format = 1
scenario = "one.toml"
snapshot.file = "s.snap"
[[axis]]
key = "dram.read_cycles"
values = [20, 90]
)");
  save({"--scenario", "in/one.toml"}, "filled", "in/s.snap");
  vp({"sweep", "in/sweep.toml", "--out", "swept"});
  const json alone = run({"--scenario", "in/one.toml", "--restore", "in/s.snap", "--set", "dram.read_cycles=90"});
  EXPECT_THAT(read("swept/sweep.csv"), HasSubstr(',' + alone.at("measured_cycles").dump() + ','));
}

TEST_F(Snapshot, ItsContentIsInTheDigest) {
  save(kSmall, "1000");
  const json first = restore(kSmall);
  EXPECT_EQ(restore(kSmall).at("reused"), true);
  save(kSmall, "3000");
  EXPECT_LT(restore(kSmall).at("cycles"), first.at("cycles"));
}

TEST_F(Snapshot, RefusesAFileThatIsNotWhole) {
  save(kSmall, "fill");
  const std::string good = read("s.snap");
  const auto refusal_of = [](const std::string& bytes) {
    write("bad.snap", bytes);
    return refusal(kSmall + Words{"--restore", "bad.snap"});
  };
  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  for (const std::string& damaged : {flipped, good.substr(0, good.size() - 1), good.substr(0, 10), good + '\n'})
    EXPECT_THAT(refusal_of(damaged), HasSubstr("bad.snap: error: the snapshot is damaged"));
  const auto sealed = [](const std::string& content) { return content + Digest().add(content).hex(); };
  const std::string heading = good.substr(0, good.find('\n') + 1);
  for (const std::string& states : {std::string(2, '\0'), std::string("nonsense")})
    EXPECT_THAT(refusal_of(sealed(heading + states)), HasSubstr("bad.snap: error: the snapshot is damaged: it has no"));
  // The first frame's header says that it has 2^63 bytes.
  std::string boastful = good.substr(0, good.size() - sealed("").size());
  boastful.replace(boastful.find("\x28\xB5\x2F\xFD") + 4, 10, "\xC0\x01\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F");
  EXPECT_THAT(refusal_of(sealed(boastful)), HasSubstr("the snapshot 'bad.snap' does not fit"));
  EXPECT_THAT(refusal_of(""), HasSubstr("bad.snap: error: the snapshot is empty"));
  EXPECT_THAT(refusal_of(kSmallProgram), HasSubstr("this is no snapshot"));
  EXPECT_THAT(refusal_of("apmu-vp snapshot, format 99" + good.substr(good.find('\n'))), HasSubstr("has format 99"));
  EXPECT_THAT(refusal(kSmall + Words{"--restore", "."}), HasSubstr("this is a folder"));
  EXPECT_THAT(refusal(kSmall + Words{"--restore", "absent"}), HasSubstr("absent: error: cannot read the snapshot"));
}

TEST_F(Snapshot, RefusesAnotherSocOrOtherPrograms) {
  save(kSmall, "fill");
  const Words restored = kSmall + Words{"--restore", "s.snap"};
  EXPECT_THAT(refusal(restored + Words{"--set", "soc.cores=2"}),
              HasSubstr("s.snap: error: the snapshot is from another SoC: soc.cores is 4 there, and 2 here"));
  EXPECT_THAT(refusal(restored + Words{"--harts", "2"}), HasSubstr("is from other programs"));
  write("small.c", std::string(kSmallProgram) + "int more(void) { return 1; }\nint (*volatile used)(void) = more;\n" +
                       "__attribute__((constructor)) static void first(void) { used(); }\n");
  EXPECT_THAT(refusal(restored), HasSubstr("the program of core 0"));

  save(kRegulated + Words{"--set", "pe.firmware=none"}, "2000");
  EXPECT_THAT(refusal(kRegulated + Words{"--restore", "s.snap"}), HasSubstr("the halt handler"));
}

TEST_F(Snapshot, WritesNothingUnlessItGetsThere) {
  save(kSmall, "fill");
  const std::string earlier = read("s.snap");
  const auto save_at = [](const char* at) { return kSmall + Words{"--save", "s.snap", "--save-at", at}; };
  EXPECT_THAT(vp(save_at("1e9"), 1).err, HasSubstr("before it could be saved"));
  EXPECT_THAT(vp(save_at("5000") + Words{"--max-cycles", "1000"}, 3).err, HasSubstr("the cycle limit"));
  EXPECT_THAT(refusal(save_at("exit")), HasSubstr("the measured region ended"));
  EXPECT_THAT(refusal(save_at("filed")), HasSubstr("'filled'"));
  EXPECT_THAT(refusal(save_at("fill") + Words{"--profile", "filled"}), HasSubstr("profiled"));
  EXPECT_THAT(refusal(save_at("fill") + Words{"--set", "apmu.errata=true"}), HasSubstr("errata cannot be saved"));
  EXPECT_THAT(refusal(kSmall + Words{"--save", "s.snap"}), HasSubstr("go together"));
  EXPECT_TRUE(read("s.snap") == earlier);
  EXPECT_THAT(refusal(kSmall + Words{"--save", "small.c", "--save-at", "fill"}), HasSubstr("is no snapshot"));
  EXPECT_EQ(read("small.c"), kSmallProgram);
  write("note", "apmu");
  EXPECT_THAT(refusal(kSmall + Words{"--save", "note", "--save-at", "fill"}), HasSubstr("is no snapshot"));
  write("empty", "");
  save(kSmall, "fill", "empty");
  EXPECT_TRUE(read("empty") == earlier);
  EXPECT_FALSE(fs::exists("out"));
}

TEST_F(Snapshot, RefusesToSaveAReleasedJobOrARemovedFile) {
  write("stages.c", R"(#include <fcntl.h>
#include <unistd.h>
#include <vp/task.h>
VP_TASK(control, 7500);
__attribute__((noipa)) void opened(void) {}
__attribute__((noipa)) void removed(void) {}
__attribute__((noipa)) void closed(void) {}
__attribute__((noipa)) void released(void) {}
int main(void) {
  const int file = open("gone.txt", O_WRONLY | O_CREAT, 0644);
  opened();
  unlink("gone.txt");
  removed();
  close(file);
  closed();
  vp_job_release(&vp_task_control);
  released();
  vp_job_complete(&vp_task_control);
})");
  const Words what = {"--program", "stages.c"};
  save(what, "opened");
  EXPECT_THAT(refusal(what + Words{"--save", "s.snap", "--save-at", "removed"}), HasSubstr("that it has removed"));
  save(what, "closed");
  EXPECT_THAT(refusal(what + Words{"--save", "s.snap", "--save-at", "released"}), HasSubstr("'control' have begun"));
}

TEST_F(Snapshot, ProfilesARestoredRun) {
  const Words profiled = kSmall + Words{"--profile", "filled"};
  const json whole = run(profiled).at("functions").at("filled");
  save(kSmall, "fill");
  const json restored = restore(profiled).at("functions").at("filled");
  EXPECT_EQ(restored.at("calls"), 1);
  EXPECT_EQ(restored.at("truth").at("loads"), whole.at("truth").at("loads"));
}

TEST_F(Snapshot, TracesAndProfilesKnowTheRestoredRegisters) {
  write("leaf.c", R"c(__attribute__((noipa)) void leaf(volatile int* word) { for (int i = 0; i < 200; ++i) *word = i; }
int main(void) {
  volatile int word = 0;
  __asm__ volatile("pause_here: .rept 40; nop; .endr");
  leaf(&word);
  return word != 199;
})c");
  const Words what = {"--program", "leaf.c"};
  save(what, "pause_here");
  const json leaf = restore(what + Words{"--profile", "leaf", "--trace", "0:"}).at("functions").at("leaf");
  EXPECT_EQ(leaf.at("partial"), json::array());
  EXPECT_NEAR(leaf.at("truth").at("cycles"), leaf.at("cycles"), 100);
  // It follows an address that differs from the true one.
  EXPECT_THAT(read("o/main/hart0.trace"), AllOf(HasSubstr("store ["), Not(HasSubstr("physical"))));
}

TEST_F(Snapshot, KeepsAPlugInThatSaysHow) {
  write("sum.c", R"(int main(void) {
  volatile unsigned* const tally = (volatile unsigned*)0x50000000;
  for (unsigned term = 1; term <= 100; ++term) tally[0] = term;
  return tally[1] != 5050;
})");
  const Words what = {"--program", "sum.c",
                      "--set",     std::string("plugins.tally.library=") + VP_TALLY_LIBRARY,
                      "--set",     "plugins.tally.address=0x50000000"};
  expect_same_output(what, 3);
  EXPECT_THAT(refusal(what + Words{"--set", "plugins.tally.keeps=0", "--save", "t.snap", "--save-at", "1e9"}),
              HasSubstr("the plug-in 'tally' cannot be saved"));
  EXPECT_THAT(refusal({"--program", "sum.c", "--restore", "s.snap"}), HasSubstr("plug-ins is [tally] there"));
  EXPECT_THAT(refusal(what + Words{"--set", "plugins.tally.keeps=0", "--restore", "s.snap"}),
              HasSubstr("plugins.tally.keeps is 1 there, and 0 here"));
  // This key is declared as one of timing, and is none.
  EXPECT_THAT(refusal(what + Words{"--set", "plugins.tally.padding=1", "--restore", "s.snap"}),
              HasSubstr("the snapshot 's.snap' does not fit: the saved state of 'plug-in tally' has another layout"));
}

}  // namespace
}  // namespace vp
