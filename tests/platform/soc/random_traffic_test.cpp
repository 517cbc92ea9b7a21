#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "tests/platform/soc/memory_bench.h"

namespace vp::test {
namespace {

constexpr unsigned kManagers = VP_NUM_CORES + 1;
constexpr unsigned kPieceBytes = 16;
constexpr unsigned kPieces = 400;

/// Bursts of overlapping traffic through a tiny LLC. Pieces of one line belong to different managers, and within a
/// burst each piece is touched once, so a plain array says what every read must return. Returns each transfer's cycles.
std::vector<std::pair<Cycle, Cycle>> run_traffic(SocConfig config, unsigned seed) {
  std::mt19937 random(seed);
  config.llc = {.ways = 2U << random() % 2, .sets = 4, .lookup_cycles = 1 + random() % 3};
  config.dram = {.read_cycles = 2 + random() % 90, .write_cycles = 2 + random() % 9};
  config.crossbar = {.request_cycles = 2 + random() % 6, .response_cycles = 2 + random() % 6};
  config.ccu = {.reads = 1 + seed % 4,
                .snoop_cycles = 3 + random() % 5,
                .response_cycles = 1 + random() % 3,
                .release_cycles = 1 + random() % 3};
  MemoryBench bench(config);

  std::vector<std::uint64_t> reference(kPieces);
  std::vector<unsigned> pieces(kPieces);
  std::iota(pieces.begin(), pieces.end(), 0);
  std::vector<std::pair<Cycle, Cycle>> cycles;
  for (unsigned burst = 0; burst < 12; ++burst) {
    std::shuffle(pieces.begin(), pieces.end(), random);
    std::vector<std::pair<const Transfer*, std::uint64_t>> posted;
    for (const unsigned piece : std::span(pieces).first(100)) {
      const Address address = (piece % 8 == 0 ? VP_SRAM_BASE : VP_DRAM_BASE) + piece * kPieceBytes;
      const AxiFields fields = {.id = static_cast<std::uint16_t>(random() % 6),
                                .coherence = random() % 4 != 0 ? Coherence::kNone : Coherence::kCleanInvalid};
      const bool write = random() % 2 == 0;
      if (write) reference[piece] = random();
      Transfer transfer =
          write ? write_of(address, kPieceBytes, reference[piece], fields) : read_of(address, kPieceBytes, fields);
      transfer.not_before = bench.clock.elapsed() + random() % 50;
      const unsigned manager = piece % kManagers;
      posted.emplace_back(&(manager < VP_NUM_CORES ? bench.cores[manager] : bench.device).post(transfer),
                          reference[piece]);
    }
    bench.drain();
    for (const auto& [transfer, value] : posted) {
      EXPECT_EQ(transfer->value(), value) << "seed " << seed << ", address " << std::hex << transfer->address;
      cycles.emplace_back(transfer->sent, transfer->answered);
    }
  }
  return cycles;
}

TEST(RandomTrafficTest, GivesAReferenceMemorysDataOnTheSameCyclesHoweverItIsScheduled) {
  for (unsigned seed = 1; seed <= 12; ++seed) {
    const auto cycles = run_traffic({}, seed);
    SocConfig config;
    config.clock = {.sleep = false};
    EXPECT_TRUE(run_traffic(config, seed) == cycles) << "sleeping off, seed " << seed;
    config.clock = {.shuffle_seed = seed};
    EXPECT_TRUE(run_traffic(config, seed) == cycles) << "shuffled, seed " << seed;
  }
}

}  // namespace
}  // namespace vp::test
