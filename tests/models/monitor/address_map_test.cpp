#include <gtest/gtest.h>

#include <stdexcept>

#include "tests/models/monitor/apmu_bench.h"

namespace vp::test {
namespace {

using namespace rv32;

struct AddressMapTest : testing::Test, ApmuBench {};

TEST_F(AddressMapTest, RegistersStartAtTheirResetValues) {
  EXPECT_EQ(bus.read64(VP_APMU_TIMER), 0U);
  EXPECT_EQ(bus.read64(VP_APMU_PERIOD), 0U);
  EXPECT_EQ(bus.read32(VP_APMU_STATUS), 1U);
  EXPECT_EQ(bus.read32(VP_APMU_BOOT_ADDRESS), 0x10427000U);
  for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) {
    EXPECT_EQ(bus.read64(counter(index)) | bus.read64(counter(index, 8)), 0U);
  }
}

TEST_F(AddressMapTest, EachRegisterKeepsAllItsBitsAndRepeatsEverySixteenBytes) {
  std::vector<Address> registers = {VP_APMU_PERIOD + 4, VP_APMU_PERIOD, VP_APMU_STATUS, VP_APMU_BOOT_ADDRESS};
  for (unsigned word = 0; word < 4 * VP_NUM_COUNTERS; ++word) registers.push_back(counter(word / 4, word % 4 * 4));
  const auto pattern = [](Address address) { return static_cast<std::uint32_t>(address * 0x9E3779B1) | 1; };
  for (const Address address : registers) bus.write32(address + 0x10, pattern(address));
  for (const Address address : registers) {
    EXPECT_EQ(bus.read32(address + 0xFF0), pattern(address));
    EXPECT_EQ(bus.peek32(address), pattern(address));
  }
}

TEST_F(AddressMapTest, TheTimerIsReadOnly) {
  bus.write64(VP_APMU_TIMER, ~0ULL);
  EXPECT_EQ(bus.read64(VP_APMU_TIMER), 0U);
}

TEST_F(AddressMapTest, NarrowWritesChangeOnlyTheirBytes) {
  for (const Address address : {Address{VP_ISPM_BASE}, Address{VP_DSPM_BASE}, counter(2), counter(2, 4)}) {
    bus.write32(address, 0xAABBCCDD);
    bus.run(write_of(address + 1, 1, 0x11));
    EXPECT_EQ(bus.read32(address), 0xAABB11DDU);
    bus.run(write_of(address + 2, 2, 0x3322));
    EXPECT_EQ(bus.read32(address), 0x332211DDU);
  }
}

TEST_F(AddressMapTest, EachWordTakesTwoCycles) {
  for (const Address address : {Address{VP_ISPM_BASE}, Address{VP_DSPM_BASE}, counter(0)}) {
    EXPECT_EQ(bus.run(read_of(address, 4)).latency(), 3U);
    EXPECT_EQ(bus.run(write_of(address, 8, 0)).latency(), 5U);
  }
}

TEST_F(AddressMapTest, DebugTransportLoadsAndReleasesThePeBeforeTheFirstCycle) {
  poke32(VP_APMU_BOOT_ADDRESS, VP_ISPM_BASE + 0x200);
  bus.poke(VP_DSPM_BASE + 1, {0x12, 0x34});
  load({li(1, VP_DSPM_BASE), lw(2, 1), spin()}, VP_ISPM_BASE + 0x200);
  poke32(VP_APMU_STATUS, 0);
  EXPECT_EQ(now(), 0U);
  clock.run(20);
  EXPECT_EQ(commits.at(0).first, 3U);
  EXPECT_EQ(x(2), 0x341200U);
}

TEST_F(AddressMapTest, DebugTransportProgramsACounterButNotItsReload) {
  poke32(counter(0), 5);
  poke32(counter(0, VP_COUNTER_EVENT_SEL), select(3, 1));
  packets.put(2, 3, {.id = 1});
  EXPECT_EQ(peek_in(10, counter(0)), kPending | 6);
  EXPECT_EQ(apmu.take_overwritten_counters(), 0U);
  EXPECT_THROW(poke32(counter(0, VP_COUNTER_BUDGET), 1), std::runtime_error);
}

struct Layout {
  ApmuConfig config;
  Address dspm_base;
};

struct ScratchpadTest : testing::TestWithParam<Layout> {};

TEST_P(ScratchpadTest, HasItsSizeForTheBusTheDebuggerAndThePe) {
  const auto& [config, dspm_base] = GetParam();
  ASSERT_EQ(config.dspm_base(), dspm_base);
  const Address ispm_end = VP_ISPM_BASE + config.ispm_bytes;
  const Address dspm_end = dspm_base + config.dspm_bytes;
  ApmuBench bench(config);

  const std::vector<Address> corners = {VP_ISPM_BASE, ispm_end - 4, dspm_base, dspm_end - 4};
  for (const Address address : corners) {
    EXPECT_EQ(bench.bus.read32(address), 0U);
    bench.bus.write32(address, address);
  }
  bench.bus.write32(dspm_end, 1);
  for (const Address address : corners) EXPECT_EQ(bench.bus.peek32(address), address);
  EXPECT_EQ(bench.bus.read32(dspm_end), 0U);
  EXPECT_THROW(bench.bus.peek32(dspm_end), std::runtime_error);
  if (ispm_end < dspm_base) {
    EXPECT_THROW(bench.bus.peek32(ispm_end), std::runtime_error);
  }

  bench.load({lw(3, 1, -4), lw(4, 1), spin()}, ispm_end - 12);
  bench.start({li(1, dspm_end), li(2, ispm_end - 12), jr(2)});
  bench.clock.run(50);
  EXPECT_EQ(bench.x(3), dspm_end - 4);
  EXPECT_EQ(bench.outside.accesses, (std::vector<OutsideMemory::Access>{{kRead, dspm_end, 4}}));
  EXPECT_EQ(bench.apmu.pe_status().traps, 0U);
}

INSTANTIATE_TEST_SUITE_P(Sizes, ScratchpadTest,
                         testing::Values(Layout{{}, 0x10428000}, Layout{{256, 1024}, 0x10428000},
                                         Layout{{2048, 16384}, 0x10428000}, Layout{{8192, 0x20000}, 0x10429000},
                                         Layout{{VP_ISPM_MAX_SIZE, VP_DSPM_MAX_SIZE}, 0x10437000}));

TEST(ApmuConfigTest, RefusesImpossibleSizes) {
  EXPECT_THROW(ApmuBench({.ispm_bytes = 3000}), std::logic_error);
  EXPECT_THROW(ApmuBench({.dspm_bytes = 2 * VP_DSPM_MAX_SIZE}), std::logic_error);
}

}  // namespace
}  // namespace vp::test
