#include <gtest/gtest.h>

#include <numeric>

#include "models/memory/axi_ids.h"
#include "models/memory/ram.h"
#include "tests/models/memory/make_llc.h"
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
constexpr Cycle kHit = 6;
constexpr Cycle kMiss = kHit + 18;
constexpr Cycle kBypass = kHit + 12;

struct LlcTest : testing::TestWithParam<Fidelity> {
  LlcTest() {
    bus.port.socket.bind(llc->bus());
    config.port.socket.bind(llc->registers());
    llc->memory().bind(dram.bus());
  }
  /// Lets source 0 allocate in way 0 only, so that each miss in a set evicts the last line.
  void confine_source_0() { config.write32(VP_LLC_CONFIG_BASE + VP_LLC_WAY_MASK, 0xFFFE); }
  void settle() { clock.run(10); }
  std::uint32_t read_register(Address offset) { return config.read32(VP_LLC_CONFIG_BASE + offset); }
  void write_register(Address offset, std::uint32_t value) { config.write32(VP_LLC_CONFIG_BASE + offset, value); }
  void await_flush() {
    for (unsigned polls = 0; read_register(VP_LLC_FLUSH) != 0; ++polls) {
      ASSERT_LT(polls, 100U);
      clock.run(1000);
    }
  }
  Cycle read_latency(Address address) {
    settle();
    return bus.run(read_of(address, 16)).latency() - 1;
  }
  std::uint32_t in_dram(Address address) {
    Transfer word = read_of(address, 4);
    EXPECT_TRUE(debug_transfer(*llc->memory().operator->(), kRead, address, word.data));
    return word.value();
  }

  test::FreshKernel kernel;
  Clock clock{"clock"};
  test::BusDriver bus{"bus", clock};
  test::BusDriver config{"config", clock};
  std::unique_ptr<LlcBlock> llc = test::make_llc(GetParam(), clock);
  Ram dram{"dram", clock, VP_DRAM_BASE, VP_DRAM_SIZE, {}};
};

// A driver's latency includes the cycle in which its request crosses the link.
TEST_P(LlcTest, AHitTakesSixCyclesACleanMiss18MoreAndADirtyOneAnother13) {
  confine_source_0();
  EXPECT_EQ(bus.run(read_of(kA, 16)).latency(), 1 + 6 + 18U);
  settle();
  EXPECT_EQ(bus.run(read_of(kA + 16, 16)).latency(), 1 + 6U);
  settle();
  EXPECT_EQ(bus.run(write_of(kA, 16, 1)).latency(), 1 + 6U);
  settle();
  EXPECT_EQ(bus.run(read_of(kA + kWayBytes, 16)).latency(), 1 + 6 + 18 + 13U);
}

TEST_P(LlcTest, TheHitMissUnitTakesThreeCyclesForEachDescriptor) {
  std::vector<const Transfer*> reads;
  for (Address line = 0; line < 6; ++line) bus.read64(kA + 64 * line);
  for (Address line = 0; line < 6; ++line) reads.push_back(&bus.post(read_of(kA + 64 * line, 16)));
  bus.drain();
  for (unsigned index = 1; index < reads.size(); ++index)
    EXPECT_EQ(reads[index]->answered - reads[index - 1]->answered, 3U);
}

TEST_P(LlcTest, AHitOvertakesAMissWithAnotherIdButNotWithItsOwn) {
  bus.read64(kA);
  for (const std::uint16_t id : {1, 2}) {
    const Transfer& miss = bus.post(read_of(kB + id * 64, 16, {.id = 1}));
    const Transfer& hit = bus.post(read_of(kA, 16, {.id = id}));
    bus.drain();
    EXPECT_EQ(hit.answered < miss.answered, id != 1);
  }
}

TEST_P(LlcTest, AWriteHitWaitsForAnyOtherWriteMiss) {
  bus.read64(kA);
  const Transfer& miss = bus.post(write_of(kB, 16, 1, {.id = 1}));
  const Transfer& hit = bus.post(write_of(kA, 16, 2, {.id = 6}));
  bus.drain();
  EXPECT_GT(hit.answered, miss.answered);
}

TEST_P(LlcTest, ADescriptorForALockedLineHoldsUpAllBehindIt) {
  bus.read64(kA);
  const Transfer& miss = bus.post(read_of(kB, 16, {.id = 1}));
  bus.post(read_of(kB + 16, 16, {.id = 2}));
  const Transfer& hit = bus.post(read_of(kA, 16, {.id = 3}));
  bus.drain();
  EXPECT_GT(hit.answered, miss.answered);
}

TEST_P(LlcTest, SplitsABurstAtTheEndOfALine) {
  std::vector<std::uint8_t> bytes(32);
  std::iota(bytes.begin(), bytes.end(), 1);
  bus.run({.channel = kWrite, .address = kB - 8, .data = bytes});
  EXPECT_EQ(bus.run(read_of(kB - 8, 32)).data, bytes);
  EXPECT_EQ(bus.read32(kB), 0x0C0B0A09U);
}

TEST_P(LlcTest, EachSourceHasItsOwnWayMask) {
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

TEST_P(LlcTest, ReportsItsGeometry) {
  EXPECT_EQ(config.read64(VP_LLC_CONFIG_BASE + VP_LLC_NUM_WAYS), 16U);
  EXPECT_EQ(config.read64(VP_LLC_CONFIG_BASE + VP_LLC_NUM_SETS), 1024U);
  EXPECT_EQ(config.read64(VP_LLC_CONFIG_BASE + VP_LLC_NUM_BLOCKS), 8U);
  EXPECT_EQ(read_register(VP_LLC_VERSION), 1U);
  EXPECT_EQ(read_register(VP_LLC_SELF_TEST), 0U);
}

TEST_P(LlcTest, DebugTransportSeesADirtyLineInEveryCycleOfItsEviction) {
  confine_source_0();
  bus.write32(kA, 0xD1127);
  const Transfer& miss = bus.post(read_of(kA + kWayBytes, 16));
  while (!miss.done()) {
    clock.run(1);
    ASSERT_EQ(bus.peek32(kA), 0xD1127U) << "in cycle " << clock.now();
    ASSERT_EQ(bus.peek32(kA + kWayBytes), 0U) << "in cycle " << clock.now();
  }
}

TEST_P(LlcTest, AFlushWritesBackAndEmptiesItsWaysOnlyAndRequestsWaitForIt) {
  write_register(VP_LLC_WAY_MASK, 0xFFFDFFFE);  // Way 0 for source 0, way 1 for source 1.
  bus.write32(kA, 1);
  bus.run(write_of(kB, 4, 2, {.id = 1 << kSlotBits}));
  EXPECT_EQ(in_dram(kA), 0U);

  write_register(VP_LLC_FLUSH, 1);
  EXPECT_EQ(read_register(VP_LLC_FLUSH), 1U);
  EXPECT_GT(read_latency(kB), 3000U);
  EXPECT_EQ(read_register(VP_LLC_FLUSH), 0U);
  EXPECT_EQ(read_register(VP_LLC_FLUSHED_WAYS), 0U);
  EXPECT_EQ(in_dram(kA), 1U);
  EXPECT_EQ(in_dram(kB), 0U);
  EXPECT_EQ(read_latency(kA), kMiss);
  EXPECT_EQ(read_latency(kB), kHit);
}

TEST_P(LlcTest, AScratchpadWayIsFlushedAndThenKeepsItsDataOutOfTheCache) {
  constexpr Address kScratch = VP_LLC_SCRATCHPAD_BASE;
  confine_source_0();
  bus.write32(kA, 1);
  EXPECT_FALSE(bus.run(read_of(kScratch, 4)).ok);

  write_register(VP_LLC_SCRATCHPAD_WAYS, 1);
  await_flush();
  EXPECT_EQ(read_register(VP_LLC_FLUSHED_WAYS), 1U);
  EXPECT_EQ(in_dram(kA), 1U);
  bus.write32(kScratch, 2);
  bus.poke(kScratch + 4, {3, 0, 0, 0});
  for (Address line = 0; line < 40; ++line) bus.write64(kA + line * kWayBytes, 9);
  EXPECT_EQ(bus.read64(kScratch), 0x3'0000'0002U);
  EXPECT_EQ(bus.peek32(kScratch), 2U);
  EXPECT_EQ(read_latency(kScratch), kHit);
  EXPECT_FALSE(bus.run(write_of(kScratch + kWayBytes, 4, 1)).ok);
}

TEST_P(LlcTest, WithNoWayLeftEveryAccessBypasses) {
  write_register(VP_LLC_SCRATCHPAD_WAYS, 0xFFFF);
  await_flush();
  bus.write32(kA, 5);
  EXPECT_EQ(in_dram(kA), 5U);
  EXPECT_EQ(read_latency(kA), kBypass);
}

TEST_P(LlcTest, AddressesOutsideTheWindowBypassAndMovingItFlushesNothing) {
  EXPECT_EQ(config.read32(VP_LLC_CACHED_START), VP_DRAM_BASE);
  EXPECT_EQ(config.read32(VP_LLC_CACHED_END), VP_DRAM_BASE + VP_DRAM_SIZE);
  bus.write32(kB, 1);
  config.write32(VP_LLC_CACHED_END, kB);
  EXPECT_EQ(bus.read32(kB), 0U);
  EXPECT_EQ(bus.peek32(kB), 0U);
  EXPECT_EQ(read_latency(kB), kBypass);
  bus.write64(kB - 4, 0x3'0000'0002);
  EXPECT_EQ(in_dram(kB - 4), 0U);
  EXPECT_EQ(in_dram(kB), 3U);

  config.write32(VP_LLC_CACHED_END, kB + 64);
  EXPECT_EQ(bus.read64(kB - 4), 0x1'0000'0002U);
}

TEST_P(LlcTest, DebugTransportReachesTheRegistersInNoTime) {
  confine_source_0();
  bus.write32(kA, 1);
  settle();
  config.poke(VP_LLC_CONFIG_BASE + VP_LLC_FLUSH, {1, 0, 0, 0});
  EXPECT_EQ(config.peek32(VP_LLC_CONFIG_BASE + VP_LLC_FLUSH), 1U);
  clock.run(4000);
  EXPECT_EQ(in_dram(kA), 1U);
}

TEST_P(LlcTest, ADebugWriteSurvivesInEveryCycleOfADirtyMiss) {
  confine_source_0();
  for (unsigned delay = 1; delay < 45; ++delay) {
    const Address victim = kA + 64 * delay;
    bus.write32(victim, 1);
    bus.post(read_of(victim + kWayBytes, 16));
    clock.run(delay);
    bus.poke(victim, {2, 0, 0, 0});
    bus.poke(victim + kWayBytes, {3, 0, 0, 0});
    bus.drain();
    EXPECT_EQ(bus.read32(victim + kWayBytes), 3U) << delay;
    EXPECT_EQ(bus.read32(victim), 2U) << delay;
  }
}

INSTANTIATE_TEST_SUITE_P(Forms, LlcTest, testing::Values(Fidelity::kRtl, Fidelity::kFast),
                         [](const auto& info) { return info.param == Fidelity::kRtl ? "Rtl" : "Twin"; });

}  // namespace
}  // namespace vp
