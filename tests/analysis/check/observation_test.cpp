#include "tests/analysis/check/helpers.h"

namespace vp::cone {
namespace {

TEST(Observation, KeepsExactTotalsBeyond64BitsInBoundedBlocks) {
  Observation observation(2);
  for (std::uint64_t index = 0; index < 5001; ++index) observation.add(Counts{UINT64_MAX, index});

  EXPECT_EQ(observation.samples(), 5001u);
  EXPECT_EQ(observation.totals(), (Vector{mpz_class(UINT64_MAX) * 5001, 5000 * 5001 / 2}));
  EXPECT_EQ(observation.block_length(), 8u);
  EXPECT_EQ(observation.blocks(), 626u);
  EXPECT_EQ(observation.totals(1, 2)[1], 8 + 9 + 10 + 11 + 12 + 13 + 14 + 15);
  EXPECT_EQ(observation.totals(625, 626)[1], 5000);
}

TEST(Observation, DropsACounterThatOneSampleLacks) {
  const Observation observation = observe({{1, 2}, {3, std::nullopt}, {5, 6}});
  EXPECT_TRUE(observation.measured(0));
  EXPECT_FALSE(observation.measured(1));
  EXPECT_EQ(observation.totals(), (Vector{9, 0}));
}

TEST(Observation, FindsASmallVarianceInHugeCounts) {
  constexpr std::uint64_t kHuge = 1ULL << 63;
  EXPECT_DOUBLE_EQ(observe({{kHuge}, {kHuge - 2}, {kHuge + 2}}).variance(0), 4);
}

}  // namespace
}  // namespace vp::cone
