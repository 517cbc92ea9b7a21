#include "models/devices/plic.h"

#include <stdexcept>

#include "tests/models/devices/device_test.h"

namespace vp {
namespace {

constexpr unsigned kFirst = VP_IRQ_COUNTER0;

constexpr Address priority_of(Address source) { return VP_PLIC_BASE + VP_PLIC_PRIORITY + 4 * source; }
constexpr Address pending_of(Address source) { return VP_PLIC_BASE + VP_PLIC_PENDING + source / 32 * 4; }
constexpr Address enable_of(Address context, Address source) {
  return VP_PLIC_BASE + VP_PLIC_ENABLE + context * VP_PLIC_ENABLE_STRIDE + source / 32 * 4;
}
constexpr Address threshold_of(Address context) {
  return VP_PLIC_BASE + VP_PLIC_THRESHOLD + context * VP_PLIC_CONTEXT_STRIDE;
}
constexpr Address claim_of(Address context) { return VP_PLIC_BASE + VP_PLIC_CLAIM + context * VP_PLIC_CONTEXT_STRIDE; }

struct PlicTest : test::DeviceTest {
  PlicTest() {
    bus.port.socket.bind(plic.bus());
    plic.contexts.bind(contexts.input);
  }
  void route(unsigned source, unsigned context, unsigned priority = 1) {
    bus.write32(priority_of(source), priority);
    bus.write32(enable_of(context, source), bus.read32(enable_of(context, source)) | 1U << source % 32);
  }
  bool pending(unsigned source) { return (bus.read32(pending_of(source)) >> source % 32 & 1) != 0; }
  void set_counters(InterruptLines levels) {
    counters.deliver(levels, clock.now() + 1);
    clock.run(2);
  }

  Plic plic{"plic", clock, VP_PLIC_BASE};
  Input<InterruptLines>& counters = plic.sources(kFirst);
  Input<InterruptLines>& uart = plic.sources(VP_IRQ_UART);
  test::LineProbe contexts{"contexts", clock};
};
VP_INSTANTIATE_DEVICE_TEST(PlicTest);

TEST_P(PlicTest, RaisesAContextOneCycleAfterItsSourceAndLowersItAfterTheClaim) {
  route(kFirst + 31, 7);
  counters.deliver(1U << 31, 40);
  expect_change(contexts, 41, 0, 1U << 7);

  const test::Transfer& claim = post_for(50, test::read_of(claim_of(7), 4));
  expect_change(contexts, 51, 1U << 7, 0);
  EXPECT_EQ(claim.value(), kFirst + 31);
  EXPECT_EQ(contexts.changes, 2U);
  clock.run(5);
  EXPECT_TRUE(clock.idle());
}

TEST_P(PlicTest, TellsObserversOfEachRequestAndClaimOnce) {
  struct Observer : PlicObserver {
    MOCK_METHOD(void, on_request, (unsigned, Cycle), (override));
    MOCK_METHOD(void, on_claim, (unsigned, unsigned, Cycle), (override));
  } observer;
  plic.add_observer(observer);
  EXPECT_CALL(observer, on_request(kFirst, 40));
  EXPECT_CALL(observer, on_claim(kFirst, 3, 50));
  EXPECT_CALL(observer, on_request(kFirst, 70));

  route(kFirst, 3);
  counters.deliver(1, 40);
  post_for(50, test::read_of(claim_of(3), 4));
  post_for(60, test::read_of(claim_of(3), 4));
  post_for(70, test::write_of(claim_of(3), 4, kFirst));
  run_through(80);
}

TEST_P(PlicTest, HoldsBackAHighLineFromTheClaimUntilTheCompletion) {
  route(kFirst, 0);
  set_counters(1);
  EXPECT_EQ(bus.read32(claim_of(0)), kFirst);
  EXPECT_FALSE(pending(kFirst));
  EXPECT_EQ(bus.read32(claim_of(0)), 0U);

  post_for(60, test::write_of(claim_of(0), 4, kFirst));
  expect_change(contexts, 61, 0, 1);
}

TEST_P(PlicTest, StaysQuietIfTheLineFallsInTheCycleOfTheCompletion) {
  route(kFirst, 0);
  set_counters(1);
  bus.read32(claim_of(0));
  counters.deliver(0, 50);
  post_for(50, test::write_of(claim_of(0), 4, kFirst));
  run_through(55);
  EXPECT_FALSE(pending(kFirst));
  EXPECT_EQ(contexts.changes, 2U);
}

TEST_P(PlicTest, KeepsAOneCyclePulsePendingUntilItIsClaimed) {
  uart.deliver(1, 5);
  uart.deliver(0, 6);
  run_through(10);
  EXPECT_TRUE(pending(VP_IRQ_UART));
  EXPECT_EQ(contexts.levels, 0U);

  route(VP_IRQ_UART, 1);
  bus.write32(claim_of(1), VP_IRQ_UART);
  EXPECT_EQ(contexts.levels, 2U) << "a completion is no claim";
  EXPECT_EQ(bus.read32(claim_of(1)), VP_IRQ_UART);
  EXPECT_FALSE(pending(VP_IRQ_UART));
}

TEST_P(PlicTest, ClaimsByPriorityThenByLowerIdAndNeverAtPriorityZero) {
  route(kFirst, 2, 1);
  route(kFirst + 1, 2, 0);
  route(kFirst + 2, 2, 5);
  route(kFirst + 9, 2, 5);
  set_counters(0x207);
  for (const unsigned source : {kFirst + 2, kFirst + 9, kFirst, 0U}) EXPECT_EQ(bus.read32(claim_of(2)), source);
  EXPECT_TRUE(pending(kFirst + 1));
}

TEST_P(PlicTest, MasksTheLineAtTheThresholdButNotTheClaim) {
  route(kFirst, 3, 4);
  bus.write32(threshold_of(3), 3);
  set_counters(1);
  post_for(50, test::write_of(threshold_of(3), 4, 4));
  expect_change(contexts, 51, 1U << 3, 0);
  EXPECT_EQ(bus.read32(claim_of(3)), kFirst);
}

TEST_P(PlicTest, GivesASharedSourceToTheFirstContextThatClaims) {
  route(kFirst, 0);
  route(kFirst, 4);
  set_counters(1);
  EXPECT_EQ(contexts.levels, 0x11U);
  EXPECT_EQ(bus.read32(claim_of(4)), kFirst);
  EXPECT_EQ(contexts.levels, 0U);
  EXPECT_EQ(bus.read32(claim_of(0)), 0U);
}

TEST_P(PlicTest, IgnoresTheCompletionOfASourceThatIsNotEnabledOrDoesNotExist) {
  route(kFirst, 0);
  set_counters(1);
  bus.read32(claim_of(0));
  bus.write32(claim_of(1), kFirst);
  bus.write32(claim_of(0), kFirst + VP_PLIC_NUM_SOURCES);
  EXPECT_FALSE(pending(kFirst));
}

TEST_P(PlicTest, KeepsEnableWordsApartAndHasNoSourceZero) {
  bus.write32(enable_of(5, 255), 0x80000001);
  bus.write32(enable_of(5, 0), ~0U);
  EXPECT_EQ(bus.read32(enable_of(5, 255)), 0x80000001U);
  EXPECT_EQ(bus.read32(enable_of(5, 0)), ~1U);
  EXPECT_EQ(bus.read32(enable_of(4, 0)), 0U);
  EXPECT_THROW(plic.sources(0), std::logic_error);
}

TEST_P(PlicTest, DropsBitsAndRegistersThatDoNotExist) {
  for (const Address address : {priority_of(255), threshold_of(7)}) {
    bus.write32(address, ~0U);
    EXPECT_EQ(bus.read32(address), VP_PLIC_MAX_PRIORITY);
  }
  for (const Address address : {priority_of(0), priority_of(256), pending_of(0), enable_of(0, 256), threshold_of(8)}) {
    bus.write32(address, ~0U);
    EXPECT_EQ(bus.read32(address), 0U) << std::hex << address;
  }
}

TEST_P(PlicTest, NeitherClaimsNorCompletesForADebugger) {
  route(kFirst, 0);
  set_counters(1);
  EXPECT_EQ(bus.peek32(claim_of(0)), kFirst);
  EXPECT_EQ(bus.read32(claim_of(0)), kFirst);
  bus.poke(claim_of(0), {kFirst, 0, 0, 0});
  clock.run(2);
  EXPECT_FALSE(pending(kFirst));
}

}  // namespace
}  // namespace vp
