#include <gtest/gtest.h>

#include "models/monitor/spu.h"
#include "tests/models/monitor/apmu_bench.h"
#include "tests/models/monitor/link_player.h"
#include "tests/support/rng.h"

namespace vp::test {
namespace {

struct SpuHistory {
  Recorder<EventPacket>::Log packets;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> counts;
};

/// Requests and responses that know nothing of each other, so that tables fill up and responses find no entry.
std::vector<Exchange> random_traffic(Rng& rng, Cycle cycles) {
  std::vector<Exchange> exchanges;
  const unsigned ids = rng.pick_word({1, 4, 512});
  const unsigned most_beats = rng.pick_word({1, 1, 8});
  for (unsigned stream = 0; stream < 4; ++stream) {
    const unsigned pause = rng.pick_word({1, 1, 4, 30});
    for (Cycle cycle = 2; cycle < cycles;) {
      Exchange exchange{.channel = kChannels[stream % 2],
                        .id = static_cast<std::uint16_t>(rng.below(ids)),
                        .address = rng.one_in(8) ? VP_SRAM_BASE : VP_DRAM_BASE + 8 * rng.below(16),
                        .bytes = rng.one_in(2) ? 1 + rng.below(8) : 8 * (1 + rng.below(most_beats))};
      const Cycle wait = rng.one_in(4) ? rng.below(5) : 0;
      (stream < 2 ? exchange.request : exchange.response) = cycle;
      (stream < 2 ? exchange.request_wait : exchange.response_wait) = wait;
      cycle += wait + (stream == 2 ? (exchange.bytes + 7) / 8 : 1) + rng.below(pause);
      exchanges.push_back(exchange);
    }
  }
  return exchanges;
}

SpuHistory watch_traffic(unsigned seed, Fidelity fidelity) {
  constexpr Cycle kCycles = 1000;
  Rng rng(seed);
  const FreshKernel kernel;
  Clock clock("clock", {.shuffle_seed = seed % 2});
  Spu spu("spu", clock,
          {.source_shift = rng.below(7),
           .source_mask = rng.below(16),
           .extra_delay = rng.below(15),
           .drop_every = rng.pick_word({0, 0, 7}),
           .fidelity = fidelity});
  LinkPlayer player("player", clock, spu.link);
  Recorder<EventPacket> packets;
  spu.events.bind(packets);
  for (const Exchange& exchange : random_traffic(rng, kCycles)) player.add(exchange);
  SpuHistory history;
  while (clock.elapsed() < kCycles + 100) {
    clock.run(1 + rng.below(50));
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
