// SoCs other than the board's, through the real program.

#include <fmt/core.h>

#include "tests/platform/cli/project/project.h"

namespace vp {
namespace {

struct OtherSoc : Project {
  /// A small victim on core 0, beside a stressor with a share of 5 on each of the other cores.
  static Words stressed(unsigned cores, const std::string& firmware) {
    Words settings = {fmt::format("soc.cores={}", cores), "pe.firmware=" + firmware, "llc.sets=64",
                      "stressor.mm_bytes=65536",          "core0.program=mm_r",      "core0.accesses=2500"};
    for (unsigned core = 1; core < cores; ++core) {
      for (const char* key : {"core{}.program=mm_rw", "core{}.share=5", "core{0}.ways=[{0}]"})
        settings.push_back(fmt::format(fmt::runtime(key), core));
    }
    return settings;
  }
  static Words plus(Words settings, const Words& more) {
    settings.insert(settings.end(), more.begin(), more.end());
    return settings;
  }
};

TEST_F(OtherSoc, EachHartHasItsOwnStackTimerAndLibraryState) {
  write("p.c", R"(#include <stdatomic.h>
      #include <stdio.h>
      #include <vp/host.h>
      #include <vp/mmio.h>
      static atomic_uint done;
      static _Thread_local unsigned own;
      int main(void) {
        own = vp_hart_id();
        ((volatile uint64_t*)(VP_CLINT_BASE + VP_CLINT_MTIMECMP))[own] = 5000;
        __asm__ volatile("fence; csrs mie, %0; wfi" : : "r"(0x80));
        while (done != VP_NUM_CORES - 1 - own) {}
        printf("%u", own);
        __asm__ volatile("fence");
        ++done;
      })");
  for (const auto& [cores, printed] : {std::pair(1U, "0"), {3U, "210"}, {8U, "76543210"}}) {
    expect_success(run({"--program", "p.c", "--harts", std::to_string(cores)}, {fmt::format("soc.cores={}", cores)}));
    EXPECT_EQ(console(), printed);
    EXPECT_EQ(result()["cores"].size(), cores);
    EXPECT_EQ(result()["config"].contains("core3.program"), cores > 3);
  }
  expect_refusal(run({"--program", "p.c", "--harts", "5"}), "add --set soc.cores=5");
}

TEST_F(OtherSoc, AReadTakesAsLongWithNoOtherCacheToSnoop) {
  const auto latency = [](const char* cores) {
    expect_success(scenario({"core0.program=mm_r", "core0.accesses=100", "core0.ways=[0]", "llc.sets=64", cores}));
    return result()["cores"][0]["measured"]["read_latency_parts"]["path"].get<double>();
  };
  EXPECT_NEAR(latency("soc.cores=1"), latency("soc.cores=4"), 0.1);
}

TEST_F(OtherSoc, AProgramOnAMissingCoreIsRefusedUnlessTheCommandLineRemovedThatCore) {
  expect_refusal(scenario({"core0.program=copy", "core5.program=mm_r"}), "set soc.cores to 6 or more");
  expect_refusal(scenario({"core0.program=copy", "soc.cores=2", "core2.program=mm_r"}), "the SoC has 2 cores");
  write("t.toml", "format = 1\ncore0 = { program = 'mm_r', accesses = 9, ways = [0] }\ncore3.program = 'mm_r'");
  const Exited exited = run({"--scenario", "t.toml"}, {"soc.cores=2"});
  expect_success(exited);
  EXPECT_THAT(exited.err, HasSubstr("core3.program is left out"));
}

TEST_F(OtherSoc, EachRegulatorHoldsEveryStressorToItsShare) {
  for (const auto& [cores, firmware] :
       {std::pair(2U, "token_bucket"), {8U, "token_bucket"}, {8U, "mempol"}, {5U, "memguard"}}) {
    SCOPED_TRACE(firmware);
    expect_success(scenario(stressed(cores, firmware)));
    const json run = result();
    for (unsigned core = 1; core < cores; ++core)
      EXPECT_NEAR(run["cores"][core]["bandwidth_percent"].get<double>(), 5, 1) << core << " of " << cores;
    EXPECT_EQ(run["lost_events"], 0);
  }
}

TEST_F(OtherSoc, CountersAndPortsThatDoNotFitAreRefusedWithTheirCount) {
  const Words eight = stressed(8, "token_bucket");
  expect_refusal(scenario(plus(eight, {"core0.share=50"})), "regulating 8 cores needs 33 counters");
  expect_refusal(scenario(plus(eight, {"regulator.weight_llc_write=1"})), "needs 36 counters");
  expect_refusal(scenario(plus(eight, {"soc.dma=true", "core1.evu=true", "core2.evu=true", "core5.evu=true",
                                       "core6.evu=true", "core7.evu=true"})),
                 "needs 16 event ports");
}

TEST_F(OtherSoc, AHighCoresEvuAndSpuAreSampledAndProfiled) {
  write("p.c", R"(volatile long cells[4096];
      __attribute__((noipa)) void work(void) { for (int i = 0; i < 4096; i += 8) (void)cells[i]; }
      int main(void) { work(); })");
  expect_success(scenario({"soc.cores=8", "core7.program=p.c", "profile.functions=work"}));
  const json work = result()["functions"]["work"];
  EXPECT_EQ(work["truth"]["loads"], 512);
  EXPECT_NEAR(work["loads"].get<double>(), 512, 2);
  EXPECT_NEAR(work["llc_reads"].get<double>(), work["truth"]["llc_reads"].get<double>(), 2);
  EXPECT_NEAR(work["dram_reads"].get<double>(), 512, 2);

  write("t.toml",
        "format = 1\nsoc.cores = 8\ncore0 = { program = 'llc_r', accesses = 99, ways = [0] }\n"
        "core6.program = 'llc_r'\nllc.sets = 64\nsample.cycles = 1000000\n"
        "counters.misses = { port = 'evu6', event = 'dcache_miss' }");
  expect_success(run({"--scenario", "t.toml"}));
  const std::string rows = read("o/main/counters.csv");
  EXPECT_NEAR(std::stod(rows.substr(rows.find('\n'))), result()["cores"][6]["llc_reads"].get<double>(), 60);
}

TEST_F(OtherSoc, TheClockSetsTheGuestsTimeAndWhatDdr4Costs) {
  write("p.c", R"(#include <time.h>
      #include <vp/host.h>
      int main(void) {
        const uint64_t start = vp_cycle();
        nanosleep(&(struct timespec){.tv_nsec = 300000}, 0);
        return (vp_cycle() - start) / 10000;
      })");
  program("p.c", {"soc.clock_mhz=300"});
  EXPECT_EQ(result()["exit_code"], 9);

  const auto dram_cycles = [](const Words& more) {
    expect_success(
        scenario(plus({"core0.program=mm_r", "core0.accesses=1000", "core0.ways=[0]", "llc.sets=64"}, more)));
    return result()["cores"][0]["measured"]["read_latency_parts"]["dram"].get<double>();
  };
  // A row hit takes CL and a burst, 17.5 ns. Refreshes and new rows add a little.
  const double fixed = dram_cycles({});
  EXPECT_NEAR(dram_cycles({"dram.model=ddr4", "dram.tREFI=1000000"}) - fixed, 1, 0.5);
  const double banked = dram_cycles({"dram.model=ddr4", "soc.clock_mhz=1000"});
  EXPECT_NEAR(banked - fixed, 21, 3.5);
  EXPECT_EQ(dram_cycles({"dram.model=ddr4", "soc.clock_mhz=1000", "sim.sleep=false", "sim.shuffle_seed=1"}), banked);
  expect_refusal(scenario({"core0.program=copy", "dram.model=ddr4", "dram.tREFI=400"}), "raise it to");
}

TEST_F(OtherSoc, TheDmaCopiesDirtyLinesAndInterrupts) {
  write("p.c", R"(#include <vp/dma.h>
      static uint64_t from[300], to[302];
      int main(void) {
        for (int i = 0; i < 300; ++i) from[i] = to[i + 1] = i;
        for (int i = 0; i < 300; ++i) from[i] *= 0x100000003;
        *vp_reg32(VP_PLIC_BASE + VP_PLIC_PRIORITY + 4 * VP_IRQ_DMA) = 1;
        *vp_reg32(VP_PLIC_BASE + VP_PLIC_ENABLE) = 1 << VP_IRQ_DMA;
        if (!vp_dma_copy(to + 1, from, sizeof from, VP_DMA_INTERRUPTS) || vp_dma_fill(to, 1, 8, 0)) return 1;
        __asm__ volatile("csrs mie, %0; wfi; fence" : : "r"(0x800) : "memory");
        if (vp_dma_busy() || *vp_reg32(VP_PLIC_BASE + VP_PLIC_CLAIM) != 9 || !vp_dma_finish()) return 2;
        for (int i = 0; i < 300; ++i) if (to[i + 1] != i * 0x100000003) return 3;
        if (!vp_dma_fill(to, 7, 12, 0) || vp_dma_finish()) return 4;
        return to[0] != 0 || to[301] != 0 ? 5 : 0;
      })");
  expect_refusal(program("p.c"), "set soc.dma = true");
  expect_success(program("p.c", {"soc.dma=true"}));
  EXPECT_EQ(result()["dma"]["llc_reads"], 300);
  EXPECT_EQ(result()["dma"]["llc_writes"], 300);
  EXPECT_EQ(result()["event_ports"]["dma"]["delivered"], 1200);
}

TEST_F(OtherSoc, AHartThatSleepsUntilTheDmaInterruptsHasNotHung) {
  write("p.c", R"(#include <vp/dma.h>
      int main(void) {
        *vp_reg32(VP_PLIC_BASE + VP_PLIC_PRIORITY + 4 * VP_IRQ_DMA) = 1;
        *vp_reg32(VP_PLIC_BASE + VP_PLIC_ENABLE) = 1 << VP_IRQ_DMA;
        vp_dma_fill((void*)0x90000000, 7, 65536, VP_DMA_INTERRUPTS);
        __asm__ volatile("csrs mie, %0; wfi" : : "r"(0x800));
        return vp_dma_busy();
      })");
  expect_success(program("p.c", {"soc.dma=true", "idle_cycles=20000"}));
  EXPECT_GT(result()["cycles"], 100'000);
}

TEST_F(OtherSoc, AnElfFileWithTooFewStacksIsRefused) {
  write("p.c", "int main(void) {}");
  const std::string flags = VpProcess({"flags", "core0", "--harts", "4"}).wait().out;
  ASSERT_TRUE(run_process({"sh", "-c", "riscv64-unknown-elf-gcc p.c " + flags}).succeeded);
  expect_refusal(run({"--program", "a.out", "--harts", "8"}, {"soc.cores=8"}), "no stack for core 4");
}

TEST_F(OtherSoc, ALoadableComponentIsCompiledForTheSoc) {
  write("part.c", "#if VP_NUM_CORES == 8\n#error eight cores\n#endif");
  write("p.c",
        "#include <vp/queue_client.h>\nVP_LOADABLE_IMAGE(part);\nint main(void) { return vp_loadable_part[0]; }");
  expect_refusal(scenario({"soc.cores=8", "core0.program=p.c", "pe.firmware=queue"}), "eight cores");
}

TEST_F(OtherSoc, TheDmaSpendsItsShareWithWritesAtThePriceOfReads) {
  for (const auto& [traffic, firmware] :
       {std::pair("read", "token_bucket"), {"write", "mempol"}, {"copy", "token_bucket"}}) {
    SCOPED_TRACE(traffic);
    const Exited exited =
        scenario(plus(stressed(2, firmware), {fmt::format("dma.traffic={}", traffic), "dma.share=20", "dma.ways=[9]",
                                              "regulator.lend=false", "core0.accesses=6000"}));
    expect_success(exited);
    EXPECT_THAT(exited.out, HasSubstr(fmt::format("DMA {} ", traffic)));
    const json run = result();
    const auto count = [&](const char* kind) { return run["dma"]["measured"][kind].get<double>(); };
    const double tokens =
        10000 * (count("llc_reads") + count("llc_writes")) + 6120 * count("mem_reads") + 4400 * count("mem_writes");
    EXPECT_NEAR(tokens / (0.2 * 344 * run["measured_cycles"].get<double>()), 1, 0.05);
    EXPECT_NEAR(run["dma"]["regulation"]["budget_used"].get<double>(), 1, 0.05);
    EXPECT_GT(count("halted_cycles"), 0);
  }
  expect_refusal(scenario(plus(stressed(2, "memguard"), {"dma.traffic=read", "dma.share=20"})), "cannot pause");
}

TEST_F(OtherSoc, TheDmasWaysKeepItFromEvictingAVictimsLines) {
  const auto refills = [](const char* ways) {
    expect_success(scenario({"llc.sets=64", "stressor.llc_bytes=49152", "core0.program=llc_r", "core0.accesses=3000",
                             "core0.ways=0-11", "dma.traffic=read", fmt::format("dma.ways={}", ways)}));
    return result()["cores"][0]["measured"]["mem_reads"].get<int>();
  };
  EXPECT_LT(refills("12-15"), 100);
  EXPECT_GT(refills("0-11"), 500);
}

}  // namespace
}  // namespace vp
