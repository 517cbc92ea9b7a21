#include "platform/soc/latency_split.h"

#include <gtest/gtest.h>

#include <deque>
#include <random>

#include "platform/soc/soc_builder.h"
#include "tests/support/bus_driver.h"
#include "tests/support/empty_cache.h"
#include "tests/support/kernel.h"

namespace vp {

void PrintTo(const LatencyParts<Cycle>& parts, std::ostream* out) {
  *out << "wait " << parts.ccu_wait << ", path " << parts.path << ", LLC " << parts.llc << ", DRAM " << parts.dram;
}

namespace test {
namespace {

using Parts = LatencyParts<Cycle>;

constexpr AxiFields kSnoopedFill = {.id = 7, .coherence = Coherence::kReadShared};
constexpr AxiFields kUnsnooped = {.id = 7, .coherence = Coherence::kNone};
/// The table of docs/hardware.md: a hit spends 6 of its 29 cycles in the LLC, and a miss 5 more there and 13 in DRAM.
constexpr Parts kHitParts = {0, 23, 6, 0};
constexpr Parts kMissParts = {0, 23, 11, 13};

/// The memory system with a driver for each core, and the taps that the SoC has.
struct SplitBench : FreshKernel, SocBuilder {
  explicit SplitBench(const SocConfig& config = {}) : SocBuilder(config, {}) {
    memory.llc.memory().bind(memory_link.in);
    memory_link.out.bind(memory.dram.bus());
    memory_link.add_observer(split.memory_link());
    memory.llc_link.add_observer(split.llc_link());
    for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
      const std::string number = std::to_string(core);
      Tap& link = links.emplace_back(("link" + number).c_str(), clock);
      link.add_observer(split.core_link(core));
      cores.emplace_back(("core" + number).c_str(), clock).port.socket.bind(link.in);
      add_core(core, link.out, caches.emplace_back(("cache" + number).c_str(), clock).snoops);
    }
  }

  void drain() {
    for (BusDriver& core : cores) core.drain();
    clock.run(10);
  }

  /// The parts of one read of core 2, beside whatever has been posted.
  Parts parts_of(Address offset, AxiFields fields = kSnoopedFill) {
    const Parts before = split.sums(2);
    const Transfer& read = cores[2].post(read_of(VP_DRAM_BASE + offset, 16, fields));
    drain();
    const Parts parts = split.sums(2) - before;
    EXPECT_EQ(parts.total(), read.latency());
    return parts;
  }

  LatencySplit split;
  Tap memory_link{"memory_link", clock};
  std::deque<Tap> links;
  std::deque<BusDriver> cores;
  std::deque<EmptyCache> caches;
};

TEST(LatencySplitTest, SplitsAMissAndAHit) {
  SplitBench bench;
  EXPECT_EQ(bench.parts_of(16), kMissParts);
  EXPECT_EQ(bench.parts_of(32), kHitParts);
}

TEST(LatencySplitTest, EachDelayLandsInItsOwnPart) {
  SocConfig config;
  config.crossbar.response_cycles += 100;
  config.llc.lookup_cycles += 20;
  config.dram.read_cycles += 3;
  EXPECT_EQ(SplitBench(config).parts_of(0) - kMissParts, (Parts{0, 100, 20, 3}));
}

TEST(LatencySplitTest, AnEvictionCountsAsDram) {
  SocConfig config;
  config.llc.ways = config.llc.sets = 2;
  SplitBench bench(config);
  for (const Address offset : {0, 128}) bench.cores[0].run(write_of(VP_DRAM_BASE + offset, 16, 1, kUnsnooped));
  bench.drain();
  EXPECT_EQ(bench.parts_of(256) - kMissParts, (Parts{0, 0, 0, 13}));
}

TEST(LatencySplitTest, AnotherCoresMissIsAWaitUnlessReadsOverlap) {
  for (const unsigned reads : {1, 4}) {
    SocConfig config;
    config.ccu.reads = reads;
    SplitBench bench(config);
    bench.parts_of(0);
    bench.cores[1].post(read_of(VP_DRAM_BASE + 4096, 16, kSnoopedFill));
    bench.clock.run(1);
    const Parts delay = bench.parts_of(0) - kHitParts;
    EXPECT_EQ(delay, Parts{delay.ccu_wait});
    // It came a cycle after the other, which is held for its whole miss, or only for its snoop round.
    EXPECT_EQ(delay.ccu_wait, reads == 1 ? 46 : config.ccu.snoop_cycles);
  }
}

TEST(LatencySplitTest, TheMissOfAWriteWithTheSameIdIsNotTheReadsOwn) {
  SplitBench bench;
  bench.parts_of(0);
  bench.cores[2].post(write_of(VP_DRAM_BASE + 4096, 16, 1, kUnsnooped));
  bench.clock.run(1);
  const Parts parts = bench.parts_of(0, kUnsnooped);
  EXPECT_GT(parts.llc, kHitParts.llc);
  EXPECT_EQ(parts.dram, 0U);
}

TEST(LatencySplitTest, AnUpgradeNeverReachesTheLlcAndLeavesNothingBehind) {
  SplitBench bench;
  bench.cores[2].run(read_of(VP_DRAM_BASE, 8, {.id = 8, .coherence = Coherence::kCleanUnique}));
  bench.drain();
  EXPECT_GT(bench.split.sums(2).path, 0U);
  EXPECT_EQ(bench.split.sums(2), (Parts{.path = bench.split.sums(2).path}));
  EXPECT_EQ(bench.parts_of(0, {.id = 9, .coherence = Coherence::kReadShared}), kMissParts);
}

std::array<Parts, VP_NUM_CORES> parts_of_random_traffic(std::uint32_t shuffle_seed) {
  SocConfig config;
  config.clock.shuffle_seed = shuffle_seed;
  config.ccu.reads = 4;
  config.llc.ways = config.llc.sets = 2;
  SplitBench bench(config);
  std::mt19937 random(1);
  const auto address = [&random] { return VP_DRAM_BASE + random() % 64 * 16; };
  std::array<Cycle, VP_NUM_CORES> latencies{};
  for (unsigned round = 0; round < 300; ++round) {
    std::vector<std::pair<unsigned, const Transfer*>> reads;
    for (unsigned turn = 0; turn < VP_NUM_CORES; ++turn) {
      const unsigned core = (round + turn) % VP_NUM_CORES;  // The first never waits.
      BusDriver& driver = bench.cores[core];
      reads.emplace_back(core, &driver.post(read_of(address(), 16, kSnoopedFill)));
      reads.emplace_back(core, &driver.post(read_of(address(), 16, {.id = 0, .coherence = Coherence::kNone})));
      driver.post(write_of(address(), 16, round, kUnsnooped));
      bench.clock.run(random() % 20 + 1);
    }
    bench.drain();
    for (const auto& [core, read] : reads) latencies[core] += read->latency();
  }
  std::array<Parts, VP_NUM_CORES> sums;
  for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
    const Parts& sum = sums[core] = bench.split.sums(core);
    EXPECT_EQ(sum.total(), latencies[core]);
    for (const Cycle part : {sum.ccu_wait, sum.path, sum.llc, sum.dram}) {
      EXPECT_GT(part, 0U);
      EXPECT_LT(part, latencies[core]);
    }
  }
  return sums;
}

TEST(LatencySplitTest, ThePartsAddUpInAnyOrderOfTicks) {
  EXPECT_EQ(parts_of_random_traffic(0), parts_of_random_traffic(7));
}

}  // namespace
}  // namespace test
}  // namespace vp
