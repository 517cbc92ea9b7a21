#include "models/memory/llc.h"

#include <gtest/gtest.h>

#include <numeric>

#include "models/memory/axi_ids.h"
#include "models/memory/ram.h"
#include "tests/support/bus_driver.h"
#include "tests/support/kernel.h"

namespace vp {
namespace {

using test::read_of;
using test::Transfer;
using test::write_of;

constexpr Address kA = VP_DRAM_BASE;
constexpr Address kB = kA + 64;
constexpr Address kWayBytes = 64 << 10;

struct LlcTest : testing::Test {
  LlcTest() {
    bus.port.socket.bind(llc.bus());
    config.port.socket.bind(llc.registers());
    llc.memory().bind(dram.bus());
  }
  /// Lets source 0 allocate in way 0 only, so that each miss in a set evicts the last line.
  void confine_source_0() { config.write32(VP_LLC_CONFIG_BASE + VP_LLC_WAY_MASK, 0xFFFE); }
  void settle() { clock.run(10); }

  test::FreshKernel kernel;
  Clock clock{"clock"};
  test::BusDriver bus{"bus", clock};
  test::BusDriver config{"config", clock};
  Llc llc{"llc", clock, {}};
  Ram dram{"dram", clock, VP_DRAM_BASE, VP_DRAM_SIZE, {}};
};

// A driver's latency includes the cycle in which its request crosses the link.
TEST_F(LlcTest, AHitTakesSixCyclesACleanMiss18MoreAndADirtyOneAnother13) {
  confine_source_0();
  EXPECT_EQ(bus.run(read_of(kA, 16)).latency(), 1 + 6 + 18U);
  settle();
  EXPECT_EQ(bus.run(read_of(kA + 16, 16)).latency(), 1 + 6U);
  settle();
  EXPECT_EQ(bus.run(write_of(kA, 16, 1)).latency(), 1 + 6U);
  settle();
  EXPECT_EQ(bus.run(read_of(kA + kWayBytes, 16)).latency(), 1 + 6 + 18 + 13U);
}

TEST_F(LlcTest, TheHitMissUnitTakesThreeCyclesForEachDescriptor) {
  std::vector<const Transfer*> reads;
  for (Address line = 0; line < 6; ++line) bus.read64(kA + 64 * line);
  for (Address line = 0; line < 6; ++line) reads.push_back(&bus.post(read_of(kA + 64 * line, 16)));
  bus.drain();
  for (unsigned index = 1; index < reads.size(); ++index)
    EXPECT_EQ(reads[index]->answered - reads[index - 1]->answered, 3U);
}

TEST_F(LlcTest, AHitOvertakesAMissWithAnotherIdButNotWithItsOwn) {
  bus.read64(kA);
  for (const std::uint16_t id : {1, 2}) {
    const Transfer& miss = bus.post(read_of(kB + id * 64, 16, {.id = 1}));
    const Transfer& hit = bus.post(read_of(kA, 16, {.id = id}));
    bus.drain();
    EXPECT_EQ(hit.answered < miss.answered, id != 1);
  }
}

TEST_F(LlcTest, AWriteHitWaitsForAnyOtherWriteMiss) {
  bus.read64(kA);
  const Transfer& miss = bus.post(write_of(kB, 16, 1, {.id = 1}));
  const Transfer& hit = bus.post(write_of(kA, 16, 2, {.id = 6}));
  bus.drain();
  EXPECT_GT(hit.answered, miss.answered);
}

TEST_F(LlcTest, ADescriptorForALockedLineHoldsUpAllBehindIt) {
  bus.read64(kA);
  const Transfer& miss = bus.post(read_of(kB, 16, {.id = 1}));
  bus.post(read_of(kB + 16, 16, {.id = 2}));
  const Transfer& hit = bus.post(read_of(kA, 16, {.id = 3}));
  bus.drain();
  EXPECT_GT(hit.answered, miss.answered);
}

TEST_F(LlcTest, SplitsABurstAtTheEndOfALine) {
  std::vector<std::uint8_t> bytes(32);
  std::iota(bytes.begin(), bytes.end(), 1);
  bus.run({.channel = kWrite, .address = kB - 8, .data = bytes});
  EXPECT_EQ(bus.run(read_of(kB - 8, 32)).data, bytes);
  EXPECT_EQ(bus.read32(kB), 0x0C0B0A09U);
}

TEST_F(LlcTest, EachSourceHasItsOwnWayMask) {
  config.write32(VP_LLC_CONFIG_BASE + VP_LLC_WAY_MASK, 0xFFFE0000);  // Source 1 gets one way, source 0 all.
  for (const std::uint16_t source : {1, 0}) {
    const AxiFields id = {.id = static_cast<std::uint16_t>(source << kSlotBits)};
    const Address first = kA + 64 * source;
    bus.run(read_of(first, 16, id));
    bus.run(read_of(first + kWayBytes, 16, id));
    settle();
    EXPECT_EQ(bus.run(read_of(first, 16, id)).latency() == 7, source == 0);
  }
}

TEST_F(LlcTest, ReportsItsGeometry) {
  EXPECT_EQ(config.read64(VP_LLC_CONFIG_BASE + VP_LLC_NUM_WAYS), 16U);
  EXPECT_EQ(config.read64(VP_LLC_CONFIG_BASE + VP_LLC_NUM_SETS), 1024U);
  EXPECT_EQ(config.read64(VP_LLC_CONFIG_BASE + VP_LLC_NUM_BLOCKS), 8U);
}

TEST_F(LlcTest, DebugTransportSeesADirtyLineInEveryCycleOfItsEviction) {
  confine_source_0();
  bus.write32(kA, 0xD1127);
  const Transfer& miss = bus.post(read_of(kA + kWayBytes, 16));
  while (!miss.done()) {
    clock.run(1);
    ASSERT_EQ(bus.peek32(kA), 0xD1127U) << "in cycle " << clock.now();
    ASSERT_EQ(bus.peek32(kA + kWayBytes), 0U) << "in cycle " << clock.now();
  }
}

}  // namespace
}  // namespace vp
