#include <gmock/gmock.h>

#include "tests/models/monitor/apmu_bench.h"

namespace vp::test {
namespace {

using namespace rv32;
using testing::ElementsAre;
using testing::IsEmpty;

struct HoldTest : testing::Test, ApmuBench {};

TEST_F(HoldTest, ThePeIsHeldFromResetAndCostsTheHostNothing) {
  load(spin());
  clock.run(100);
  EXPECT_THAT(commits, IsEmpty());
  EXPECT_TRUE(apmu.pe_status().held);
  EXPECT_TRUE(clock.idle());
}

TEST_F(HoldTest, AReleaseStartsAtTheBootAddressWithItsLowByteCleared) {
  load({csrr(1, kMtvec), spin()}, VP_ISPM_BASE + 0x100);
  bus.write32(VP_APMU_BOOT_ADDRESS, VP_ISPM_BASE + 0x1F4);
  write_in(50, VP_APMU_STATUS, 0);
  run_to(100);
  EXPECT_EQ(commits.at(0).second.pc, VP_ISPM_BASE + 0x100U);
  EXPECT_EQ(commits.at(0).first, 54U);
  EXPECT_EQ(x(1), VP_ISPM_BASE + 0x101U);
  EXPECT_FALSE(apmu.pe_status().held);
}

TEST_F(HoldTest, AHoldStopsThePeAndKeepsItsRegisters) {
  start({addi(1, 1, 1), spin()});
  write_in(50, VP_APMU_STATUS, VP_APMU_STATUS_HOLD);
  run_to(100);
  EXPECT_LE(commits.back().first, 52U);
  EXPECT_TRUE(apmu.pe_status().held);
  EXPECT_TRUE(clock.idle());

  bus.write32(VP_APMU_STATUS, 0);
  clock.run(10);
  EXPECT_EQ(x(1), 2U);
}

TEST(ShortHold, AlwaysRestartsThePeOnce) {
  const Code divide = r_type(0x33, 4, 1, 4, 2, 2);
  const Code loop{lw(4, 2), sw(4, 3, 1), divide, cnt_rd(4, 0), branch(true), csrw(kMstatus, 0), jump(-24)};
  for (Cycle hold = 10; hold < 80; ++hold) {
    ApmuBench bench;
    bench.start({addi(1, 1, 1), li(2, VP_DSPM_BASE), li(3, VP_SRAM_BASE), loop});
    bench.write_in(hold, VP_APMU_STATUS, VP_APMU_STATUS_HOLD);
    bench.write_in(hold, VP_APMU_STATUS, 0);
    bench.run_to(200);
    EXPECT_EQ(bench.x(1), 2U) << "held in cycle " << hold;
    EXPECT_EQ(bench.apmu.pe_status().traps, 0U);
  }
}

TEST_F(HoldTest, AWaitOutlastsAHoldAndStillConsumesItsPendingBit) {
  start({li(1, 1), cnt_wfp(2, 1), addi(3, 0, 1), spin()});
  write_in(20, VP_APMU_STATUS, VP_APMU_STATUS_HOLD);
  run_to(50);
  EXPECT_FALSE(apmu.pe_status().held);
  EXPECT_EQ(apmu.pe_status().wait, PeWait::kPending);

  write_in(60, counter(0), kPending);
  EXPECT_EQ(peek_in(70, counter(0)), 0U);
  EXPECT_THAT(commits_of(2), ElementsAre(62));
  EXPECT_THAT(commits_of(3), IsEmpty());
  EXPECT_TRUE(apmu.pe_status().held);
}

TEST_F(HoldTest, AHoldThatEndsDuringAWaitRestartsThePeAfterIt) {
  start({addi(3, 3, 1), li(1, 1), cnt_wfp(2, 1), spin()});
  write_in(20, VP_APMU_STATUS, VP_APMU_STATUS_HOLD);
  write_in(30, VP_APMU_STATUS, 0);
  write_in(60, counter(0), kPending);
  run_to(60);
  EXPECT_EQ(x(3), 1U);
  run_to(100);
  EXPECT_EQ(x(3), 2U);
  EXPECT_THAT(commits_of(4), IsEmpty());
}

TEST_F(HoldTest, ThePeCanHoldItself) {
  start({li(1, VP_APMU_STATUS), li(2, VP_APMU_STATUS_HOLD), sw(2, 1), nop(), spin()});
  run_to(50);
  EXPECT_TRUE(apmu.pe_status().held);
  EXPECT_EQ(apmu.pe_status().pc, VP_ISPM_BASE + 16U);
}

TEST_F(HoldTest, AReleaseReturnsToMachineMode) {
  start({li(1, VP_ISPM_BASE + 20), csrw(kMepc, 1), csrw(kMstatus, 0), mret(), spin()});
  write_in(50, VP_APMU_STATUS, VP_APMU_STATUS_HOLD);
  write_in(60, VP_APMU_STATUS, 0);
  run_to(55);
  EXPECT_EQ(commits.back().second.privilege, 0);
  commits.clear();
  run_to(100);
  EXPECT_EQ(commits.at(0).second.privilege, 3);
}

TEST_F(HoldTest, NothingEndsAWfi) {
  start({wfi(), spin()});
  write_in(20, VP_APMU_STATUS, VP_APMU_STATUS_HOLD);
  write_in(30, VP_APMU_STATUS, 0);
  run_to(100);
  EXPECT_EQ(commits.size(), 1U);
  EXPECT_EQ(apmu.pe_status().wait, PeWait::kInterrupt);
  EXPECT_TRUE(clock.idle());
}

}  // namespace
}  // namespace vp::test
