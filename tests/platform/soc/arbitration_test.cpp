#include <gtest/gtest.h>

#include "tests/platform/soc/memory_bench.h"

namespace vp::test {
namespace {

constexpr AxiFields kFill = {.id = 7, .coherence = Coherence::kReadShared};
constexpr AxiFields kWriteBack = {.id = 7, .coherence = Coherence::kNone};
constexpr AxiFields kFetch = {.id = 0, .coherence = Coherence::kNone};

Address line(unsigned number) { return VP_DRAM_BASE + Address{number} * 64; }

struct ArbitrationTest : testing::Test, MemoryBench {
  ArbitrationTest() {
    for (unsigned number = 0; number < 16; ++number) cores[0].run(read_of(line(number), 16, kFill));
    drain();
  }
};

TEST_F(ArbitrationTest, TheStateMachineServesOneHitEvery29CyclesRoundRobin) {
  std::vector<const Transfer*> reads;
  for (unsigned turn = 0; turn < 12; ++turn)
    reads.push_back(&cores[(turn + 1) % 4].post(read_of(line(turn), 16, kFill)));
  drain();
  EXPECT_EQ(reads[0]->latency(), 29U);
  for (unsigned turn = 1; turn < reads.size(); ++turn)
    EXPECT_EQ(reads[turn]->answered - reads[turn - 1]->answered, 29U);
}

TEST(OverlapTest, ReadsOfDifferentLinesOverlapUpToTheLimitAndThoseOfOneLineNever) {
  for (const unsigned overlap : {1, 2, 4}) {
    for (const bool same_line : {false, true}) {
      SocConfig config;
      config.ccu.reads = overlap;
      config.crossbar.response_cycles = 100;
      MemoryBench bench(config);
      std::vector<const Transfer*> reads;
      for (unsigned core = 0; core < VP_NUM_CORES; ++core)
        reads.push_back(&bench.cores[core].post(read_of(line(same_line ? 0 : core), 16, kFill)));
      bench.drain();
      const auto in_first_trip = [](const Transfer* read) { return read->latency() < 200; };
      EXPECT_EQ(std::ranges::count_if(reads, in_first_trip), same_line ? 1 : overlap);
    }
  }
}

TEST_F(ArbitrationTest, AMissHoldsTheStateMachineThroughDram) {
  cores[1].post(read_of(line(100), 16, kFill));
  const Transfer& hit = cores[2].post(read_of(line(0), 16, kFill));
  drain();
  EXPECT_EQ(hit.latency(), 29 + 18 + 29U);
}

TEST_F(ArbitrationTest, WriteBacksFetchesAndDeviceAccessesGoAroundTheStateMachine) {
  for (const Transfer& direct :
       {write_of(line(1), 16, 1, kWriteBack), read_of(line(1), 16, kFetch), read_of(VP_SRAM_BASE, 8, {.id = 9})}) {
    const Cycle alone = cores[2].run(direct).latency();
    drain();
    cores[1].post(read_of(line(100 + clock.now()), 16, kFill));
    Transfer later = direct;
    later.not_before = clock.now() + 2;
    EXPECT_EQ(cores[2].run(later).latency(), alone);
    EXPECT_LE(alone, 22U);
    drain();
  }
}

TEST_F(ArbitrationTest, ShareableReadsAndWritesAlternate) {
  std::map<Cycle, Channel> order;
  std::vector<const Transfer*> transfers;
  for (unsigned core = 0; core < 3; ++core) {
    transfers.push_back(&cores[core].post(read_of(line(core), 8, {.id = 9})));
    transfers.push_back(&cores[core].post(write_of(line(core + 4), 8, 1, {.id = 10})));
  }
  drain();
  for (const Transfer* transfer : transfers) order[transfer->answered] = transfer->channel;
  ASSERT_EQ(order.size(), 6U);
  for (auto entry = std::next(order.begin()); entry != order.end(); ++entry)
    EXPECT_NE(entry->second, std::prev(entry)->second);
}

TEST_F(ArbitrationTest, TheRemapperAdmitsFourReadsForAllCoresTogether) {
  std::vector<const Transfer*> reads;
  for (std::uint16_t id = 0; id < 5; ++id) reads.push_back(&cores[0].post(read_of(VP_SRAM_BASE, 8, {.id = id})));
  drain();
  EXPECT_EQ(reads[3]->latency(), reads[0]->latency());
  EXPECT_GT(reads[4]->latency(), reads[0]->latency());
  for (std::uint16_t id = 0; id < 5; ++id) EXPECT_EQ(reads[id]->axi.id, id);
}

TEST_F(ArbitrationTest, ResponsesToOneIdKeepTheirOrderAcrossSubordinates) {
  const Transfer& slow = cores[0].post(read_of(line(200), 16, kFetch));
  const Transfer& quick = cores[0].post(read_of(VP_SRAM_BASE, 8, kFetch));
  drain();
  EXPECT_GT(quick.answered, slow.answered);
}

TEST_F(ArbitrationTest, AnUnmappedAccessIsReportedWithItsSourceAndAnswered) {
  EXPECT_FALSE(cores[3].run(write_of(0x1234'5678, 4, 1)).ok);
  EXPECT_FALSE(device.run(read_of(VP_SRAM_BASE + VP_SRAM_SIZE, 4)).ok);
  EXPECT_TRUE(device.run(read_of(VP_SRAM_BASE + VP_SRAM_SIZE - 4, 4)).ok);
  ASSERT_EQ(unmapped.size(), 2U);
  EXPECT_EQ(std::tuple(unmapped[0].source, unmapped[0].address, unmapped[0].write), std::tuple(3U, 0x1234'5678U, true));
  EXPECT_EQ(unmapped[1].source, kDeviceSource);
}

}  // namespace
}  // namespace vp::test
