#include <gmock/gmock.h>

#include "tests/platform/coherence/coherent_run.h"
#include "tests/platform/coherence/guests/false_sharing.h"
#include "tests/platform/coherence/guests/parallel.h"

namespace vp::test {
namespace {

TEST(ProtocolTest, OneLineGoesThroughEveryState) {
  struct Onlooker final : CoreObserver {
    explicit Onlooker(CoherentRun& run) : run(run) {}
    void on_store(const Store& store, Cycle /*now*/) override {
      if (store.address == run.address_of("look")) states.push_back(states_of(run.soc, run.address_of("line")));
    }
    CoherentRun& run;
    std::vector<std::string> states;
  };
  CoherentRun run(coherent("one_line.c", {}));
  Onlooker onlooker(run);
  run.soc.core(0).tile.add_observer(onlooker);
  run.finish();
  EXPECT_THAT(onlooker.states, testing::ElementsAre("EIII", "SSII", "IMII", "SOII", "MIII", "IMII", /*fence*/ "IMII",
                                                    /*atomic*/ "IIII", "EIII", "MIII", /*fence.i*/ "IIII"));
  EXPECT_EQ((run.read<std::array<std::uint32_t, 2>>("line")), (std::array{9U, 105U}));
  // Hart 0 upgraded over hart 1's dirty copy once, and its atomic found one.
  EXPECT_EQ(run.soc.memory.ccu.counts(0).upgrades, 1U);
  EXPECT_EQ(run.soc.memory.ccu.counts(0).cleans, 2U);
}

TEST(ProtocolTest, NewCodeRunsAfterFenceIHoweverLongTheFlushTakes) {
  const SourceFile program(R"(#include <stdint.h>
      _Alignas(2048) volatile uint32_t memory[1024];
      int main(void) {
        volatile uint32_t* const code = &memory[508];  // In the last set.
        for (unsigned dirty = 0; dirty < 40; dirty += 3) {
          for (unsigned line = 0; line < dirty; ++line) memory[512 + 4 * line] = 1;
          code[0] = 0x00000513 | dirty << 20;  // li a0, dirty
          code[1] = 0x00008067;                // ret
          uint64_t found;
          __asm__ volatile("fence.i; jalr %1; mv %0, a0" : "=r"(found) : "r"(code) : "a0", "ra", "memory");
          if (found != dirty) return 1 + dirty;
        }
        return 0;
      })");
  for (const Fidelity fidelity : {Fidelity::kRtl, Fidelity::kFast}) {
    RunConfig config = bare(program.path);
    config.soc.tiles[0].fidelity = fidelity;
    CoherentRun(config).finish();
  }
}

class SharingTest : public testing::TestWithParam<Variant> {};

TEST_P(SharingTest, RandomFalseSharingEndsAsAReferenceMemoryDoes) {
  std::array<std::uint32_t, POOL_WORDS> reference{};
  const auto [seed, cores, has_dma] = GetParam();
  for (unsigned hart = 0; hart < cores; ++hart) {
    std::uint32_t random = seed * cores + hart;
    for (unsigned count = 0; count < STEPS; ++count) {
      constexpr std::array<std::uint32_t, kStoreTwice + 1> kGains = {1, 1, 1 << 16, 1, 2};
      const Step step = next_step(&random);
      if (step.action < kGains.size()) reference[word_of(step.line, hart, cores)] += kGains[step.action];
      if (!has_dma || hart != 0) continue;
      for (const unsigned word : {DMA_WORD, DMA_WORD + 1}) ++reference[word_of(step.line, word, cores)];
    }
  }
  CoherentRun run(coherent("false_sharing.c", GetParam()));
  const RunResult result = run.finish();
  EXPECT_TRUE(run.read<decltype(reference)>("pool") == reference);
  for (unsigned core = 0; core < cores; ++core) {
    const CoherenceUnit::Counts& counts = run.soc.memory.ccu.counts(core);
    // The DMA engine writes each line just before hart 0 wants it, and so meets the dirty copies in its place.
    const auto cleans = has_dma && core == 0 ? run.soc.memory.ccu.counts(cores).cleans : counts.cleans;
    EXPECT_EQ(std::min({counts.upgrades, counts.transfers, cleans}) > 10, cores > 1);
    EXPECT_GT(result.cores[core].whole_run.llc_writes, 100U);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, SharingTest,
                         testing::Values(Variant{0}, Variant{1}, Variant{2}, Variant{3}, Variant{4}, Variant{5},
                                         Variant{0, 1}, Variant{1, 3}, Variant{1, 8}, Variant{0, 2, true},
                                         Variant{1, 2, true}),
                         testing::PrintToStringParamName());

TEST(ParallelTest, LocksAndBarriersGiveTheHostsResultHoweverTheHostSchedules) {
  std::array<std::array<std::uint32_t, CELLS>, 2> cells{};
  std::array<std::uint32_t, BINS> bins{};
  for (unsigned sweep = 0; sweep < SWEEPS; ++sweep) {
    for (unsigned index = 0; index < CELLS; ++index) {
      const std::uint32_t value = cells[(sweep + 1) % 2][index] = smoothed(cells[sweep % 2].data(), index);
      bins[value % BINS] += value;
    }
  }
  for (const unsigned seed : {0, 1}) {
    std::set<Cycle> cycles;
    for (const ClockConfig& clock : {ClockConfig{}, ClockConfig{.sleep = false, .shuffle_seed = 1}}) {
      RunConfig config = coherent("parallel.c", {seed});
      config.soc.clock = clock;
      CoherentRun run(config);
      cycles.insert(run.finish().cycles);
      EXPECT_EQ(run.read<decltype(cells)>("cells"), cells);
      EXPECT_EQ(run.read<decltype(bins)>("bins"), bins);
    }
    EXPECT_EQ(cycles.size(), 1U);
  }
}

TEST(ProtocolTest, ASleepingCoreSuppliesItsLinesAndADebugReadNeverSeesAStaleOne) {
  const SourceFile program(R"(#include <vp/host.h>
      #include <vp/mmio.h>
      _Alignas(16) volatile uint32_t lines[30][4];
      int main(void) {
        const unsigned hart = vp_hart_id();
        while (*vp_reg32(VP_SRAM_BASE) != 3 - hart) {}
        for (unsigned index = 0; index < 30; ++index) lines[index][hart] = 1;
        __asm__ volatile("fence");
        *vp_reg32(VP_SRAM_BASE) = 4 - hart;
        return 0;
      })");
  CoherentRun run(bare(program.path, VP_NUM_CORES));
  using Words = std::array<std::uint32_t, 30 * VP_NUM_CORES>;
  for (long ones = 0; ones != std::ssize(Words()) && run.soc.clock.elapsed() < 20'000;) {
    run.soc.clock.run(1);
    const long earlier = std::exchange(ones, std::ranges::count(run.read<Words>("lines"), 1));
    ASSERT_GE(ones, earlier) << "in cycle " << run.soc.clock.now();
  }
  run.finish();
  EXPECT_THAT(run.read<Words>("lines"), testing::Each(1));
  EXPECT_GE(run.soc.memory.ccu.counts(0).transfers, 30U);
}

}  // namespace
}  // namespace vp::test
