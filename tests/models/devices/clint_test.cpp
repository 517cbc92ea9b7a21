#include "models/devices/clint.h"

#include <stdexcept>

#include "tests/models/devices/device_test.h"

namespace vp {
namespace {

constexpr std::uint64_t kAllOnes = ~std::uint64_t{0};
constexpr Address kMtime = VP_CLINT_BASE + VP_CLINT_MTIME;
constexpr Address msip_of(Address hart) { return VP_CLINT_BASE + VP_CLINT_MSIP + 4 * hart; }
constexpr Address mtimecmp_of(Address hart) { return VP_CLINT_BASE + VP_CLINT_MTIMECMP + 8 * hart; }

struct ClintTest : test::DeviceTest {
  ClintTest() {
    bus.port.socket.bind(clint.bus());
    clint.software.bind(software.input);
    clint.timer.bind(timer.input);
  }
  Clint clint{"clint", clock, VP_CLINT_BASE};
  test::LineProbe software{"software", clock};
  test::LineProbe timer{"timer", clock};
};
VP_INSTANTIATE_DEVICE_TEST(ClintTest);

TEST_P(ClintTest, SleepsForGoodOutOfReset) {
  EXPECT_EQ(clint.timer_due(3), kNever);
  EXPECT_EQ(bus.read64(mtimecmp_of(3)), kAllOnes);
  clock.run(5);
  EXPECT_EQ(clint.timer_due(3), kNever);
  EXPECT_EQ(timer.changes + software.changes, 0U);
  EXPECT_TRUE(clock.idle());
}

TEST_P(ClintTest, DrivesEachHartsSoftwareLineFromBitZero) {
  post_for(10, test::write_of(msip_of(2), 4, ~0U));
  expect_change(software, 11, 0, 0b0100);
  EXPECT_EQ(bus.read32(msip_of(2)), 1U);
  bus.write32(msip_of(0), 1);
  bus.run(test::write_of(msip_of(0) + 1, 1, 0));
  post_for(30, test::write_of(msip_of(2), 4, 2));
  expect_change(software, 31, 0b0101, 0b0001);
}

TEST_P(ClintTest, CountsAtHalfTheClockFromWhatWasWritten) {
  run_through(999);
  EXPECT_EQ(bus.peek32(kMtime), 499U);
  run_through(1000);
  EXPECT_EQ(bus.peek32(kMtime), 500U);

  post_for(1010, test::write_of(kMtime, 8, 0x500000007));
  const test::Transfer& read = post_for(1030, test::read_of(kMtime, 8));
  bus.drain();
  EXPECT_EQ(read.value(), 0x500000011U);
}

TEST_P(ClintTest, RaisesEachTimerLineInTheCycleThatItAnnounced) {
  bus.write64(mtimecmp_of(1), 500);
  bus.write64(mtimecmp_of(3), 100);
  EXPECT_EQ(clint.timer_due(1), 1001U);
  EXPECT_EQ(clint.timer_due(3), 201U);
  expect_change(timer, 201, 0, 0b1000);
  expect_change(timer, 1001, 0b1000, 0b1010);
  EXPECT_EQ(clint.timer_due(3), 201U);
  EXPECT_TRUE(clock.idle());
}

TEST_P(ClintTest, FollowsAComparatorThatMovesEitherWay) {
  bus.write64(mtimecmp_of(0), 1000);
  post_for(50, test::write_of(mtimecmp_of(0), 8, 0));
  expect_change(timer, 51, 0, 1);
  EXPECT_EQ(clint.timer_due(0), 51U);
  post_for(60, test::write_of(mtimecmp_of(0), 4, 200));
  expect_change(timer, 61, 1, 0);
  expect_change(timer, 401, 0, 1);
}

TEST_P(ClintTest, NeverComesDueBeyondTheLastCycle) {
  for (const std::uint64_t compare : {kAllOnes / 2, kAllOnes / 2 + 1, kAllOnes / 2 + 100, kAllOnes - 1}) {
    bus.write64(mtimecmp_of(0), compare);
    EXPECT_EQ(clint.timer_due(0), kNever) << std::hex << compare;
  }
  bus.write64(mtimecmp_of(0), kAllOnes / 2 - 1);
  EXPECT_EQ(clint.timer_due(0), kNever - 2);
  EXPECT_EQ(timer.changes, 0U);
}

TEST_P(ClintTest, LowersTheLinesWhenMtimeWraps) {
  post_for(10, test::write_of(kMtime, 8, kAllOnes - 100));
  expect_change(timer, 211, 0, 0b1111);
  expect_change(timer, 213, 0b1111, 0);
  EXPECT_EQ(clint.timer_due(0), kNever);
}

TEST_P(ClintTest, NeverShowsHalfOfA64BitAccess) {
  post_for(10, test::write_of(kMtime, 8, 0xFFFFFF00));
  post_for(20, test::write_of(mtimecmp_of(0), 8, 0xFFFFFFF0));
  post_for(30, test::write_of(mtimecmp_of(0), 8, 0x100001000));
  const test::Transfer& before_carry = post_for(521, test::read_of(kMtime, 8));
  bus.drain();
  EXPECT_EQ(before_carry.value(), 0xFFFFFFFFU);
  EXPECT_EQ(timer.changes, 0U);
}

TEST_P(ClintTest, FollowsADebuggersWriteAndRefusesAddressesOfOthers) {
  run_through(20);
  bus.poke(mtimecmp_of(2), {0, 0, 0, 0, 0, 0, 0, 0});
  expect_change(timer, 22, 0, 0b0100);
  EXPECT_THROW(bus.peek32(VP_CLINT_BASE + VP_CLINT_SIZE), std::runtime_error);
}

}  // namespace
}  // namespace vp
