#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <tuple>

#include "models/bus/tap.h"
#include "tests/models/memory/erratic_memory.h"
#include "tests/models/memory/llc_traffic.h"
#include "tests/models/memory/make_llc.h"
#include "tests/support/bus_driver.h"
#include "tests/support/kernel.h"
#include "tests/support/lock_step.h"

namespace vp {
namespace {

using test::LlcTraffic;

struct Phase {
  Cycle cycle;
  std::string link;
  bool write;
  int phase;
  Address address = 0;
  unsigned bytes = 0;
  unsigned id = 0;
  bool error = false;
  std::vector<std::uint8_t> data{};

  bool operator==(const Phase&) const = default;
  auto order() const { return std::tie(cycle, link, write, phase); }
  std::string text() const {
    return fmt::format("cycle {}: {} {}, phase {}, {} bytes at {:x}, ID {}, error {}, data {:02x}", cycle, link,
                       write ? "write" : "read", phase, bytes, address, id, error, fmt::join(data, ""));
  }
};

struct RecordedLink final : LinkObserver {
  RecordedLink(const char* name, Clock& clock, std::vector<Phase>& log) : tap(name, clock), log(log) {
    tap.add_observer(*this);
  }
  void on_phase(const Payload& payload, tlm::tlm_phase_enum phase, Cycle sent) override {
    Phase& entry = log.emplace_back(Phase{sent, tap.name(), payload.is_write(), phase, payload.get_address(),
                                          payload.get_data_length(), axi(payload).id});
    entry.error = phase == tlm::BEGIN_RESP && !payload.is_response_ok();
    if (phase == (payload.is_write() ? tlm::BEGIN_REQ : tlm::BEGIN_RESP) && !(entry.error && entry.link == "memory")) {
      entry.data.assign(data_of(payload).begin(), data_of(payload).end());
    }
  }
  Tap tap;
  std::vector<Phase>& log;
};

test::Transfer random_register_access(std::mt19937& random) {
  const auto way = [&] { return 1U << random() % (random() % 2 == 0 ? 2 : 16); };
  switch (random() % 16) {
    case 0:
      return test::write_of(VP_LLC_CONFIG_BASE + VP_LLC_FLUSH, 4, way());
    case 1:
      return test::write_of(VP_LLC_CONFIG_BASE + VP_LLC_SCRATCHPAD_WAYS, 8, random() % 4 == 0 ? 0 : way());
    case 2:
      return test::write_of(VP_LLC_CACHED_START, 4,
                            VP_DRAM_BASE + random() % 2 * LlcTraffic::kWayBytes + random() % 256);
    case 3:
      return test::write_of(VP_LLC_SCRATCHPAD_START, 4, random() % 4 == 0 ? 0x60001234 : VP_LLC_SCRATCHPAD_BASE);
    case 4:
    case 5:
    case 6:
      return test::write_of(VP_LLC_CONFIG_BASE + VP_LLC_WAY_MASK + 2 * (random() % 5), 2,
                            random() % 2 == 0 ? random() : ~way());
    case 7:
      return test::read_of(VP_SOC_CONTROL_BASE + 0x10, 24);
    default:
      return test::read_of(VP_LLC_CONFIG_BASE + 8 * (random() % 4), 56);
  }
}

/// Every phase on the LLC's three links, in the order of their cycles.
std::vector<Phase> record(Fidelity fidelity, unsigned seed, const ClockConfig& scheduling) {
  constexpr std::array<unsigned, 3> kSlowness = {0, 3, 40};
  std::vector<Phase> log;
  const test::FreshKernel kernel;
  Clock clock("clock", scheduling);
  LlcTraffic traffic("traffic", clock, seed, kSlowness[seed % 3]);
  test::BusDriver config("config", clock);
  const std::unique_ptr<LlcBlock> llc = test::make_llc(fidelity, clock);
  test::ErraticMemory dram("dram", clock, seed, kSlowness[seed / 3 % 3]);
  RecordedLink bus("bus", clock, log);
  RecordedLink registers("registers", clock, log);
  RecordedLink memory("memory", clock, log);
  traffic.port.socket.bind(bus.tap.in);
  bus.tap.out.bind(llc->bus());
  config.port.socket.bind(registers.tap.in);
  registers.tap.out.bind(llc->registers());
  llc->memory().bind(memory.tap.in);
  memory.tap.out.bind(dram.port.socket);

  std::mt19937 random(seed);
  config.write32(VP_LLC_CACHED_END, LlcTraffic::kCachedEnd);
  const auto run_until = [&](auto condition) {
    for (const Cycle deadline = clock.elapsed() + 500'000; !condition() && !testing::Test::HasFailure();) {
      ASSERT_LT(clock.elapsed(), deadline) << "the LLC hangs";
      clock.run(1 + random() % 100);
      traffic.debug_access(seed % 2 == 0 && random() % 8 == 0 ? kWrite : kRead);
    }
  };
  constexpr unsigned kRounds = 30;
  for (unsigned round = 0; round < kRounds; ++round) {
    // Few lines make hits, which fill the queues behind the read and write units.
    traffic.add(60, round % 3 == 0 ? 1 + random() % 12 : 0);
    for (unsigned count = 0; count < 2; ++count) config.post(random_register_access(random));
    if (round == kRounds - 4 && seed % 4 == 0) {
      config.post(test::write_of(VP_LLC_CONFIG_BASE + VP_LLC_SCRATCHPAD_WAYS, 4, 0xFFFF));
    }
    run_until([&] { return traffic.has_sent_all(); });
  }
  run_until([&] { return traffic.done(); });
  config.drain();
  std::ranges::sort(log, {}, &Phase::order);
  return log;
}

struct LlcTwinTest : testing::TestWithParam<unsigned> {};

TEST_P(LlcTwinTest, BothFormsGiveTheReferenceDataOnTheSameCycles) {
  const unsigned seed = GetParam();
  const std::vector<Phase> twin = record(Fidelity::kFast, seed, {});
  EXPECT_GT(std::ranges::count_if(twin, [](const Phase& p) { return p.link == "memory" && p.write; }), 400);
  EXPECT_EQ(test::first_divergence(record(Fidelity::kRtl, seed, {}), twin).text, "");
  const Fidelity rescheduled = seed / 2 % 2 == 0 ? Fidelity::kRtl : Fidelity::kFast;
  EXPECT_EQ(test::first_divergence(twin, record(rescheduled, seed, {.sleep = false, .shuffle_seed = seed + 1})).text,
            "");
}

INSTANTIATE_TEST_SUITE_P(Seeds, LlcTwinTest, testing::Range(0U, 27U));

}  // namespace
}  // namespace vp
