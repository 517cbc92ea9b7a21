#include "models/monitor/spu.h"

#include <gmock/gmock.h>

#include <array>
#include <iterator>
#include <map>
#include <random>

#include "tests/models/monitor/apmu_bench.h"
#include "tests/models/monitor/link_player.h"
#include "tests/models/monitor/recorder.h"
#include "tests/support/kernel.h"

namespace vp::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

constexpr std::uint32_t kInDram = 1U << 16;
constexpr std::uint32_t kUnaligned = 1U << 15;
constexpr SpuConfig kMemoryLink = {.source_shift = 2, .source_mask = 0xF};

using Log = Recorder<EventPacket>::Log;

Log play(const std::vector<Exchange>& exchanges, const SpuConfig& config = {}, const ClockConfig& clock_config = {},
         Cycle cycles = 1000) {
  const FreshKernel kernel;
  Clock clock("clock", clock_config);
  Spu spu("spu", clock, with_fidelity(config, fidelity_under_test()));
  LinkPlayer player("player", clock, spu.link);
  Recorder<EventPacket> packets;
  spu.events.bind(packets);
  for (const Exchange& exchange : exchanges) player.add(exchange);
  clock.run(cycles);
  if (clock_config.sleep) {
    EXPECT_TRUE(clock.idle());
  }
  // Each test thereby checks the count of losses too.
  std::uint64_t triggers = 0;
  for (const Exchange& exchange : exchanges) {
    if (exchange.address - VP_DRAM_BASE >= VP_DRAM_SIZE) continue;
    triggers += (exchange.request != kNever ? 1 : 0) + (exchange.response != kNever ? 1 : 0);
  }
  EXPECT_EQ(spu.counts().triggers, triggers);
  EXPECT_EQ(packets.log.size() + spu.counts().lost, triggers);
  return packets.log;
}

EventPacket packet(std::uint8_t id, std::uint32_t info, std::uint8_t source = 0) {
  return {.id = id, .source = source, .info = kInDram | info};
}

/// The low 16 bits of info, of the packets with one event ID.
std::vector<std::uint32_t> infos(const Log& log, unsigned id) {
  std::vector<std::uint32_t> result;
  for (const auto& [cycle, seen] : log) {
    if (seen.id == id) result.push_back(seen.info & 0xFFFF);
  }
  return result;
}

TEST(SpuTest, ReportsAReadTwoCyclesAfterItsRequestAndItsLastBeat) {
  EXPECT_THAT(play({{.bytes = 64, .request = 10, .response = 30}}),
              ElementsAre(Pair(12, packet(1, 64)), Pair(39, packet(3, 27))));
}

TEST(SpuTest, ReportsAWriteAndItsResponse) {
  EXPECT_THAT(play({{.channel = kWrite, .address = VP_DRAM_BASE + 16, .bytes = 16, .request = 10, .response = 30}}),
              ElementsAre(Pair(12, packet(2, kUnaligned | 16)), Pair(32, packet(4, 20))));
}

TEST(SpuTest, AddsNoDelayBetweenRealPorts) {
  const FreshKernel kernel;
  Clock clock("clock");
  BusDriver bus("bus", clock);
  Spu spu("spu", clock, {.fidelity = fidelity_under_test()});
  OutsideMemory memory("memory", clock);
  Recorder<EventPacket> packets;
  bus.port.socket.bind(spu.link.in);
  spu.link.out.bind(memory.port.socket);
  spu.events.bind(packets);

  const Transfer& first = bus.post(read_of(VP_DRAM_BASE, 16));
  bus.post(read_of(VP_DRAM_BASE, 64));
  clock.run(30);
  EXPECT_EQ(first.latency(), 2U);
  // The second request is valid from cycle 3 and accepted in 4, when the first response has ended.
  EXPECT_THAT(packets.log, ElementsAre(Pair(3, packet(1, 16)), Pair(5, packet(3, 2)), Pair(6, packet(1, 64)),
                                       Pair(14, packet(3, 9))));
}

TEST(SpuTest, ReportsTheSizeOfNarrowAccesses) {
  EXPECT_THAT(infos(play({{.bytes = 1, .request = 10}, {.bytes = 2, .request = 20}, {.bytes = 4, .request = 30}}), 1),
              ElementsAre(1, 2, 4));
}

TEST(SpuTest, CountsAHeldTransferOnceAndFromItsFirstCycle) {
  for (const Channel channel : kChannels) {
    EXPECT_THAT(play({{.channel = channel, .request = 10, .request_wait = 100, .response = 120, .response_wait = 9}}),
                ElementsAre(Pair(12, packet(1 + channel, 8)), Pair(122, packet(3 + channel, 110))));
  }
}

TEST(SpuTest, AddsTheCrossingDelayAndTakesTheSourceFromTheId) {
  EXPECT_THAT(play({{.id = 0b1011, .request = 10, .response = 20}}, {.extra_delay = 14}),
              ElementsAre(Pair(26, packet(1, 8, 1)), Pair(36, packet(3, 10, 1))));
  EXPECT_THAT(play({{.id = 0b111'1010'01, .request = 10}}, kMemoryLink), ElementsAre(Pair(12, packet(1, 8, 0b1010))));
}

TEST(SpuTest, ReportsOnlyDram) {
  constexpr Address kEnd = Address{VP_DRAM_BASE} + VP_DRAM_SIZE;
  for (const Address address : {Address{VP_DRAM_BASE} - 8, kEnd, VP_DRAM_BASE + (Address{1} << 32)}) {
    EXPECT_THAT(play({{.address = address, .request = 10, .response = 20}}), IsEmpty());
  }
  EXPECT_EQ(play({{.address = kEnd - 8, .request = 10, .response = 20}}).size(), 2U);
}

TEST(SpuTest, OtherTrafficTakesItsTurnAtTheArbiterAndInTheTable) {
  EXPECT_THAT(play({{.request = 10}, {.channel = kWrite, .address = VP_SRAM_BASE, .request = 10}}),
              ElementsAre(Pair(13, packet(1, 8))));
  EXPECT_THAT(
      infos(play({{.address = VP_SRAM_BASE, .request = 10, .response = 30}, {.request = 20, .response = 45}}), 3),
      ElementsAre(25));
}

TEST(SpuTest, LatencyWrapsAtSixteenBits) {
  EXPECT_THAT(infos(play({{.request = 60'000, .response = 60'000 + 0x18005}}, {}, {}, 200'000), 3),
              ElementsAre(0x8005));
}

TEST(SpuTest, MatchesOutOfOrderResponsesByAllNineBitsOfTheId) {
  const Log log = play({{.id = 0x001, .request = 10, .response = 90},
                        {.id = 0x101, .request = 20, .response = 50},
                        {.id = 0x002, .request = 30, .response = 70}});
  EXPECT_THAT(infos(log, 3), ElementsAre(30, 40, 80));
}

TEST(SpuTest, AReusedIdRetiresItsOldestRequest) {
  const Log log = play({{.id = 1, .request = 10, .response = 25},
                        {.id = 2, .request = 20, .response = 50},
                        {.id = 2, .request = 30, .response = 75},
                        {.channel = kWrite, .id = 2, .request = 5, .response = 100},
                        {.id = 2, .request = 50, .response = 110}});
  EXPECT_THAT(infos(log, 3), ElementsAre(15, 30, 45, 60));
  EXPECT_THAT(infos(log, 4), ElementsAre(95));
}

TEST(SpuTest, AFullTableStillReportsRequestsButNotTheirResponses) {
  std::vector<Exchange> exchanges;
  for (std::uint16_t id = 0; id < 19; ++id) {
    exchanges.push_back({.id = id, .request = 10 + Cycle{2} * id, .response = 100 + Cycle{3} * id});
  }
  exchanges.push_back({.id = 40, .request = 100, .response = 200});  // As the first entry retires: too early.
  exchanges.push_back({.id = 41, .request = 101, .response = 300});
  const Log log = play(exchanges);
  EXPECT_EQ(infos(log, 1).size(), 21U);
  std::vector<std::uint32_t> latencies;
  for (std::uint32_t id = 0; id < 17; ++id) latencies.push_back(90 + id);
  latencies.push_back(199);
  EXPECT_EQ(infos(log, 3), latencies);
}

TEST(SpuTest, AfterAnIdleCycleTheOrderIsTwoThreeFourOne) {
  const Log log = play({{.request = 10, .response = 50},
                        {.channel = kWrite, .request = 20, .response = 50},
                        {.request = 50},
                        {.channel = kWrite, .request = 50}});
  EXPECT_THAT(Log(log.begin() + 2, log.end()), ElementsAre(Pair(52, packet(2, 8)), Pair(53, packet(3, 40)),
                                                           Pair(54, packet(4, 30)), Pair(55, packet(1, 8))));
}

TEST(SpuTest, AFullFifoDropsPackets) {
  // Two requests arrive and one leaves in each cycle. The source numbers the requests, modulo 16.
  std::vector<Exchange> exchanges;
  for (std::uint16_t number = 0; number < 20; ++number) {
    for (const Channel channel : kChannels) {
      exchanges.push_back({.channel = channel, .id = number, .request = Cycle{10} + number});
    }
  }
  std::array<std::vector<unsigned>, 2> sources;
  Cycle cycle = 12;
  for (const auto& [visible, seen] : play(exchanges, {.source_mask = 0xF})) {
    EXPECT_EQ(visible, cycle++);
    sources.at(seen.id - 1).push_back(seen.source);
  }
  EXPECT_THAT(sources[kRead], ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15, 1, 3));
  EXPECT_THAT(sources[kWrite], ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 0, 2));
}

/// Batches of up to 17 open transactions, answered in any order that AXI allows.
std::vector<Exchange> random_traffic(unsigned seed, Channel channel) {
  std::mt19937 random(seed + 100 * channel);
  const auto below = [&](std::size_t limit) { return static_cast<unsigned>(random() % limit); };
  std::vector<Exchange> exchanges;
  for (Cycle cycle = 10; cycle < 15'000; cycle += below(100)) {
    std::vector<Exchange> open(1 + below(17));
    for (Exchange& exchange : open) {
      exchange = {channel, static_cast<std::uint16_t>(below(4) * 4), VP_DRAM_BASE, 8U << below(4), cycle, below(3)};
      cycle += exchange.request_wait + 2 + below(4);
    }
    while (!open.empty()) {
      const auto oldest = std::ranges::find(open, open[below(open.size())].id, &Exchange::id);
      oldest->response = cycle;
      oldest->response_wait = below(3);
      cycle += oldest->response_wait + oldest->bytes / kBeatBytes + 1 + below(4);
      exchanges.push_back(*oldest);
      open.erase(oldest);
    }
  }
  return exchanges;
}

TEST(SpuTest, RandomTrafficGivesTheTrueLatenciesHoweverTheHostSchedulesIt) {
  constexpr Cycle kEnd = 16'000;
  for (unsigned seed = 1; seed <= 3; ++seed) {
    std::vector<Exchange> exchanges = random_traffic(seed, kRead);
    std::ranges::copy(random_traffic(seed, kWrite), std::back_inserter(exchanges));
    std::array<std::vector<std::uint32_t>, 2> latencies;
    for (const Exchange& exchange : exchanges) {
      const Cycle later_beats = exchange.channel == kRead ? exchange.bytes / kBeatBytes - 1 : 0;
      latencies[exchange.channel].push_back(exchange.response + later_beats - exchange.request);
    }

    const Log awake = play(exchanges, kMemoryLink, {.sleep = false}, kEnd);
    EXPECT_EQ(awake.size(), 2 * exchanges.size());
    EXPECT_EQ(infos(awake, 3), latencies[kRead]);
    EXPECT_EQ(infos(awake, 4), latencies[kWrite]);
    EXPECT_EQ(play(exchanges, kMemoryLink, {}, kEnd), awake);
    EXPECT_EQ(play(exchanges, kMemoryLink, {.batch = 1, .shuffle_seed = seed}, kEnd), awake);
    EXPECT_EQ(play(exchanges, kMemoryLink, {.sleep = false, .shuffle_seed = seed}, kEnd), awake);
  }
}

}  // namespace
}  // namespace vp::test
