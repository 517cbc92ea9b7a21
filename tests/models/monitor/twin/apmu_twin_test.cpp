#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

#include "models/isa/instruction.h"
#include "tests/models/monitor/apmu_bench.h"
#include "tests/models/monitor/twin/apmu_pair.h"
#include "tests/models/monitor/twin/random_programs.h"

namespace vp::test {
namespace {

/// VP_TEST_EFFORT multiplies the number of seeds.
unsigned seeds(unsigned usual) {
  const char* effort = std::getenv("VP_TEST_EFFORT");
  return effort == nullptr ? usual : usual * std::stoul(effort);
}

/// The parameter is ApmuConfig::errata.
struct RandomApmuTwin : testing::TestWithParam<bool> {};
INSTANTIATE_TEST_SUITE_P(, RandomApmuTwin, testing::Bool(),
                         [](const auto& test) { return test.param ? "Errata" : "Intended"; });

TEST_P(RandomApmuTwin, CountsRandomEventsAndServesTheBusAsTheRtlDoes) {
  std::uint64_t interrupt_changes = 0;
  for (unsigned seed = 1; seed <= seeds(40); ++seed) {
    Rng rng(seed);
    ApmuPair both({.errata = GetParam()}, rng, false, false);
    const Stimulus stimulus{
        .packets = rng.pick_word({1, 2, 9}), .bus = rng.pick_word({1, 4, 30}), .looks = 20, .pokes = 4};
    ASSERT_NO_THROW(both.configure(); both.run(4000, stimulus)) << "seed " << seed;
    interrupt_changes += both.interrupt_changes();
  }
  EXPECT_GT(interrupt_changes, 1000U);
}

TEST_P(RandomApmuTwin, RunsRandomInstructionsInLockStepWithIbex) {
  std::set<isa::Op> retired;
  std::set<std::uint32_t> causes;
  std::size_t commits = 0;
  for (unsigned seed = 1; seed <= seeds(250); ++seed) {
    Rng rng(seed);
    const ApmuConfig config{.ispm_bytes = rng.pick_word({1024, 4096, 4096, 16384}),
                            .dspm_bytes = rng.pick_word({1024, 4096}),
                            .errata = GetParam()};
    ApmuPair both(config, rng, seed % 4 == 0, seed % 3 != 0);
    const Stimulus stimulus{.packets = rng.pick_word({2, 6}),
                            .bus = rng.pick_word({2, 8, 40}),
                            .looks = rng.pick_word({1, 30}),
                            .holds = rng.pick_word({8, 100}),
                            .pokes = 200};
    ASSERT_NO_THROW(both.configure(); both.start(random_instructions(rng, config)); both.run(3000, stimulus))
        << "seed " << seed;
    commits += both.rtl_commits().seen.size();
    for (const auto& [cycle, commit] : both.rtl_commits().seen) {
      if (commit.trap) causes.insert(commit.trap->cause);
      if (!commit.trap) retired.insert(isa::decode(commit.instruction, isa::Isa::kRv32ImcCounters).op);
    }
  }
  EXPECT_GT(commits, 100'000U);
  EXPECT_EQ(causes, (std::set<std::uint32_t>{1, 2, 3, 5, 7, 8, 11}));
  // Every operation but `ecall` and `ebreak`, and `dret`, which retires before it traps.
  EXPECT_EQ(retired.size(), 43U);
}

TEST_P(RandomApmuTwin, SkipsTheTurnsOfWaitingLoopsExactly) {
  std::size_t executed = 0;
  std::size_t stepped = 0;
  for (unsigned seed = 1; seed <= seeds(120); ++seed) {
    Rng rng(seed);
    const ApmuConfig config{.errata = GetParam()};
    ApmuPair both(config, rng, true, seed % 3 != 0);
    const Stimulus stimulus{.packets = rng.pick_word({0, 4, 60}),
                            .bus = rng.pick_word({150, 1500}),
                            .looks = rng.pick_word({50, 2000}),
                            .holds = 6,
                            .pokes = 8};
    ASSERT_NO_THROW(both.configure(); both.start(random_loops(rng, config)); both.run(8000, stimulus))
        << "seed " << seed;
    executed += both.rtl_commits().seen.size();
    stepped += both.twin_commits().seen.size();
  }
  EXPECT_GT(executed - stepped, 50'000U);
}

TEST_P(RandomApmuTwin, RunsAheadOfTheClockAndTakesItBackExactly) {
  std::size_t executed = 0;
  std::size_t replayed = 0;
  for (unsigned seed = 1; seed <= seeds(60); ++seed) {
    Rng rng(seed);
    const ApmuConfig config{.errata = GetParam()};
    ApmuPair both(config, rng, seed % 2 == 0, true);
    const Stimulus stimulus{.packets = rng.pick_word({3, 40, 700}),
                            .bus = rng.pick_word({40, 600}),
                            .looks = rng.pick_word({7, 300, 3000}),
                            .holds = 60,
                            .pokes = 8};
    ASSERT_NO_THROW(both.configure(); both.start(random_polls(rng, config)); both.run(8000, stimulus))
        << "seed " << seed;
    executed += both.twin_commits().seen.size();
    replayed += both.twin_commits().batched;
  }
  EXPECT_GT(replayed, executed / 3);
}

struct SpinningPe : testing::Test, ApmuBench {
  SpinningPe() : ApmuBench({}, {}, Fidelity::kFast) {}
  bool can_miss(const PeLoop& /*loop*/) const override { return true; }
};

TEST_F(SpinningPe, WaitsAHundredMillionCyclesInAFewSteps) {
  using namespace rv32;
  constexpr Word kDeadline = 100'000'000;
  constexpr Word kBackWhileX2IsBelowX1 = 0xFE116EE3;
  start({li(1, kDeadline), csrr(2, kMcycle), Code(kBackWhileX2IsBelowX1), cnt_wfp(0, 0)});
  run_to(kDeadline + 100);
  // A turn is 4 cycles, and the first reads 5.
  EXPECT_EQ(x(2), kDeadline + 1);
  EXPECT_EQ(apmu.pe_status().instructions, 2 + kDeadline / 2);
  EXPECT_LT(commits.size(), 30U);
}

// The twin is not woken for a packet that is not urgent at the time that it is announced.
TEST(ApmuTwin, CountsPacketsThatWereOnTheirWayWhenTheirCounterWasSetUp) {
  for (const Fidelity fidelity : {Fidelity::kRtl, Fidelity::kFast}) {
    ApmuBench bench({}, {}, fidelity);
    bench.write_in(102, counter(0, VP_COUNTER_EVENT_SEL), select(1, 1));
    bench.run_to(100);
    for (const Cycle cycle : {102, 103, 114}) bench.apmu.port(1).deliver({.id = 1}, cycle);
    EXPECT_EQ(bench.peek_in(200, counter(0)), kPending | 2);

    bench.apmu.port(2).deliver({.id = 1}, 214);
    bench.poke32(counter(1, VP_COUNTER_EVENT_SEL), select(2, 1));
    bench.run_to(214);
    EXPECT_EQ(bench.apmu.port_counts(2).delivered, 0U);
    EXPECT_EQ(bench.peek_in(300, counter(1)), kPending | 1);
    EXPECT_EQ(bench.apmu.port_counts(2).delivered, 1U);
  }
}

}  // namespace
}  // namespace vp::test
