// The board's bugs, against the figures that follow from its public sources.
#include <gmock/gmock.h>

#include "tests/models/monitor/apmu_bench.h"

namespace vp::test {
namespace {

using namespace rv32;

struct ErrataTest : testing::Test, ApmuBench {
  ErrataTest() : ApmuBench({.errata = true}) {}

  /// With the word before it that never runs.
  void run_linked(const Code& code) {
    start({nop(), code, spin()});
    clock.run(200);
  }

  /// What a counter that starts at 5 makes of the values 3, 9, 3 and 7, with L = 3.
  std::uint32_t result_of(unsigned opcode) {
    configure(0, select(1, 1), Operation{.opcode = opcode, .lower = 3}.event_info());
    bus.write32(counter(0), 5);
    Cycle cycle = now();
    for (const std::uint32_t info : {3, 9, 3, 7}) packets.put(cycle += 2, 1, {.id = 1, .info = info});
    return peek_in(cycle + 5, counter(0)) & VP_COUNTER_VALUE_MASK;
  }
};

TEST_F(ErrataTest, ThePeExecutesTheWordAfterItsPcFromEveryRelease) {
  constexpr Word kAuipcX2 = 0x117;
  start({addi(1, 0, 1), Code(kAuipcX2), li(3, VP_ISPM_BASE + 20), jr(3), addi(4, 0, 1), addi(4, 0, 2), spin()});
  for (int release = 0; release < 2; ++release) {
    clock.run(100);
    EXPECT_EQ(commits.front().second.pc, VP_ISPM_BASE);
    EXPECT_EQ(commits.front().second.instruction, kAuipcX2);
    EXPECT_EQ(x(2), VP_ISPM_BASE);
    EXPECT_EQ(commits.at(4).second.rd_value, 2U);
    bus.write32(VP_APMU_STATUS, VP_APMU_STATUS_HOLD);
    clock.run(20);
    commits.clear();
    bus.write32(VP_APMU_STATUS, 0);
  }
}

TEST_F(ErrataTest, TheLastWordOfTheIspmRunsAndThePcAfterItFaults) {
  constexpr Word kLastWord = VP_ISPM_BASE + VP_ISPM_SIZE - 4;
  load(addi(5, 0, 7), kLastWord);
  run_linked({li(1, kLastWord - 4), jr(1)});
  EXPECT_EQ(x(5), 7U);
  EXPECT_EQ(apmu.pe_status().first_trap, (PeTrap{.pc = kLastWord, .cause = 1, .tval = kLastWord}));
}

TEST_F(ErrataTest, StraightCodeTakesTwoCyclesAJumpFourOrFiveAndATakenBranchFiveOrSix) {
  run_linked({nop(), nop(), nop(), jump(4), nop(), branch(true), mul(1, 1, 1), jump(4), mul(1, 1, 1), branch(true),
              nop(), mulh(1, 1, 1), jump(4), mulh(1, 1, 1), branch(true), nop()});
  // From the end of the instruction before `word` to the start of the one after it, which takes `next` cycles.
  const auto cost = [&](unsigned word, Cycle own, Cycle next) {
    return commits_of(word + 1).front() - next - (commits_of(word).front() - own);
  };
  EXPECT_EQ(cost(1, 1, 1), 2U);
  const std::vector<Cycle> jumps = {cost(3, 2, 1), cost(7, 2, 3), cost(12, 2, 4)};
  const std::vector<Cycle> branches = {cost(5, 2, 3), cost(9, 2, 1), cost(14, 2, 1)};
  EXPECT_THAT(jumps, testing::AllOf(testing::Each(testing::AnyOf(4U, 5U)), testing::IsSupersetOf({4U, 5U})));
  EXPECT_THAT(branches, testing::AllOf(testing::Each(testing::AnyOf(5U, 6U)), testing::IsSupersetOf({5U, 6U})));
}

TEST_F(ErrataTest, APeInWfiSleepsAlthoughAFetchIsUnanswered) {
  run_linked(wfi());
  EXPECT_EQ(apmu.pe_status().wait, PeWait::kInterrupt);
  EXPECT_TRUE(clock.idle());
}

TEST_F(ErrataTest, KeepMinKeepsTheMaximumAndTheAddCmpPairCounts) {
  EXPECT_EQ(result_of(VP_OP_KEEP_MIN), 9U);
  EXPECT_EQ(result_of(VP_OP_ADD_CMP_EQ), 5U + 2);
  EXPECT_EQ(result_of(VP_OP_ADD_CMP_NEQ), 5U + 2);
  EXPECT_EQ(bus.read32(counter(0, VP_COUNTER_EVENT_INFO)) >> VP_INFO_OP_SHIFT & 0x1F, VP_OP_ADD_CMP_NEQ);
  EXPECT_EQ(result_of(VP_OP_ADD_CMP_GT), 5U + 9 + 7);
}

TEST_F(ErrataTest, ADisabledLineKeepsItsLevelUntilItIsEnabledAgain) {
  configure(3, 0, kIrqEnable);
  bus.write32(counter(3), kOverflow);
  configure(3, 0, 0);
  bus.write32(counter(3), 0);
  clock.run(20);
  EXPECT_THAT(interrupts.log, testing::ElementsAre(testing::Pair(testing::_, 1U << 3)));
  configure(3, 0, kIrqEnable);
  clock.run(20);
  EXPECT_EQ(interrupts.log.back().second, 0U);
}

TEST_F(ErrataTest, EachByteAddressOfAScratchpadIsAWordOfItsOwnToTheBus) {
  for (const Address word : {VP_ISPM_BASE + 0x100, VP_DSPM_BASE}) {
    bus.write32(word, 0x44332211);
    for (unsigned lane = 0; lane < 4; ++lane) bus.run(write_of(word + lane, 1, 0xA0 + lane));
    bus.run(write_of(word + 2, 2, 0xB3B2));
    EXPECT_EQ(bus.read32(word), 0x443322A0U);
    EXPECT_EQ(bus.run(read_of(word + 3, 1)).value(), 0xA3U);
  }
  run_linked({li(1, VP_DSPM_BASE), lw(2, 1), addi(3, 0, 0x55), sb(3, 1, 1), lhu(4, 1)});
  EXPECT_EQ(x(2), 0x443322A0U);
  EXPECT_EQ(x(4), 0x55A0U);
}

TEST(ErrataHang, AnAccessBeyondTheEvuPageNeverEndsAndAHoldDoesNotHelp) {
  for (const Word address : {Word{VP_DRAM_BASE}, Word{VP_ISPM_BASE}, Word{VP_EVU_BASE + VP_EVU_SIZE}}) {
    ApmuBench bench({.errata = true});
    bench.start({nop(), li(1, VP_EVU_BASE), sw(0, 1, VP_EVU_SIZE - 4), li(1, address), lw(2, 1), spin()});
    bench.clock.run(100);
    bench.bus.write32(VP_APMU_STATUS, VP_APMU_STATUS_HOLD);
    bench.clock.run(100);
    EXPECT_EQ(bench.outside.accesses.size(), 1U);
    EXPECT_EQ(bench.apmu.pe_status(), (PeStatus{.held = false,
                                                .pc = VP_ISPM_BASE + 20,
                                                .wait = PeWait::kHung,
                                                .hung_at = address,
                                                .instructions = 5,
                                                .first_trap = {}}));
  }
}

}  // namespace
}  // namespace vp::test
