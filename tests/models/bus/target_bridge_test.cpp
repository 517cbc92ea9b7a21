#include "models/bus/target_bridge.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>
#include <vector>

#include "tests/models/bus/outside_target.h"
#include "tests/models/bus/schedules.h"
#include "tests/support/bus_driver.h"
#include "tests/support/kernel.h"

namespace vp {
namespace {

using outside::SocketKind;
using outside::TargetStyle;
using test::ns;

constexpr Address kDeviceBase = 0x6000'0000;

struct DeviceBench {
  DeviceBench(TargetStyle style, SocketKind kind, const ClockConfig& schedule)
      : clock("clock", schedule), device("device", style, kind) {
    bus.port.socket.bind(bridge.bus());
    bridge.socket.bind(*device.socket);
  }
  test::FreshKernel kernel;
  Clock clock;
  test::BusDriver bus{"bus", clock};
  outside::Memory device;
  std::vector<Address> errors;
  TargetBridge<32> bridge{"bridge", clock, {.base = kDeviceBase, .on_error = [this](const Payload& p) {
                                              errors.push_back(p.get_address());
                                            }}};
};

struct TargetBridgeTest : testing::TestWithParam<TargetStyle> {
  void for_each_bench(const std::function<void(DeviceBench&)>& body) {
    for (const SocketKind kind :
         {SocketKind::kSimple, SocketKind::kPassthrough, SocketKind::kMulti, SocketKind::kRaw}) {
      for (const ClockConfig& schedule : test::kSchedules) {
        SCOPED_TRACE(
            fmt::format("socket {}, batch {}, sleep {}", static_cast<int>(kind), schedule.batch, schedule.sleep));
        DeviceBench bench(GetParam(), kind, schedule);
        body(bench);
        EXPECT_TRUE(bench.device.quiet());
        EXPECT_TRUE(bench.clock.idle());
      }
    }
  }
};

// The link takes a cycle each way, as it does to a peripheral of ours.
TEST_P(TargetBridgeTest, TakesTheDevicesTimeRoundedUpToCycles) {
  const std::pair<double, Cycle> latencies[] = {{0, 2}, {1, 3}, {50, 3}, {51, 4}, {100, 4}, {250'010, 5003}};
  for_each_bench([&](DeviceBench& bench) {
    for (const auto& [time, cycles] : latencies) {
      bench.device.latency = ns(time);
      test::Transfer read = test::read_of(kDeviceBase, 4);
      read.not_before = bench.clock.elapsed() + 100;
      const test::Transfer& posted = bench.bus.post(read);
      bench.clock.run(110 + cycles);
      EXPECT_TRUE(posted.ok);
      EXPECT_EQ(posted.latency(), cycles) << time << " ns";
      EXPECT_EQ(bench.device.last_request, ns(50.0 * (read.not_before + 1)));
    }
    EXPECT_EQ(bench.device.requests, std::size(latencies));
  });
}

// Reads and writes are open together, each in a half of the memory, and the halves change places in each round.
TEST_P(TargetBridgeTest, KeepsTheProtocolAndTheDataUnderRandomTraffic) {
  std::vector<Cycle> first_answers;
  for_each_bench([&](DeviceBench& bench) {
    std::mt19937 random(1);
    std::array<std::uint8_t, 256> expected{};
    std::vector<Cycle> answers;
    for (unsigned round = 0; round < 6; ++round) {
      bench.device.latency = ns(random() % 3 * 70);
      bench.device.read_latency = ns(random() % 2 * 333);
      std::vector<const test::Transfer*> transfers;
      for (unsigned count = 0; count < 20; ++count) {
        const auto channel = static_cast<Channel>(random() % 2);
        const unsigned offset = (channel + round) % 2 * 128 + random() % 64;
        test::Transfer transfer = test::read_of(kDeviceBase + offset, 1 + random() % (count % 2 == 0 ? 4 : 64));
        transfer.channel = channel;
        for (unsigned byte = 0; channel == kWrite && byte < transfer.data.size(); ++byte) {
          expected[offset + byte] = transfer.data[byte] = random();
        }
        transfers.push_back(&bench.bus.post(transfer));
      }
      bench.clock.run(400);
      for (const test::Transfer* transfer : transfers) {
        ASSERT_TRUE(transfer->ok);
        answers.push_back(transfer->answered);
        if (transfer->channel == kWrite) continue;
        EXPECT_THAT(transfer->data,
                    testing::ElementsAreArray(&expected[transfer->address - kDeviceBase], transfer->data.size()));
      }
      EXPECT_EQ(bench.device.bytes, expected);
    }
    EXPECT_EQ(bench.device.requests, 120U);
    if (first_answers.empty()) first_answers = answers;
    EXPECT_EQ(answers, first_answers);
  });
}

TEST_P(TargetBridgeTest, PassesOnErrorsAndRefusesAtomics) {
  for_each_bench([](DeviceBench& bench) {
    EXPECT_FALSE(bench.bus.run(test::write_of(kDeviceBase + 256, 4, 1)).ok);
    EXPECT_FALSE(bench.bus.run(test::write_of(kDeviceBase + 8, 4, 1, {.atomic = Atomic::kAdd})).ok);
    EXPECT_EQ(bench.bus.read32(kDeviceBase + 8), 0U);
    EXPECT_THAT(bench.errors, testing::ElementsAre(kDeviceBase + 256, kDeviceBase + 8));
    bench.clock.run(2);
  });
}

INSTANTIATE_TEST_SUITE_P(Styles, TargetBridgeTest,
                         testing::Values(TargetStyle::kAnnotates, TargetStyle::kWaits, TargetStyle::kCompletes,
                                         TargetStyle::kReturnsBeginResp, TargetStyle::kReturnsEndReq,
                                         TargetStyle::kSkipsEndReq, TargetStyle::kFourPhases,
                                         TargetStyle::kCallsBackAtOnce));

TEST(TargetBridgeOverlapTest, SendsTheNextRequestOnceTheLastHasEnded) {
  // Both are seen in cycle 1, and the read goes first. The device takes 8 cycles, and may end the request after 2 or 0.
  const std::pair<TargetStyle, Cycle> styles[] = {
      {TargetStyle::kSkipsEndReq, 18}, {TargetStyle::kFourPhases, 12}, {TargetStyle::kReturnsEndReq, 10}};
  for (const auto& [style, write_answered] : styles) {
    DeviceBench bench(style, SocketKind::kSimple, {});
    bench.device.latency = ns(400);
    const test::Transfer& write = bench.bus.post(test::write_of(kDeviceBase, 4, 1));
    const test::Transfer& read = bench.bus.post(test::read_of(kDeviceBase + 4, 4));
    bench.clock.run(100);
    EXPECT_EQ(read.answered, 10U);
    EXPECT_EQ(write.answered, write_answered);
    EXPECT_EQ(bench.device.most_open, style == TargetStyle::kSkipsEndReq ? 1U : 2U);
  }
}

TEST(TargetBridgeDebugTest, ReachesTheDeviceInNoTime) {
  DeviceBench bench(TargetStyle::kWaits, SocketKind::kSimple, {});
  bench.bus.poke(kDeviceBase + 5, {1, 2, 3});
  EXPECT_EQ(bench.device.bytes[6], 2);
  EXPECT_EQ(bench.bus.peek32(kDeviceBase + 4), 0x03020100U);
  EXPECT_THROW(bench.bus.peek32(kDeviceBase + 254), std::runtime_error);
  EXPECT_EQ(bench.device.requests, 0U);
}

}  // namespace
}  // namespace vp
