#include <random>

#include "tests/analysis/check/helpers.h"

namespace vp::cone {
namespace {

TEST(Observation, KeepsExactTotalsBeyond64BitsInBoundedBlocks) {
  Observation observation(2);
  for (std::uint64_t index = 0; index < 5001; ++index) observation.add(Counts{UINT64_MAX, index});

  EXPECT_EQ(observation.samples(), 5001u);
  EXPECT_EQ(observation.totals(), (Vector{mpz_class(UINT64_MAX) * 5001, 5000 * 5001 / 2}));
  EXPECT_EQ(observation.block_length(), 8u);
  const std::vector<Observation::Sum> sums = observation.having({false, true}).sums[1];
  ASSERT_EQ(sums.size(), 626u);
  EXPECT_EQ(to_integer(sums[1]), 8 + 9 + 10 + 11 + 12 + 13 + 14 + 15);
  EXPECT_EQ(to_integer(sums[625]), 5000);
}

TEST(Observation, KeepsACounterThatOneSampleLacks) {
  const Observation observation = observe({{1, 2}, {3, std::nullopt}, {5, 6}});
  EXPECT_EQ(observation.samples_with(1), 2u);
  EXPECT_EQ(observation.totals(), (Vector{9, 8}));
  EXPECT_EQ(observation.having({true, true}).stretches, 2u);
  EXPECT_EQ(observation.having({true, false}).stretches, 1u);
}

// With 3 counters every set has its own group. With 12, the rarest share one and lose some counts.
TEST(Observation, SumsJustTheSamplesThatHaveTheCountersInLongTraces) {
  for (const std::size_t counters : {3, 12}) {
    std::mt19937_64 random(1);
    Observation observation(counters);
    std::uint64_t with_both = 0;
    while (observation.samples() < 100'000) {
      Counts sample(counters, 7);
      for (auto& count : sample) {
        if (random() % 10 == 0) count.reset();
      }
      with_both += sample[0] && sample[1];
      observation.add(sample);
    }
    CounterSet both(counters);
    both[0] = both[1] = true;
    const Observation::Selection selection = observation.having(both);
    EXPECT_LE(selection.samples, with_both);
    EXPECT_GE(selection.samples, counters == 3 ? with_both : with_both * 9 / 10);
    for (std::size_t block = 0; block < selection.blocks.size(); ++block) {
      ASSERT_EQ(to_integer(selection.sums[0][block]), 7 * selection.blocks[block].samples);
      ASSERT_EQ(to_integer(selection.sums[1][block]), 7 * selection.blocks[block].samples);
    }
  }
}

TEST(Observation, FindsASmallVarianceInHugeCounts) {
  constexpr std::uint64_t kHuge = 1ULL << 63;
  EXPECT_DOUBLE_EQ(observe({{kHuge}, {kHuge - 2}, {kHuge + 2}}).variance(0), 4);
}

}  // namespace
}  // namespace vp::cone
