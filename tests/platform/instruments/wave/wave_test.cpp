// --wave, as a user meets it, read back by GTKWave's converter.

#include <gmock/gmock.h>
#include <malloc.h>

#include <nlohmann/json.hpp>

#include "common/text.h"
#include "tests/common/scratch_folder.h"
#include "tests/platform/instruments/wave/waves.h"
#include "tests/platform/sim/guest_run.h"
#include "tests/support/tool.h"
#include "tests/support/vp_process.h"

namespace vp {
namespace {

using test::Waves;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr const char* kTour = VP_SOURCE_DIR "/tests/platform/instruments/wave/guests/tour.c";
constexpr const char* kSpinningPe = VP_SOURCE_DIR "/tests/platform/instruments/wave/guests/spin_pe.c";
constexpr const char* kWaveFile = "out/main/wave.fst";

class WaveTest : public InScratchFolder {
 protected:
  static Words tour(const std::string& fidelity, Words more) {
    more.insert(more.end(), {"--program", kTour, "--pe", kSpinningPe, "--harts", "4", "--fidelity", fidelity, "--quiet",
                             "--no-cache", "--out", "out"});
    return more;
  }

  /// Returns what results.json says of the run, less the host's time.
  static nlohmann::json run_tour(const std::string& fidelity, Words more = {}) {
    const Exited exited = VpProcess(tour(fidelity, std::move(more))).wait();
    EXPECT_EQ(exited.code, 0) << exited.err;
    nlohmann::json result = nlohmann::json::parse(read("out/results.json"))["runs"]["main"];
    result.erase("host_seconds");
    return result;
  }

  static std::string window(Cycle from, Cycle to) { return fmt::format("--wave={}:{}", from, to); }

  /// Compares two signals in the cycles in which the second has a value. That must be so in some.
  static void expect_alike(const Waves& waves, const std::string& name, const std::string& other) {
    bool seen = false;
    for (Cycle cycle = waves.from(); cycle < waves.to(); ++cycle) {
      const Waves::Value value = waves.at(other, cycle);
      if (value) {
        ASSERT_EQ(waves.at(name, cycle), value) << name << " and " << other << " in cycle " << cycle;
      }
      seen |= value.value_or(0) != 0;
    }
    EXPECT_TRUE(seen) << other << " is never set";
  }

  static void expect_part_of(const Waves& whole, const Waves& part) {
    for (const auto& [name, range] : part.names()) {
      for (Cycle cycle = part.from(); cycle < part.to(); ++cycle) {
        ASSERT_EQ(part.at(name, cycle), whole.at(name, cycle)) << name << " in cycle " << cycle;
      }
    }
  }
};

TEST_F(WaveTest, ShowsWhatTheProgramDid) {
  const nlohmann::json result = run_tour("fast", {"--wave", "0:"});
  const Waves waves(kWaveFile);
  const Cycle cycles = result["cycles"];
  EXPECT_EQ(waves.from(), 0U);
  EXPECT_GE(waves.to(), cycles);
  EXPECT_EQ(waves.at("cycle", 77), 77U);
  EXPECT_THAT(waves.values("uart.bus.w_data", waves.cycles_with({"uart.bus.w_valid"})), ElementsAre('o', 'k'));

  const std::vector<Cycle> writes = waves.cycles_with({"sram.bus.w_valid"});
  EXPECT_THAT(waves.values("sram.bus.w_data", writes), ElementsAre(0xFEED, 0xC0FFEE42'00000000));
  EXPECT_THAT(waves.values("sram.bus.w_strb", writes), ElementsAre(0x0F, 0xF0));
  EXPECT_THAT(waves.values("sram.bus.r_data", waves.cycles_with({"sram.bus.r_valid", "sram.bus.r_ready"})),
              ElementsAre(0xC0FFEE42'00000000));
  EXPECT_THAT(waves.values("crossbar.apmu.aw_addr", waves.cycles_with({"crossbar.apmu.aw_ready"})),
              ElementsAre(VP_SRAM_BASE + 16));
  EXPECT_THAT(waves.values("tile0.core.store_value", waves.cycles_with({"tile0.core.store_valid"})),
              Contains(0xC0FFEE42));
  constexpr unsigned kMachineCall = 11;
  EXPECT_THAT(waves.values("tile0.core.trap_cause", waves.cycles_with({"tile0.core.trap_valid"})),
              ElementsAre(kMachineCall));

  const Cycle last_asleep = waves.cycles_with({"tile0.core.wfi"}).back();
  EXPECT_EQ(waves.at("interrupts.timer", last_asleep - 10).value() & 1, 0U);
  EXPECT_EQ(waves.at("interrupts.timer", last_asleep).value() & 1, 1U);
  EXPECT_EQ(waves.at("apmu.counters.overflow", cycles - 1), 1U << 3);
  EXPECT_EQ(waves.at("interrupts.apmu", cycles - 1), 1U << 3);
  EXPECT_GT(waves.cycles_with({"apmu.pe.commit_valid"}).size(), cycles / 4);
  EXPECT_EQ(waves.at("apmu.pe.instructions", waves.to() - 1), waves.cycles_with({"apmu.pe.commit_valid"}).size());
}

TEST_F(WaveTest, AgreesWithTheTalliesOfResultsJson) {
  const nlohmann::json result = run_tour("fast", {"--wave", "0:"});
  const Waves waves(kWaveFile);
  const auto count = [&](const Words& names) {
    return std::ranges::count_if(waves.cycles_with(names), [&](Cycle cycle) { return cycle < result["cycles"]; });
  };
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    const std::string commit = fmt::format("tile{}.core.commit", core);
    EXPECT_EQ(count({commit + "0_valid"}) + count({commit + "1_valid"}), result["cores"][core]["instructions"]);
    const std::string bus = fmt::format("ccu.core{}.", core);
    const auto addresses = waves.values(bus + "ar_addr", waves.cycles_with({bus + "ar_valid", bus + "ar_ready"}));
    const auto reads = std::ranges::count_if(addresses, [](Waves::Value address) { return address >= VP_DRAM_BASE; });
    const std::string port = fmt::format("events.spu{}_", core);
    const auto events = waves.values(port + "id", waves.cycles_with({port + "valid"}));
    if (core == 0) continue;  // It still fetches as the run ends.
    EXPECT_EQ(reads, result["cores"][core]["llc_reads"]);
    EXPECT_EQ(reads, std::ranges::count(events, Waves::Value(VP_SPU_READ_REQUEST)));
  }
  // A line of the LLC has eight beats.
  EXPECT_EQ(waves.cycles_with({"dram.bus.r_valid", "dram.bus.r_ready"}).size(),
            8 * waves.cycles_with({"dram.bus.ar_valid", "dram.bus.ar_ready"}).size());
}

TEST_F(WaveTest, AnyWindowIsAPartOfTheWholeAndChangesNoResult) {
  for (const char* clock : {"apmu.clock_percent=100", "apmu.clock_percent=30"}) {
    const nlohmann::json plain = run_tour("fast", {"--set", clock});
    EXPECT_EQ(run_tour("fast", {"--set", clock, "--wave", "0:"}), plain);
    const Waves whole(kWaveFile);
    const Cycle cycles = plain["cycles"];
    for (Cycle from = 3; from + 20 < cycles; from += cycles / 4) {
      EXPECT_EQ(run_tour("fast", {"--set", clock, window(from, from + 20)}), plain);
      const Waves part(kWaveFile);
      EXPECT_EQ(part.from(), from);
      EXPECT_EQ(part.to(), from + 20);
      expect_part_of(whole, part);
    }
  }
}

TEST_F(WaveTest, TheLayoutNamesSignalsOfTheFile) {
  run_tour("fast", {window(0, 1)});
  Words names;
  const Waves waves(kWaveFile);
  for (const auto& [name, range] : waves.names()) names.push_back(fmt::format("soc.{}{}", name, range));
  const std::string layout = read("out/main/wave.gtkw");
  EXPECT_THAT(layout, HasSubstr("\nsoc.tile3.core.last_pc[63:0]\n"));
  for (const std::string_view line : split(layout, '\n')) {
    if (!line.starts_with("soc.")) continue;
    EXPECT_THAT(names, Contains(line));
  }
}

TEST_F(WaveTest, SaysSoIfTheRunEndsBeforeTheWindow) {
  const Exited exited = VpProcess(tour("fast", {"--wave", "9000000000000000000:"})).wait();
  EXPECT_EQ(exited.code, 0);
  EXPECT_THAT(exited.err, HasSubstr("there is no wave.fst: the window begins in cycle 9000000000000000000"));
  EXPECT_FALSE(std::filesystem::exists(kWaveFile));
}

TEST_F(WaveTest, SaysWhatToInstallIfTheConverterIsMissing) {
  EXPECT_FALSE(tool_succeeds({"env", "PATH=/nowhere", VP_PROGRAM}, tour("fast", {window(0, 9)}), "log"));
  EXPECT_THAT(read("log"), AllOf(HasSubstr("needs GTKWave's vcd2fst"), HasSubstr("install gtkwave")));
}

// A limit on the size of files stands in for the disk. vcd2fst ignores the writes that fail on either.
TEST_F(WaveTest, AFullDiskIsAnErrorAndLeavesNoBrokenFile) {
  write("busy.c", "int main(void) { for (volatile unsigned long i = 1;; i = i * 77 + 1) {} }");
  const Words run = {"--program", "busy.c",       "--harts", "4",     "--fidelity",
                     "fast",      "--max-cycles", "40000",   "--out", "out"};
  tool_succeeds({"bash", "-c", R"(ulimit -f 500; "$@"; echo "exit $?")", "bash", VP_PROGRAM, "--wave", "0:"}, run,
                "log");
  EXPECT_THAT(read("log"),
              AllOf(HasSubstr("wave.fst: File too large"), HasSubstr("a shorter window"), HasSubstr("exit 3")));
  EXPECT_FALSE(std::filesystem::exists(kWaveFile));
}

TEST_F(WaveTest, MemoryDoesNotGrowWithTheWindow) {
  RunConfig config = test::small_scenario("mm_rw", true);
  config.soc.tiles.fill({.fidelity = Fidelity::kFast});
  config.soc.llc.fidelity = config.soc.apmu.fidelity = config.soc.spu_fidelity = Fidelity::kFast;
  config.max_cycles = 60'000;
  config.debug.wave = CycleWindow{};
  const PreparedRun run = prepare_runs({config}).front();
  const test::FreshKernel kernel;
  std::vector<std::size_t> heap;
  simulate(run, ".", {.console{}, .progress = [&](const auto&...) {
                        heap.push_back(mallinfo2().uordblks + mallinfo2().hblkhd);
                      }});
  ASSERT_GE(heap.size(), 8U);
  EXPECT_GT(std::filesystem::file_size("wave.fst"), 200'000U);
  EXPECT_LT(heap.back(), heap[heap.size() / 4] + 150'000);
}

bool is_compared_in_rtl(const std::string& name) {
  return std::ranges::count(name, '.') <= 2 || name.ends_with("csr_regfile_i.cycle_q") || name.ends_with(".clk_i") ||
         name.starts_with("apmu.rtl.u_counters.");
}

TEST_F(WaveTest, RtlInternalsAndModelledSignalsShareOneTimeAxis) {
  const nlohmann::json plain = run_tour("rtl");
  EXPECT_EQ(run_tour("rtl", {"--wave", "0:"}), plain);
  const Waves waves(kWaveFile, is_compared_in_rtl);
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    const std::string bus = fmt::format("ccu.core{}.", core);
    const std::string tile = fmt::format("tile{}.", core);
    expect_alike(waves, tile + "rtl.commit_pc_o[0]", tile + "core.commit0_pc");
    for (const std::string pin : {"r_valid", "r_data", "r_last"})
      expect_alike(waves, fmt::format("{}rtl.{}_i", tile, pin), bus + pin);
    for (const std::string pin : {"ar_valid", "ar_addr", "ar_len", "ar_size"}) {
      expect_alike(waves, fmt::format("spu{}.rtl.{}_i", core, pin), bus + pin);
    }
  }
  for (const std::string pin : {"ar_valid", "ar_addr", "ar_id"}) {
    expect_alike(waves, fmt::format("llc.rtl.{}_i", pin), "llc.bus." + pin);
    expect_alike(waves, fmt::format("memory_spu.rtl.{}_i", pin), "dram.bus." + pin);
  }
  expect_alike(waves, "apmu.rtl.u_counters.value_o[3]", "apmu.counters.counter3");
  expect_alike(waves, "apmu.rtl.u_counters.pending_o", "apmu.counters.pending");
  expect_alike(waves, "apmu.rtl.irq_o", "interrupts.apmu");
  for (const char* clock : {"clk", "tile2.rtl.i_cva6.clk_i", "apmu.rtl.u_pe.u_ibex.clk_i", "llc.rtl.clk_i"}) {
    EXPECT_EQ(waves.at(clock, 9), 1U) << clock;
    EXPECT_EQ(waves.at(clock, 9, 500), 0U) << clock;
  }

  // All tiles have been asleep for long when this window begins.
  const Cycle from = waves.cycles_with({"tile0.core.wfi"}).back() - 20;
  EXPECT_EQ(run_tour("rtl", {window(from, from + 40)}), plain);
  const Waves nap(kWaveFile, is_compared_in_rtl);
  for (const char* name : {"tile0.rtl.i_cva6.csr_regfile_i.cycle_q", "tile3.rtl.i_cva6.csr_regfile_i.cycle_q"}) {
    EXPECT_GT(nap.at(name, from), from - 5);
    for (Cycle cycle = from; cycle < from + 40; ++cycle) EXPECT_EQ(nap.at(name, cycle), waves.at(name, cycle)) << cycle;
  }
}

TEST_F(WaveTest, AnRtlApmuKeepsItsOwnClock) {
  for (const unsigned percent : {25U, 400U}) {
    const Words settings = {"--set", fmt::format("apmu.clock_percent={}", percent), "--set", "apmu.fidelity=rtl"};
    const nlohmann::json plain = run_tour("fast", settings);
    Words watched = settings;
    watched.push_back(window(402, 442));
    EXPECT_EQ(run_tour("fast", watched), plain);
    const Waves waves(kWaveFile, is_compared_in_rtl);
    EXPECT_EQ(waves.from(), 402U);
    EXPECT_EQ(waves.to(), 442U);
    unsigned edges = 0;
    for (unsigned time = 125; time < 40'000; time += 125) {
      edges +=
          static_cast<unsigned>(waves.at("apmu.rtl.clk_i", 402, time) > waves.at("apmu.rtl.clk_i", 402, time - 125));
    }
    EXPECT_EQ(edges, percent == 25 ? 10U : 159U);
    EXPECT_FALSE(waves.names().contains("tile0.rtl.clk_i"));
  }
}

TEST_F(WaveTest, OnlyRtlNeedsTheTracingProgram) {
  std::filesystem::copy_file(VP_PROGRAM, "vp");
  EXPECT_TRUE(tool_succeeds({"./vp"}, tour("fast", {window(0, 9)}), "log")) << read("log");
  EXPECT_FALSE(tool_succeeds({"./vp"}, tour("rtl", {window(0, 9)}), "log"));
  EXPECT_THAT(read("log"), AllOf(HasSubstr(std::filesystem::current_path() / "vp-wave"), HasSubstr("use ./vp")));
}

}  // namespace
}  // namespace vp
