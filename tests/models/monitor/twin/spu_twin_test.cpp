#include <gtest/gtest.h>

#include "models/monitor/spu.h"
#include "tests/models/monitor/apmu_bench.h"
#include "tests/models/monitor/link_player.h"
#include "tests/models/monitor/twin/dice.h"

namespace vp::test {
namespace {

struct SpuHistory {
  Recorder<EventPacket>::Log packets;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> counts;
};

/// Requests and responses that know nothing of each other, so that tables fill up and responses find no entry.
std::vector<Exchange> random_traffic(Dice& dice, Cycle cycles) {
  std::vector<Exchange> exchanges;
  const unsigned ids = dice.pick({1, 4, 512});
  const unsigned most_beats = dice.pick({1, 1, 8});
  for (unsigned stream = 0; stream < 4; ++stream) {
    const unsigned pause = dice.pick({1, 1, 4, 30});
    for (Cycle cycle = 2; cycle < cycles;) {
      Exchange exchange{.channel = kChannels[stream % 2],
                        .id = static_cast<std::uint16_t>(dice.below(ids)),
                        .address = dice.one_in(8) ? VP_SRAM_BASE : VP_DRAM_BASE + 8 * dice.below(16),
                        .bytes = dice.one_in(2) ? 1 + dice.below(8) : 8 * (1 + dice.below(most_beats))};
      const Cycle wait = dice.one_in(4) ? dice.below(5) : 0;
      (stream < 2 ? exchange.request : exchange.response) = cycle;
      (stream < 2 ? exchange.request_wait : exchange.response_wait) = wait;
      cycle += wait + (stream == 2 ? (exchange.bytes + 7) / 8 : 1) + dice.below(pause);
      exchanges.push_back(exchange);
    }
  }
  return exchanges;
}

SpuHistory watch_traffic(unsigned seed, Fidelity fidelity) {
  constexpr Cycle kCycles = 1000;
  Dice dice(seed);
  const FreshKernel kernel;
  Clock clock("clock", {.shuffle_seed = seed % 2});
  Spu spu("spu", clock,
          {.source_shift = dice.below(7),
           .source_mask = dice.below(16),
           .extra_delay = dice.below(15),
           .drop_every = dice.pick({0, 0, 7}),
           .fidelity = fidelity});
  LinkPlayer player("player", clock, spu.link);
  Recorder<EventPacket> packets;
  spu.events.bind(packets);
  for (const Exchange& exchange : random_traffic(dice, kCycles)) player.add(exchange);
  SpuHistory history;
  while (clock.elapsed() < kCycles + 100) {
    clock.run(1 + dice.below(50));
    history.counts.emplace_back(spu.counts().triggers, spu.counts().lost);
  }
  history.packets = packets.log;
  return history;
}

TEST(SpuTwin, SendsAndLosesTheSamePacketsAsTheRtlInRandomTraffic) {
  for (unsigned seed = 1; seed <= 60; ++seed) {
    SCOPED_TRACE(seed);
    const SpuHistory rtl = watch_traffic(seed, Fidelity::kRtl);
    const SpuHistory twin = watch_traffic(seed, Fidelity::kFast);
    ASSERT_GT(rtl.packets.size(), 50U);
    ASSERT_EQ(twin.packets, rtl.packets);
    ASSERT_EQ(twin.counts, rtl.counts);
  }
}

}  // namespace
}  // namespace vp::test
