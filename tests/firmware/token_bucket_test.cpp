#include <gtest/gtest.h>

#include <bit>
#include <fstream>

#include "common/text.h"
#include "firmware/sdk/include/vp/halt.h"
#include "firmware/sdk/include/vp/regulator_log.h"
#include "platform/instruments/regulation/regulator_config.h"
#include "platform/instruments/regulation/regulator_log.h"
#include "platform/sim/run.h"
#include "platform/sim/run_plan.h"
#include "tests/models/monitor/apmu_bench.h"

namespace vp::test {
namespace {

constexpr Cycle kPeriod = 2000;

using Requests = std::array<std::uint32_t, VP_NUM_COSTS>;

/// The real firmware on the real PE, with a script in place of core 0.
struct TokenBucketTest : testing::Test, ApmuBench {
  TokenBucketTest() {
    RunConfig config;
    config.cores[0].program = "disparity";
    config.part<RegulatorConfig>().shares[0] = 25;
    config.pe_firmware = "token_bucket";
    config.soc.apmu = apmu.config();
    const Image firmware = *prepare_runs({config}).front().plan->firmware;
    for (const Image::Segment& segment : firmware.segments) bus.poke(segment.address, segment.bytes);
    ring = firmware.symbols.at("vp_regulator_log").address;
    poke32(VP_APMU_STATUS, 0);
    acknowledge();
    run_to(kPeriod / 2);  // The firmware has set up its counters, and has not polled yet.
  }

  void acknowledge() { bus.write32(counter(VP_HALT_CHANNEL0), VP_HALT_ACKNOWLEDGED); }

  /// Sends a period's requests and waits for the poll that follows.
  VpCorePoll period(const Requests& requests) {
    Cycle cycle = now() + 2;
    for (unsigned cost = 0; cost < VP_NUM_COSTS; ++cost) {
      const unsigned port = cost < VP_MEM_READS ? VP_PORT_CORE_SPU0 : VP_PORT_MEMORY_SPU;
      const std::uint8_t id = cost % 2 == 0 ? VP_SPU_READ_REQUEST : VP_SPU_WRITE_REQUEST;
      for (std::uint32_t sent = 0; sent < requests[cost]; ++sent) packets.put(cycle++, port, {.id = id});
    }
    while (bus.peek32(ring) == polls) clock.run(100);
    const Address record =
        ring + offsetof(VpRegulatorLog, records) + polls++ % VP_REGULATOR_LOG_RECORDS * sizeof(VpPoll);
    std::array<std::uint32_t, sizeof(VpCorePoll) / 4> words{};
    for (unsigned word = 0; word < words.size(); ++word)
      words[word] = bus.peek32(record + offsetof(VpPoll, cores) + 4 * word);
    return std::bit_cast<VpCorePoll>(words);
  }

  /// What the core finds in its channel, as the board's log writes it.
  char command() {
    const std::uint32_t value = bus.peek32(counter(VP_HALT_CHANNEL0)) & VP_COUNTER_VALUE_MASK;
    return value == VP_HALT_COMMAND ? 'H' : value == VP_RESUME_COMMAND ? 'R' : '-';
  }

  Address ring = 0;
  std::uint32_t polls = 0;
};

// The log is the Rodolfo Pellizzoni Lab's (University of Waterloo), from the artifact of Jafri et al., EMSOFT 2026.
TEST_F(TokenBucketTest, ReproducesEveryRowOfTheBoardsLog) {
  std::ifstream log(VP_SOURCE_DIR "/../shared/data/fpga/mempol-trace.csv");
  if (!log) GTEST_SKIP() << "the board's log is not beside this checkout";
  std::string line;
  std::getline(log, line);
  while (std::getline(log, line)) {
    SCOPED_TRACE(line);
    const std::vector<std::string_view> cells = split(line, ',');
    const auto number = [&](unsigned column) { return std::stoi(std::string(cells.at(column))); };
    const VpCorePoll poll = period({static_cast<std::uint32_t>(number(1)), static_cast<std::uint32_t>(number(2)),
                                    static_cast<std::uint32_t>(number(3)), static_cast<std::uint32_t>(number(4))});
    ASSERT_EQ(poll.level, number(6));
    ASSERT_EQ(command(), cells[5][0]);
    acknowledge();
  }
  EXPECT_EQ(polls, 400U);
}

TEST_F(TokenBucketTest, WeighsMemoryWritesAndNotLlcWrites) {
  EXPECT_EQ(period({0, 100, 0, 50}).level, 344'000 + 172'000 - 50 * 4400);
}

TEST_F(TokenBucketTest, SendsNoCommandUntilTheLastIsAcknowledged) {
  EXPECT_EQ(period({52, 0, 0, 0}).decision, VP_DECISION_HALT);
  const VpCorePoll unanswered = period({});
  EXPECT_GT(unanswered.level, 0);
  EXPECT_EQ(unanswered.decision, VP_DECISION_NONE);
  EXPECT_EQ(command(), 'H');
  acknowledge();
  EXPECT_EQ(period({}).decision, VP_DECISION_RESUME);
  EXPECT_EQ(command(), 'R');
}

TEST_F(TokenBucketTest, ChargesOnlyTheRequestsWhenTheWeightedSumWraps) {
  // At 10,000 tokens each, 2^27 reads weigh a multiple of 2^31.
  bus.write32(counter(4), 1U << 27);
  EXPECT_EQ(period({20, 0, 0, 0}).level, 344'000 + 172'000 - 20 * 10'000);
}

TEST_F(TokenBucketTest, LosesNoEventWhileItPollsOrWhenACounterWraps) {
  bus.write32(counter(4), VP_COUNTER_VALUE_MASK - 3000);
  const VpCorePoll before = period({});
  constexpr std::uint32_t kEvents = 3 * kPeriod;  // One in every cycle.
  period({kEvents, 0, 0, 0});
  for (int poll = 0; poll < 3; ++poll) period({});
  EXPECT_EQ(requests_between(before, period({}))[VP_LLC_READS], kEvents);
}

}  // namespace
}  // namespace vp::test
