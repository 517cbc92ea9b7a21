#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>

#include "models/bus/wires.h"
#include "tests/support/bus_driver.h"
#include "tests/support/kernel.h"

namespace vp::test {

/// Receives interrupt lines as a core would.
class LineProbe : public Block {
 public:
  using Block::Block;
  Cycle tick(Cycle now) override {
    while (const auto received = input.take(now)) {
      levels = *received;
      ++changes;
    }
    return kNever;
  }

  Input<InterruptLines> input{*this};
  InterruptLines levels = 0;
  unsigned changes = 0;
};

/// Runs each test under every way of scheduling, which must make no difference.
class DeviceTest : public testing::TestWithParam<std::string> {
 public:
  static inline const std::map<std::string, ClockConfig> kSchedules = {
      {"Sleeping", {}},
      {"AwakeAndShuffled", {.batch = 1, .sleep = false, .shuffle_seed = 7}},
  };

 protected:
  /// Simulates up to and including `cycle`.
  void run_through(Cycle cycle) {
    ASSERT_GE(cycle + 1, clock.elapsed());
    clock.run(cycle + 1 - clock.elapsed());
  }

  /// Queues a transfer that the device serves in `cycle`.
  const Transfer& post_for(Cycle cycle, Transfer transfer) {
    transfer.not_before = cycle - 1;
    return bus.post(std::move(transfer));
  }

  void expect_change(const LineProbe& probe, Cycle cycle, InterruptLines before, InterruptLines after) {
    run_through(cycle - 1);
    EXPECT_EQ(probe.levels, before) << "in cycle " << cycle - 1;
    run_through(cycle);
    EXPECT_EQ(probe.levels, after) << "in cycle " << cycle;
  }

  FreshKernel kernel;
  Clock clock{"clock", kSchedules.at(GetParam())};
  BusDriver bus{"bus", clock};
};

}  // namespace vp::test

#define VP_INSTANTIATE_DEVICE_TEST(suite)                                            \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("Sleeping", "AwakeAndShuffled"), \
                           [](const auto& schedule) { return schedule.param; })
