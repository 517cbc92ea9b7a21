#include <gmock/gmock.h>

#include <array>
#include <optional>
#include <random>

#include "tests/models/monitor/apmu_bench.h"

namespace vp::test {
namespace {

using namespace rv32;
using testing::ElementsAre;
using testing::Pair;

struct CounterTest : testing::Test, ApmuBench {
  /// What a counter holds after these packets, all in one cycle.
  std::uint32_t after(std::initializer_list<std::pair<unsigned, EventPacket>> arrivals, unsigned index = 0) {
    for (const auto& [port, packet] : arrivals) packets.put(now() + 1, port, packet);
    return peek_in(now() + 4, counter(index));
  }
};

/// The new value of a counter, or nothing if the operation's condition fails.
std::optional<std::uint32_t> apply(const Operation& operation, std::uint32_t count, std::uint32_t info) {
  std::uint32_t x = 0;
  for (unsigned bit = operation.start; bit <= operation.end; ++bit) x |= (info >> bit & 1) << (bit - operation.start);
  const std::uint32_t low = operation.lower;
  const bool in_range = low <= x && x <= operation.upper;
  const std::array<bool, 8> comparisons = {x == low, x != low, (x < low), (x > low),
                                           x <= low, x >= low, in_range,  !in_range};

  if (operation.opcode == 0) return count + x;
  if (operation.opcode == 1 && x > count) return x;
  if (operation.opcode == 2 && x < count) return x;
  if (operation.opcode >= 3 && operation.opcode <= 10 && comparisons[operation.opcode - 3]) return count + 1;
  if (operation.opcode >= 11 && operation.opcode <= 18 && comparisons[operation.opcode - 11]) return count + x;
  return std::nullopt;
}

TEST_F(CounterTest, EveryOpcodeAgreesWithTheHost) {
  std::mt19937 random(1);
  const auto below = [&](unsigned limit) { return static_cast<std::uint32_t>(random() % limit); };
  std::array<std::array<unsigned, 2>, VP_NUM_COUNTERS> outcomes{};
  for (int round = 0; round < 300; ++round) {
    // Narrow slices meet the 4-bit limits; wide ones exercise the adder.
    Operation operation{.start = below(14), .lower = below(16), .upper = below(16)};
    operation.end = operation.start + (round % 4 == 0 ? below(18) : 3);
    const std::uint32_t first = round % 3 == 0 ? VP_COUNTER_VALUE_MASK - below(20) : below(16);
    std::vector<std::uint32_t> infos(1 + below(3));
    for (std::uint32_t& info : infos) info = below(1U << 17);

    for (operation.opcode = 0; operation.opcode < VP_NUM_COUNTERS; ++operation.opcode) {
      configure(operation.opcode, select(3, 1), operation.event_info());
      bus.write32(counter(operation.opcode), first);
    }
    for (std::size_t i = 0; i < infos.size(); ++i) packets.put(now() + 1 + i, 3, {.id = 1, .info = infos[i]});
    clock.run(10);

    for (operation.opcode = 0; operation.opcode < VP_NUM_COUNTERS; ++operation.opcode) {
      std::uint32_t word = first;
      for (const std::uint32_t info : infos) {
        const std::optional<std::uint32_t> value = apply(operation, word & VP_COUNTER_VALUE_MASK, info);
        if (value) word = kPending | *value;
        ++outcomes[operation.opcode][value ? 1 : 0];
      }
      ASSERT_EQ(bus.peek32(counter(operation.opcode)), word) << "opcode " << operation.opcode << ", round " << round;
    }
  }
  for (unsigned opcode = VP_OP_KEEP_MAX; opcode <= VP_OP_ADD_NOT_IN_RANGE; ++opcode) {
    EXPECT_THAT(outcomes[opcode], testing::Each(testing::Gt(10U))) << "opcode " << opcode << " was hardly tried";
  }
}

TEST_F(CounterTest, ASliceThatEndsBeforeItStartsIsEmptyOrOpenEnded) {
  configure(0, select(1, 1), Operation{.start = 4, .end = 3}.event_info());
  configure(1, select(1, 1), Operation{.start = 4, .end = 2}.event_info());
  EXPECT_EQ(after({{1, {.id = 1, .info = 0x1ABCD}}}), kPending);
  EXPECT_EQ(bus.peek32(counter(1)), kPending | 0x1ABC);
}

TEST_F(CounterTest, EventSelAgreesWithTheHost) {
  std::mt19937 random(2);
  const auto nibble = [&] { return static_cast<std::uint8_t>(random() % 16); };
  std::array<std::array<unsigned, 3>, VP_NUM_COUNTERS> masks{};
  std::array<std::array<unsigned, 3>, VP_NUM_COUNTERS> values{};
  for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) {
    std::uint32_t event_sel = 0;
    for (unsigned field = 0; field < 3; ++field) {
      masks[index][field] = nibble();
      values[index][field] = nibble() & masks[index][field];
      event_sel |= (values[index][field] << 4 | masks[index][field]) << 8 * field;
    }
    configure(index, event_sel);
  }

  std::array<std::uint32_t, VP_NUM_COUNTERS> expected{};
  for (Cycle cycle = now() + 1; cycle < now() + 1000; ++cycle) {
    for (unsigned port = 1; port <= VP_NUM_PORTS; ++port) {
      const EventPacket packet{.id = nibble(), .source = nibble()};
      packets.put(cycle, port, packet);
      for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) {
        const auto& mask = masks[index];
        const std::array<unsigned, 3> seen = {packet.id & mask[0], packet.source & mask[1], port & mask[2]};
        if (seen == values[index] && values[index][0] != 0) expected[index] = kPending | (expected[index] + 1);
      }
    }
  }
  clock.run(1010);
  for (unsigned index = 0; index < VP_NUM_COUNTERS; ++index) EXPECT_EQ(bus.peek32(counter(index)), expected[index]);
  EXPECT_LT(std::ranges::count(expected, 0U), VP_NUM_COUNTERS / 2);
}

TEST_F(CounterTest, AValueOutsideItsMaskAndAnEventValueOfZeroNeverMatch) {
  configure(0, 0x000031);
  configure(1, 0x000000);
  configure(2, 0x000011);
  EXPECT_EQ(after({{1, {.id = 3}}}), 0U);
  EXPECT_EQ(bus.peek32(counter(1)), 0U);
  EXPECT_EQ(bus.peek32(counter(2)), kPending | 1);
}

TEST_F(CounterTest, APlainCountAddsAllPortsAndAnOperationTakesTheHighest) {
  configure(0, 0x00001F);
  configure(1, 0x00001F, Operation{}.event_info());
  EXPECT_EQ(after({{2, {.id = 1, .info = 20}}, {14, {.id = 1, .info = 3}}, {15, {.id = 2, .info = 9}}}), kPending | 2);
  EXPECT_EQ(bus.peek32(counter(1)), kPending | 3);
}

TEST_F(CounterTest, OverflowIsTheTopBitOfTheCountAndWrapsWithIt) {
  configure(0, select(1, 1));
  bus.write32(counter(0), kOverflow - 1);
  EXPECT_EQ(after({{1, {.id = 1}}}), kPending | kOverflow);
  bus.write32(counter(0), VP_COUNTER_VALUE_MASK);
  EXPECT_EQ(after({{1, {.id = 1}}}), kPending);
  bus.write32(counter(0), kPending | VP_COUNTER_VALUE_MASK);
  EXPECT_EQ(after({{1, {.id = 1}}}), kPending);
}

TEST(CounterDelays, AreTwoCyclesToTheValueAndThreeToTheLineAndOneMoreWithAnOperation) {
  for (const auto& [event_info, extra] : {std::pair{0U, 0U}, {Operation{}.event_info(), 1U}}) {
    ApmuBench bench;
    bench.configure(7, select(9, 2), event_info | kIrqEnable);
    bench.bus.write32(counter(7), kOverflow - 1);
    bench.packets.put(100, 9, {.id = 2, .info = 1});
    EXPECT_EQ(bench.peek_in(101 + extra, counter(7)), kOverflow - 1);
    EXPECT_EQ(bench.peek_in(102 + extra, counter(7)), kPending | kOverflow);
    bench.run_to(200);
    EXPECT_THAT(bench.interrupts.log, ElementsAre(Pair(103 + extra, 1U << 7)));
  }
}

TEST_F(CounterTest, TheLineFollowsOverflowAndItsEnable) {
  write_in(10, counter(31), kOverflow);
  write_in(20, counter(31, VP_COUNTER_EVENT_INFO), kIrqEnable);
  write_in(30, counter(31), kPending);
  write_in(40, counter(31), kOverflow);
  write_in(50, counter(31, VP_COUNTER_EVENT_INFO), 0);
  run_to(100);
  EXPECT_THAT(interrupts.log, ElementsAre(Pair(22, 1U << 31), Pair(32, 0), Pair(42, 1U << 31), Pair(52, 0)));
}

TEST_F(CounterTest, TheTimerStandsStillUntilThereIsAPeriod) {
  write_in(100, VP_APMU_PERIOD + 4, 2);
  EXPECT_EQ(peek_in(101, VP_APMU_TIMER), 0U);
  EXPECT_EQ(peek_in(102, VP_APMU_TIMER), 1U);
  write_in(1000, VP_APMU_PERIOD + 4, 0);
  EXPECT_EQ(peek_in(2000, VP_APMU_TIMER), 900U);
}

TEST_F(CounterTest, TheTimerHasSixtyFourBits) {
  write_in(10, VP_APMU_PERIOD + 4, ~0U);
  run_to(11 + (Cycle{1} << 32) + 5);
  EXPECT_EQ(bus.peek32(VP_APMU_TIMER), 5U);
  EXPECT_EQ(bus.peek32(VP_APMU_TIMER + 4), 1U);
}

TEST_F(CounterTest, EachPeriodReloadsAllCounters) {
  bus.write32(counter(4, VP_COUNTER_BUDGET), 0x80000123);
  bus.write32(counter(31), 55);
  write_in(99, VP_APMU_PERIOD, 1000);
  EXPECT_EQ(peek_in(1099, VP_APMU_TIMER), 999U);
  EXPECT_EQ(bus.peek32(counter(4)), 0U);
  EXPECT_EQ(peek_in(1100, VP_APMU_TIMER), 0U);
  EXPECT_EQ(bus.peek32(counter(4)), kPending | 0x123);
  EXPECT_EQ(bus.peek32(counter(31)), kPending);

  bus.write32(counter(4), 1);
  EXPECT_EQ(peek_in(2099, counter(4)), 1U);
  EXPECT_EQ(peek_in(2100, counter(4)), kPending | 0x123);
}

TEST_F(CounterTest, APeriodBelowTheTimerReloadsAtOnce) {
  write_in(10, VP_APMU_PERIOD, 1000);
  write_in(500, VP_APMU_PERIOD, 100);
  EXPECT_EQ(peek_in(501, counter(0)), 0U);
  EXPECT_EQ(peek_in(502, counter(0)), kPending);
  EXPECT_EQ(bus.peek32(VP_APMU_TIMER), 0U);
}

/// Makes any of counter 0's writers act in cycle kClash.
struct PriorityTest : CounterTest {
  static constexpr Cycle kClash = 100;
  static constexpr std::uint32_t kFirst = 10;
  static constexpr std::uint32_t kBudget = 200;
  static constexpr std::uint32_t kFromPe = 300;
  static constexpr std::uint32_t kFromBus = 400;

  PriorityTest() {
    configure(0, select(1, 1));
    bus.write32(counter(0), kFirst);
    bus.write32(counter(0, VP_COUNTER_BUDGET), kBudget);
  }
  void event(Cycle cycle = kClash) { packets.put(cycle - 1, 1, {.id = 1}); }
  void reload() { write_in(kClash - 50, VP_APMU_PERIOD, 50); }
  /// With x1 = 1 and x2 = kFromPe.
  void execute(const Code& instruction) {
    run_to(kClash - 7);
    start({li(1, 1), li(2, kFromPe), instruction, spin()});
  }
  std::uint32_t outcome(Cycle later = 0) { return peek_in(kClash + 1 + later, counter(0)); }
};

TEST_F(PriorityTest, ThePeWinsOverAReloadAndAnEvent) {
  event();
  reload();
  execute(cnt_wr(0, 2));
  EXPECT_EQ(peek_in(kClash, counter(0)), kFirst);
  EXPECT_EQ(outcome(), kFromPe);
  EXPECT_EQ(bus.peek32(counter(1)), kPending);
  EXPECT_EQ(outcome(10), kFromPe);
}

TEST_F(PriorityTest, AReloadWinsOverAnEvent) {
  event();
  reload();
  EXPECT_EQ(outcome(10), kPending | kBudget);
}

TEST_F(PriorityTest, ABusWriteWaitsForThePe) {
  write_in(kClash, counter(0), kFromBus);
  execute(cnt_wr(0, 2));
  EXPECT_EQ(outcome(), kFromPe);
  EXPECT_EQ(outcome(1), kFromBus);
}

TEST_F(PriorityTest, ABusWriteWaitsForAReload) {
  reload();
  write_in(kClash, counter(0), kFromBus);
  EXPECT_EQ(outcome(), kPending | kBudget);
  EXPECT_EQ(outcome(1), kFromBus);
}

TEST_F(PriorityTest, EventsStarveABusWriteButNotThePesLoads) {
  for (Cycle cycle = kClash; cycle < kClash + 20; ++cycle) event(cycle);
  const Transfer& write = write_in(kClash, counter(0), kFromBus);
  execute({li(3, counter(0, VP_COUNTER_BUDGET)), lw(4, 3)});
  EXPECT_EQ(outcome(19), kPending | (kFirst + 20));
  EXPECT_EQ(x(4), kBudget);
  EXPECT_FALSE(write.done());
  EXPECT_EQ(outcome(20), kFromBus);
}

TEST_F(PriorityTest, AStoreOfThePeWaitsLikeABusWrite) {
  event(kClash + 3);
  execute({li(3, counter(0)), sw(2, 3)});
  EXPECT_EQ(outcome(3), kPending | (kFirst + 1));
  EXPECT_EQ(outcome(4), kFromPe);
}

TEST_F(PriorityTest, AFailedCompareStillHoldsUpABusWrite) {
  configure(0, select(1, 1), Operation{.opcode = VP_OP_INCR_CMP_GT}.event_info());
  event(kClash - 1);
  write_in(kClash, counter(0), kFromBus);
  EXPECT_EQ(outcome(), kFirst);
  EXPECT_EQ(outcome(1), kFromBus);
}

TEST_F(PriorityTest, AnEventDoesNotHoldUpAWriteToAnotherCounter) {
  event();
  write_in(kClash, counter(1), kFromBus);
  EXPECT_EQ(outcome(), kPending | (kFirst + 1));
  EXPECT_EQ(bus.peek32(counter(1)), kFromBus);
}

TEST_F(PriorityTest, AWaitClearsPendingDespiteAnEvent) {
  event(kClash - 20);
  event();
  execute(cnt_wfp(3, 1));
  EXPECT_EQ(outcome(), kFirst + 2);
}

TEST_F(PriorityTest, ABusWriteWaitsForAWaitsClear) {
  event(kClash - 20);
  write_in(kClash, counter(0), kPending | kFromBus);
  execute(cnt_wfp(3, 1));
  EXPECT_EQ(outcome(), kFirst + 1);
  EXPECT_EQ(outcome(1), kPending | kFromBus);
}

}  // namespace
}  // namespace vp::test
