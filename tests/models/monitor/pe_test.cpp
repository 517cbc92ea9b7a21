#include <gmock/gmock.h>

#include <fstream>
#include <iterator>

#include "tests/models/monitor/apmu_bench.h"

namespace vp::test {
namespace {

using namespace rv32;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::uint32_t kFetchFault = 1;
constexpr std::uint32_t kIllegalInstruction = 2;
constexpr std::uint32_t kLoadFault = 5;
constexpr std::uint32_t kStoreFault = 7;

struct PeTest : testing::Test, ApmuBench {
  void run(const Code& code) {
    start({code, spin()});
    clock.run(200);
  }
};

/// How many cycles `code` adds to a program, with x1 at the DSPM, x2 at a counter, x3 outside, and x4 = 1.
Cycle cost_of(const Code& code) {
  ApmuBench bench;
  bench.bus.write32(counter(0), kPending | kOverflow);
  bench.start({li(1, VP_DSPM_BASE), li(2, counter(1)), li(3, VP_SRAM_BASE), li(4, 1), csrr(10, kMcycle), code,
               csrr(11, kMcycle), spin()});
  bench.clock.run(100);
  return bench.x(11) - bench.x(10) - 1;
}

TEST(PeTiming, OrdinaryInstructions) {
  EXPECT_EQ(cost_of({nop(), nop(), nop(), nop(), nop()}), 5U);
  EXPECT_EQ(cost_of(jump(4)), 2U);
  EXPECT_EQ(cost_of(branch(true)), 3U);
  EXPECT_EQ(cost_of(branch(false)), 1U);
  EXPECT_EQ(cost_of(mul(5, 1, 2)), 3U);
  EXPECT_EQ(cost_of(mulh(5, 1, 2)), 4U);
}

TEST(PeTiming, AJumpToAnInstructionThatStraddlesTwoWordsTakesOneCycleMore) {
  // Skips a c.nop, then runs a 32-bit nop and another c.nop.
  EXPECT_EQ(cost_of({jump(6), Code(0x00130001), Code(0x00010000)}), 2U + 1U + 2U);
}

TEST(PeTiming, LoadsAndStores) {
  EXPECT_EQ(cost_of(lw(5, 1)), 2U);
  EXPECT_EQ(cost_of(sw(5, 1)), 2U);
  EXPECT_EQ(cost_of(lw(5, 1, 2)), 3U);
  EXPECT_EQ(cost_of(lw(5, 2)), 3U);
  EXPECT_EQ(cost_of(sw(5, 2)), 3U);
  EXPECT_EQ(cost_of(lw(5, 3)), 2U + 2U);  // The bench's memory answers 2 cycles after a request is sent.
}

TEST(PeTiming, CounterInstructionsTakeTwoCycles) {
  EXPECT_EQ(cost_of(cnt_rd(5, 4)), 2U);
  EXPECT_EQ(cost_of(cnt_wr(4, 4)), 2U);
  EXPECT_EQ(cost_of(cnt_wfp(5, 4)), 2U);
  EXPECT_EQ(cost_of(cnt_wfo(5, 4)), 2U);
  EXPECT_EQ(cost_of({cnt_rd(5, 4), cnt_wr(4, 5), cnt_wfo(5, 4), lw(5, 1), cnt_wfp(5, 4)}), 10U);
}

TEST(PeEncoding, MatchesTheBoardsExamples) {
  EXPECT_THAT((Code{cnt_rd(14, 15), cnt_wr(15, 14), cnt_wfp(17, 14), cnt_wfo(17, 14)}).words,
              ElementsAre(0x00078707, 0x00E79007, 0x00072887, 0x02072887));
}

TEST_F(PeTest, ReadsACounterWithoutItsPendingBit) {
  bus.write32(counter(31), kPending | kOverflow | 77);
  run({li(1, 30), li(2, 1), cnt_rd(3, 1, 2)});
  EXPECT_EQ(x(3), kOverflow | 77);
  EXPECT_EQ(bus.peek32(counter(31)), kPending | kOverflow | 77);
}

TEST_F(PeTest, WritesACounterAndLeavesPendingAndItsRegistersAlone) {
  bus.write32(counter(5), kPending);
  // The offset lies where other instructions have rd.
  run({li(1, 2), li(2, 0xFFFFFFF0), li(3, 123), cnt_wr(1, 3, 3), cnt_wr(1, 2, -1), addi(4, 3, 0)});
  EXPECT_EQ(bus.peek32(counter(5)), kPending | 123);
  EXPECT_EQ(bus.peek32(counter(1)), 0x7FFFFFF0U);
  EXPECT_EQ(x(4), 123U);
}

TEST_F(PeTest, AnIndexBeyondTheCountersReadsZeroAndWritesNothing) {
  bus.write32(counter(0), 9);
  run({li(1, 32), li(2, 5), cnt_wr(1, 1), cnt_rd(2, 1)});
  EXPECT_EQ(x(2), 0U);
  EXPECT_EQ(bus.peek32(counter(0)), 9U);
  EXPECT_EQ(apmu.pe_status().traps, 0U);
}

TEST_F(PeTest, WaitForPendingReturnsAndClearsOnlyTheMaskedBits) {
  for (const unsigned index : {0, 1, 31}) bus.write32(counter(index), kPending | 4);
  run({li(1, 0x80000000), li(2, 0b101), cnt_wfp(3, 1, 2)});
  EXPECT_EQ(x(3), 0x80000001U);
  EXPECT_EQ(bus.peek32(counter(0)), 4U);
  EXPECT_EQ(bus.peek32(counter(1)), kPending | 4);
  EXPECT_EQ(bus.peek32(counter(31)), 4U);
}

TEST_F(PeTest, WaitForOverflowIgnoresPendingAndClearsNothing) {
  bus.write32(counter(0), kPending);
  run({li(1, 0b11), cnt_wfo(2, 1)});
  EXPECT_EQ(apmu.pe_status(), (PeStatus{.held = false,
                                        .pc = VP_ISPM_BASE + 8,
                                        .wait = PeWait::kOverflow,
                                        .wait_mask = 0b11,
                                        .instructions = 2,
                                        .first_trap = {}}));

  bus.write32(counter(1), kPending | kOverflow);
  clock.run(5);
  EXPECT_EQ(x(2), 0b10U);
  EXPECT_EQ(bus.peek32(counter(1)), kPending | kOverflow);
  EXPECT_EQ(apmu.pe_status().wait, PeWait::kNone);
}

TEST(PeWaits, CompleteThreeCyclesAfterAPacketOrFourWithAnOperation) {
  for (const Code& wait : {cnt_wfp(2, 1), cnt_wfo(2, 1)}) {
    for (const auto& [event_info, delay] : {std::pair{0U, 3U}, {Operation{}.event_info(), 4U}}) {
      ApmuBench bench;
      bench.configure(0, select(1, 1), event_info);
      bench.bus.write32(counter(0), kOverflow - 1);
      bench.start({li(1, 1), wait, spin()});
      bench.packets.put(100, 1, {.id = 1, .info = 1});
      bench.run_to(200);
      EXPECT_THAT(bench.commits_of(2), ElementsAre(100 + delay));
    }
  }
}

TEST_F(PeTest, AnEmptyMaskWaitsForeverAndCostsTheHostNothing) {
  bus.write32(counter(0), kPending);
  run(cnt_wfp(1, 0));
  EXPECT_THAT(commits, IsEmpty());
  EXPECT_EQ(apmu.pe_status().wait, PeWait::kPending);
  EXPECT_TRUE(clock.idle());
}

TEST_F(PeTest, CycleCountersRunThroughAHoldAndAWait) {
  write_in(5000, counter(0), kPending);
  run_to(1000);
  start({li(1, 1), cnt_wfp(2, 1), csrr(3, kMcycle), csrr(4, kDataWaitCycles), csrr(5, kMinstret), spin()});
  run_to(6000);
  EXPECT_EQ(x(3), commits_of(3).at(0));
  EXPECT_EQ(x(4), commits_of(2).at(0) - commits_of(1).at(0) - 1);
  EXPECT_EQ(x(5), 5U);
}

TEST_F(PeTest, WritesEachHalfOfACycleCounterAndCarriesBetweenThem) {
  constexpr Word kHigh = 0x80;
  run({li(1, 7), li(2, -3), csrw(kMcycle + kHigh, 1), csrw(kMcycle, 2), csrr(3, kMcycle), csrr(4, kMcycle + kHigh),
       nop(), csrr(5, kMcycle + kHigh)});
  EXPECT_EQ(x(3), 0xFFFFFFFDU);
  EXPECT_EQ(x(4), 7U);
  EXPECT_EQ(x(5), 8U);
}

TEST_F(PeTest, ShiftsLeftByEveryAmount) {
  constexpr Word kPattern = 0x9E3779B1;
  Code code = li(1, kPattern);
  for (Word amount = 0; amount < 32; ++amount) code += i_type(0x13, 1, 2, 1, amount);
  run(code);
  for (Word amount = 0; amount < 32; ++amount) EXPECT_EQ(commits.at(2 + amount).second.rd_value, kPattern << amount);
}

TEST_F(PeTest, AnInhibitedCycleCounterStandsStillInAWait) {
  write_in(500, counter(0), kPending);
  start({li(1, 1), csrw(kMcountinhibit, 1), csrr(3, kMcycle), cnt_wfp(2, 1), csrr(4, kMcycle), spin()});
  run_to(600);
  EXPECT_EQ(x(4), x(3));
}

TEST(PeTraps, UndefinedCounterInstructionsAreIllegal) {
  for (const Code& code : {r_type(0x07, 3, 0, 1, 0, 0), r_type(0x07, 7, 0, 1, 0, 0), r_type(0x07, 2, 2, 1, 0, 0)}) {
    ApmuBench bench;
    bench.start({nop(), code});
    bench.clock.run(100);
    const PeStatus status = bench.apmu.pe_status();
    EXPECT_EQ(status.first_trap, (PeTrap{VP_ISPM_BASE + 4, kIllegalInstruction, code.words[0]}));
    // Each trap goes to the boot address, and only the nop retires.
    EXPECT_GT(status.traps, 10U);
    EXPECT_EQ(status.traps, bench.commits_of(1).size());
    EXPECT_EQ(status.instructions, bench.commits_of(0).size());
  }
}

TEST(PeTraps, AFetchOutsideTheIspmFaults) {
  for (const std::uint32_t target : {VP_ISPM_BASE + 256, VP_ISPM_BASE - 4, VP_DSPM_BASE}) {
    ApmuBench bench({.ispm_bytes = 256});
    bench.start({li(1, target), jr(1)});
    bench.clock.run(20);
    EXPECT_EQ(bench.apmu.pe_status().first_trap, (PeTrap{target, kFetchFault, target}));
  }
}

TEST(PeTraps, AnErrorResponseIsAnAccessFault) {
  for (const auto& [code, cause] : {std::pair{lw(2, 1), kLoadFault}, {sw(2, 1), kStoreFault}}) {
    ApmuBench bench;
    bench.start({li(1, OutsideMemory::kFaulty), code});
    bench.clock.run(20);
    EXPECT_EQ(bench.apmu.pe_status().first_trap, (PeTrap{VP_ISPM_BASE + 8, cause, OutsideMemory::kFaulty}));
  }
}

TEST_F(PeTest, ReachesTheDspmAndTheRegistersWithoutTheManagerPort) {
  poke32(VP_DSPM_BASE, 0xAABBCCDD);
  run({li(1, VP_DSPM_BASE), li(2, counter(3)), li(3, kPending | 0x11), sb(3, 1, 1), sw(3, 2), lw(4, 2), lw(5, 1)});
  EXPECT_EQ(x(4), kPending | 0x11);
  EXPECT_EQ(x(5), 0xAABB11DDU);
  EXPECT_THAT(outside.accesses, IsEmpty());
}

TEST_F(PeTest, SendsOnlyTheAddressedBytesThroughTheManagerPort) {
  constexpr Address kBase = VP_EVU_BASE;
  run({li(1, kBase), li(2, 0x44332211), sw(2, 1), sb(2, 1, 5), sh(2, 1, 6), lbu(3, 1, 2), lhu(4, 1, 6), lw(5, 1, 3)});
  using Access = OutsideMemory::Access;
  EXPECT_THAT(outside.accesses,
              ElementsAre(Access{kWrite, kBase, 4}, Access{kWrite, kBase + 5, 1}, Access{kWrite, kBase + 6, 2},
                          Access{kRead, kBase + 2, 1}, Access{kRead, kBase + 6, 2}, Access{kRead, kBase + 3, 1},
                          Access{kRead, kBase + 4, 3}));
  EXPECT_EQ(x(3), 0x33U);
  EXPECT_EQ(x(4), 0x2211U);
  EXPECT_EQ(x(5), 0x11110044U);
}

TEST_F(PeTest, KeepsOrderInALoadThatStraddlesTheStartOfTheDspm) {
  outside.bytes[VP_DSPM_BASE - 1] = 0x11;
  poke32(VP_DSPM_BASE, 0x55443322);
  run({li(1, VP_DSPM_BASE), lw(2, 1, -1)});
  EXPECT_EQ(x(2), 0x44332211U);
}

TEST(PeTiming, YieldsTheDspmAndTheRegistersToTheBus) {
  for (const Address address : {Address{VP_DSPM_BASE}, counter(0)}) {
    ApmuBench bench;
    bench.start({li(1, address), nop(), nop(), nop(), nop(), lw(2, 1), spin()});
    bench.run_to(7);
    const Cycle alone = address == VP_DSPM_BASE ? 10 : 11;
    bench.write_in(alone - 1, address, 42);
    bench.run_to(30);
    EXPECT_THAT(bench.commits_of(6), ElementsAre(alone + 1));
    EXPECT_EQ(bench.x(2), 42U);
  }
}

TEST_F(PeTest, RunsCorrectlyWhileTheBusReadsTheIspm) {
  constexpr int kSteps = 100;
  Code code{};
  for (int step = 0; step < kSteps; ++step) code += {addi(1, 1, 1), jump(8), addi(1, 1, 1000)};
  start({code, spin()});
  for (std::size_t word = 0; word < code.words.size(); ++word) {
    ASSERT_EQ(bus.read32(VP_ISPM_BASE + 4 * word), code.words[word]);
  }
  EXPECT_EQ(x(1), unsigned{kSteps});
}

TEST_F(PeTest, ReportsEachCommit) {
  constexpr Word kTwoCompressedIncrements = 0x01090109;  // c.addi x2, 2
  run({li(1, VP_DSPM_BASE), Code(kTwoCompressedIncrements), sw(2, 1, 6), csrr(3, kMhartid)});
  const PeCommit& compressed = commits.at(3).second;
  EXPECT_EQ(compressed.pc, VP_ISPM_BASE + 10U);
  EXPECT_TRUE(compressed.compressed);
  EXPECT_EQ(compressed.instruction, addi(2, 2, 2).words[0]);
  EXPECT_EQ(compressed.privilege, 3);
  const PeCommit& store = commits.at(4).second;
  EXPECT_FALSE(store.compressed);
  EXPECT_EQ(store.rd, 0);
  EXPECT_EQ(store.memory_address, VP_DSPM_BASE + 6U);
  EXPECT_EQ(store.store_data, 4U);
  EXPECT_EQ(x(3), 1U);
}

TEST_F(PeTest, RunsCompiledCodeThatUsesTheSdksInstructions) {
  std::ifstream image(VP_PE_PROGRAM, std::ios::binary);
  ASSERT_TRUE(image);
  bus.poke(VP_ISPM_BASE, {std::istreambuf_iterator<char>(image), {}});
  configure(2, select(1, 1), Operation{}.event_info());
  bus.write32(VP_APMU_STATUS, 0);
  std::uint32_t sum_of_squares = 0;
  for (std::uint32_t sample = 1; sample <= 10; ++sample) {
    packets.put(now() + 100 * Cycle{sample}, 1, {.id = 1, .info = 7 * sample});
    sum_of_squares += 49 * sample * sample;
  }
  clock.run(1200);
  EXPECT_EQ(bus.peek32(counter(0)), sum_of_squares / 10);
  EXPECT_EQ(apmu.pe_status().wait, PeWait::kOverflow);

  bus.write32(counter(9), kOverflow);
  clock.run(20);
  EXPECT_EQ(bus.peek32(VP_DSPM_BASE), 1U << 9);
}

}  // namespace
}  // namespace vp::test
