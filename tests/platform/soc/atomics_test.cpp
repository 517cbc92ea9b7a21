#include <gtest/gtest.h>

#include <set>

#include "tests/platform/soc/memory_bench.h"

namespace vp::test {
namespace {

constexpr AxiFields kExclusive = {.id = 11, .exclusive = true};

struct AtomicsTest : testing::TestWithParam<Address>, MemoryBench {
  const Address word = GetParam();
};

TEST_P(AtomicsTest, EveryAddFromEveryCoreSeesAnotherOldValue) {
  std::vector<const Transfer*> adds;
  for (unsigned turn = 0; turn < 100; ++turn) {
    adds.push_back(&cores[turn % 4].post(write_of(word, 8, 1, {.id = 11, .atomic = Atomic::kAdd})));
    device.post(write_of(word + 8, 4, turn));
  }
  drain();
  std::set<std::uint64_t> old_values;
  for (const Transfer* add : adds) old_values.insert(add->value());
  EXPECT_EQ(old_values.size(), 100U);
  EXPECT_EQ(cores[0].read64(word), 100U);
  EXPECT_EQ(cores[0].read32(word + 8), 99U);
}

TEST_P(AtomicsTest, AStoreConditionalFailsAfterAnotherCoresStoreToTheWord) {
  cores[0].run(read_of(word, 8, kExclusive));
  cores[1].write32(word + 4, 5);
  EXPECT_FALSE(cores[0].run(write_of(word, 8, 1, kExclusive)).axi.exclusive_ok);
  EXPECT_EQ(cores[0].read64(word), 5ULL << 32);

  cores[0].run(read_of(word, 8, kExclusive));
  cores[1].write32(word + 8, 5);
  EXPECT_TRUE(cores[0].run(write_of(word, 8, 1, kExclusive)).axi.exclusive_ok);
  EXPECT_FALSE(cores[0].run(write_of(word, 8, 2, kExclusive)).axi.exclusive_ok);
  EXPECT_EQ(cores[0].read64(word), 1U);
}

TEST_P(AtomicsTest, ALoadReservedNeverMissesAStoreThatRacesWithIt) {
  for (Cycle offset = 0; offset < 60; ++offset) {
    cores[0].write64(word, 0);
    Transfer reserve = read_of(word, 8, kExclusive);
    Transfer store = write_of(word, 8, 7, {.id = 7, .coherence = Coherence::kNone});
    reserve.not_before = clock.now() + 30;
    store.not_before = clock.now() + offset;
    cores[1].post(store);
    const std::uint64_t seen = cores[0].run(reserve).value();
    drain();
    EXPECT_EQ(cores[0].run(write_of(word, 8, 1, kExclusive)).axi.exclusive_ok, seen == 7) << offset;
  }
}

INSTANTIATE_TEST_SUITE_P(InDramAndSram, AtomicsTest, testing::Values(VP_DRAM_BASE + 64, VP_SRAM_BASE + 64));

}  // namespace
}  // namespace vp::test
