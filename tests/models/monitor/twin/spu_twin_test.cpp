#include <gtest/gtest.h>

#include <deque>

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

template <typename Unit>
struct Counted final : Unit {
  using Unit::Unit;
  Cycle tick(Cycle now) override {
    ++ticks;
    return Unit::tick(now);
  }
  unsigned ticks = 0;
};

/// Two SPUs with random traffic, on ports 1 and 2 of an APMU.
struct Monitor {
  Monitor(Rng& rng, Cycle cycles, Fidelity fidelity, const ClockConfig& clock_config)
      : clock("clock", clock_config), apmu("apmu", clock, ApmuConfig{.fidelity = fidelity}) {
    for (const unsigned port : {1, 2}) {
      const SpuConfig config{.source_mask = 3, .extra_delay = rng.pick_word({0, 4, 14}), .fidelity = fidelity};
      Spu& spu = spus.emplace_back(sc_core::sc_gen_unique_name("spu"), clock, config);
      spu.events.bind(apmu.port(port));
      LinkPlayer& player = players.emplace_back(sc_core::sc_gen_unique_name("player"), clock, spu.link);
      for (const Exchange& exchange : random_traffic(rng, cycles)) player.add(exchange);
    }
    bus.port.socket.bind(apmu.bus());
    apmu.manager().bind(outside.port.socket);
    apmu.interrupts.bind(interrupts);
    clock.elaborate();
  }

  void poke32(Address address, std::uint32_t value) { bus.poke(address, write_of(address, 4, value).data); }

  FreshKernel kernel;
  Clock clock;
  BusDriver bus{"bus", clock};
  Counted<Apmu> apmu;
  OutsideMemory outside{"outside", clock};
  std::deque<Counted<Spu>> spus;
  std::deque<LinkPlayer> players;
  Recorder<InterruptLines> interrupts;
};

constexpr unsigned kWatchedCounters = 4;

void reconfigure(Monitor& monitor, Rng& rng, unsigned index) {
  const std::uint32_t event_sel = select(1 + rng.below(2), 1 + rng.below(4));
  const std::uint32_t operation = Operation{.opcode = rng.below(VP_OP_ADD_CMP_EQ), .end = 7, .lower = 8}.event_info();
  monitor.poke32(counter(index, VP_COUNTER_EVENT_SEL), rng.one_in(5) ? event_sel & 0xFFFF : event_sel);
  monitor.poke32(counter(index, VP_COUNTER_EVENT_INFO),
                 (rng.one_in(3) ? operation : 0) | (rng.one_in(8) ? kIrqEnable : 0));
  monitor.poke32(counter(index), rng.one_in(2) ? 0 : kOverflow - rng.below(20));
}

/// All that can be seen, while the PE sums a counter's readings and at times waits for another.
std::vector<std::uint64_t> watch_monitor(unsigned seed, Fidelity fidelity) {
  using namespace rv32;
  constexpr Cycle kCycles = 2000;
  Rng rng(seed);
  Monitor monitor(rng, kCycles, fidelity, {.sleep = seed % 5 != 0, .shuffle_seed = seed % 2});
  Code poll{cnt_rd(3, 0), r_type(0x33, 0, 0, 4, 4, 3), sw(4, 1), rng.one_in(3) ? cnt_wfp(0, 2) : nop()};
  for (unsigned count = rng.below(8); count > 0; --count) poll += r_type(0x33, 4, 1, 5, 4, 2);  // A slow division.
  const Code program{li(1, VP_DSPM_BASE), li(2, 2), poll, jump(-4 * static_cast<int>(poll.words.size()))};
  for (std::size_t word = 0; word < program.words.size(); ++word)
    monitor.poke32(VP_ISPM_BASE + 4 * word, program.words[word]);
  for (unsigned index = 0; index < kWatchedCounters; ++index) reconfigure(monitor, rng, index);
  if (!rng.one_in(3)) monitor.poke32(VP_APMU_STATUS, 0);

  std::vector<std::uint64_t> seen;
  while (monitor.clock.elapsed() < kCycles + 100) {
    monitor.clock.run(1 + rng.below(rng.one_in(2) ? 5 : 300));
    if (rng.one_in(2)) seen.push_back(monitor.apmu.port_counts(1 + rng.below(2)).delivered);
    if (rng.one_in(2)) seen.push_back(monitor.spus[rng.below(2)].counts().triggers);
    for (unsigned index = 0; index < kWatchedCounters && !rng.one_in(4); ++index)
      seen.push_back(monitor.bus.peek32(counter(index)));
    if (rng.one_in(3)) reconfigure(monitor, rng, rng.below(kWatchedCounters));
  }
  seen.insert(seen.end(),
              {monitor.bus.peek32(VP_DSPM_BASE), monitor.apmu.pe_status().instructions, monitor.spus[0].counts().lost});
  for (const auto& [cycle, lines] : monitor.interrupts.log) seen.insert(seen.end(), {cycle, lines});
  return seen;
}

TEST(SpuTwin, FallsBehindTheClockWithoutATrace) {
  for (unsigned seed = 1; seed <= 80; ++seed)
    ASSERT_EQ(watch_monitor(seed, Fidelity::kFast), watch_monitor(seed, Fidelity::kRtl)) << "seed " << seed;
}

TEST(SpuTwin, NeedsNoTickForACounterThatOnlyCounts) {
  Rng rng(1);
  Monitor monitor(rng, 2000, Fidelity::kFast, {});
  monitor.poke32(counter(0, VP_COUNTER_EVENT_SEL), select(1, 1));
  monitor.clock.run(2100);
  EXPECT_GT(monitor.bus.peek32(counter(0)) & VP_COUNTER_VALUE_MASK, 20U);
  EXPECT_LT(monitor.apmu.ticks + monitor.spus[0].ticks + monitor.spus[1].ticks, 10U);
}

}  // namespace
}  // namespace vp::test
