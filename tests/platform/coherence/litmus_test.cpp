#include "tests/platform/coherence/guests/litmus.h"

#include <gmock/gmock.h>

#include "tests/platform/coherence/coherent_run.h"

namespace vp::test {
namespace {

/// What the two sides of a test returned.
using Outcome = std::pair<unsigned, unsigned>;
using Outcomes = std::set<Outcome>;

// All that RISC-V's memory model allows. Either store-conditional may fail, as its units digit then says.
const std::array<Outcomes, kLitmusCount> kAllowed = {{
    /*kMessagePassing*/ {{0, 0}, {0, 1}, {0, 11}},
    /*kMessagePassingByAtomics*/ {{0, 0}, {0, 1}, {0, 11}},
    /*kStoreBuffering*/ {{0, 1}, {1, 0}, {1, 1}},
    /*kStoreBufferingUnfenced*/ {{0, 0}, {0, 1}, {1, 0}, {1, 1}},
    /*kOneLocation*/ {{11, 22}, {12, 22}, {22, 22}, {11, 21}, {11, 11}},
    /*kReservation*/ {{0, 0}, {1, 0}, {0, 1}, {1, 20}, {20, 1}, {1, 21}, {21, 1}},
    /*kReservationAgainstStore*/ {{0, 0}, {1, 0}, {10, 0}, {11, 0}},
    /*kSwap*/ {{0, 1}, {2, 0}},
}};

// What a hart without a partner sees.
constexpr std::array<unsigned, kLitmusCount> kAlone = {0, 0, 0, 0, 11, 1, 1, 0};

class LitmusTest : public testing::TestWithParam<Variant> {};

TEST_P(LitmusTest, ShowsNoForbiddenOutcome) {
  CoherentRun run(coherent("litmus.c", GetParam()));
  run.finish();
  const unsigned cores = GetParam().cores;
  using Rounds = std::array<std::uint8_t, LITMUS_ROUNDS>;
  const auto digits = run.read<std::array<std::array<Rounds, kLitmusCount>, VP_MAX_CORES>>("outcomes");
  using Line = std::array<std::uint32_t, 4>;
  const auto lines =
      run.read<std::array<std::array<std::array<Line, VP_MAX_CORES>, LITMUS_ROUNDS>, kLitmusCount>>("lines");

  std::array<Outcomes, kLitmusCount> seen;
  for (unsigned test = 0; test < kLitmusCount; ++test) {
    for (unsigned round = 0; round < LITMUS_ROUNDS; ++round) {
      if (cores % 2 != 0) {
        EXPECT_EQ(digits[cores - 1][test][round], kAlone[test]) << "test " << test;
      }
      for (unsigned first = 0; first + 1 < cores; first += 2) {
        const Outcome outcome = {digits[first][test][round], digits[first + 1][test][round]};
        seen[test].insert(outcome);
        const std::uint32_t x = lines[test][round][first][0];
        // No update is lost: a store-conditional that succeeded saw the last value before it.
        if (test == kReservation) {
          EXPECT_EQ(x, 2 * (outcome.first % 10 + outcome.second % 10));
        }
        if (test == kReservationAgainstStore) {
          EXPECT_EQ(x, outcome.first == 11 ? 3U : 1U);
        }
        if (test == kSwap) {
          EXPECT_EQ(x, outcome.first == 0 ? 2U : 1U);
        }
      }
    }
    if (cores == 1) continue;
    EXPECT_THAT(seen[test], testing::IsSubsetOf(kAllowed[test])) << "test " << test;
    EXPECT_GT(seen[test].size(), 1U) << "the sides of test " << test << " never raced";
  }
  if (cores == 1) return;
  EXPECT_THAT(seen[kStoreBufferingUnfenced], testing::Contains(Outcome(0, 0))) << "no reordering would show";
}

INSTANTIATE_TEST_SUITE_P(Seeds, LitmusTest,
                         testing::Values(Variant{0}, Variant{1}, Variant{2}, Variant{3}, Variant{0, 1}, Variant{1, 3},
                                         Variant{1, 8}, Variant{1, 4, true}, Variant{0, 8, true}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace vp::test
