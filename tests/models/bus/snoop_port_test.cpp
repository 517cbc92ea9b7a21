#include "models/bus/snoop_port.h"

#include <gtest/gtest.h>

#include "tests/support/empty_cache.h"
#include "tests/support/kernel.h"

namespace vp {
namespace {

struct SnoopPortTest : testing::Test {
  SnoopPortTest() { cache.snoops.connect(unit); }

  test::FreshKernel kernel;
  Clock clock{"clock"};
  test::EmptyCache unit{"unit", clock};
  test::EmptyCache cache{"cache", clock};
  SnoopPort& port = cache.snoops;
};

TEST_F(SnoopPortTest, HasNoSnoopBeforeTheFirst) {
  EXPECT_EQ(port.poll(0, true), nullptr);
  EXPECT_EQ(port.poll(1, true), nullptr);
}

TEST_F(SnoopPortTest, AnswersForACacheThatSleepsWithoutTheLine) {
  port.send({.line = 0x80}, 4);
  EXPECT_EQ(port.answer(6), nullptr);
  ASSERT_NE(port.answer(7), nullptr);
  EXPECT_FALSE(port.answer(7)->hit);
}

TEST_F(SnoopPortTest, LeavesTheAnswerToACacheThatWakesInTime) {
  port.send({.line = 0x80}, 4);
  EXPECT_EQ(port.poll(3, true), nullptr);
  ASSERT_NE(port.poll(5, true), nullptr);
  EXPECT_EQ(port.answer(9), nullptr);
  const L1Line line{1, 2};
  port.give_answer(line.data(), true, 9);
  ASSERT_NE(port.answer(10), nullptr);
  EXPECT_EQ(port.answer(10)->data, line);
}

}  // namespace
}  // namespace vp
