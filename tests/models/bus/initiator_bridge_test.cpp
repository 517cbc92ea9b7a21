#include "models/bus/initiator_bridge.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <deque>
#include <random>
#include <vector>

#include "models/memory/coherence_unit.h"
#include "models/memory/llc.h"
#include "models/memory/ram.h"
#include "tests/models/bus/outside_initiator.h"
#include "tests/models/bus/schedules.h"
#include "tests/support/bus_driver.h"
#include "tests/support/empty_cache.h"
#include "tests/support/kernel.h"

namespace vp {
namespace {

using outside::Access;
using outside::InitiatorStyle;
using test::ns;
using Bytes = std::vector<unsigned char>;

constexpr unsigned kRamBytes = 1024;
constexpr auto kReads = tlm::TLM_READ_COMMAND;
constexpr auto kWrites = tlm::TLM_WRITE_COMMAND;

/// What lies before the RAM.
enum class Path { kNothing, kLlc, kCoherenceUnit };

struct MasterBench {
  explicit MasterBench(InitiatorStyle style, const ClockConfig& schedule = {}, Path path = Path::kNothing)
      : clock("clock", schedule),
        master("master", style),
        bridge("bridge", clock, {.burst_bytes = path == Path::kCoherenceUnit ? kL1LineBytes : kMaxBurstBytes}) {
    master.socket.bind(bridge.socket);
    InitiatorSocket* last = &bridge.bus();
    if (path == Path::kCoherenceUnit) {
      ccu.emplace("ccu", clock, CoherenceUnitConfig{});
      for (unsigned core = 0; core < VP_NUM_CORES; ++core) {
        InitiatorSocket& manager =
            core == 0 ? *last : cores.emplace_back(fmt::format("core{}", core).c_str(), clock).port.socket;
        manager.bind(ccu->core(core));
        ccu->connect_cache(core, caches.emplace_back(fmt::format("cache{}", core).c_str(), clock).snoops);
      }
      last = &ccu->out();
    }
    if (path != Path::kNothing) {
      llc.emplace("llc", clock, LlcConfig{.ways = 2, .sets = 2});
      cores.emplace_back("setup", clock).port.socket.bind(llc->registers());
      last->bind(llc->bus());
      last = &llc->memory();
    }
    last->bind(ram.bus());
  }

  void run(const std::function<void()>& body) {
    const outside::Process process("process", body);
    while (!clock.idle()) clock.run(1000);
    EXPECT_TRUE(process.finished);
  }

  test::FreshKernel kernel;
  Clock clock;
  outside::Initiator<32> master;
  InitiatorBridge<32> bridge;
  std::optional<CoherenceUnit> ccu;
  std::optional<Llc> llc;
  std::deque<test::BusDriver> cores;
  std::deque<test::EmptyCache> caches;
  Ram ram{"ram", clock, VP_DRAM_BASE, kRamBytes, {.read_cycles = 6, .write_cycles = 4}};
};

using InitiatorBridgeTest = testing::TestWithParam<InitiatorStyle>;

// The RAM's first beat comes 6 cycles after a read, and B 4 cycles after a write's last beat. W follows AW by one.
TEST_P(InitiatorBridgeTest, TakesTheCyclesOfAManagerOfOurs) {
  struct Case {
    double wakes, annotates;
    tlm::tlm_command command;
    unsigned offset, bytes;
    Cycle answered;
  };
  const Case cases[] = {
      {0, 0, kReads, 0, 4, 6},
      {0, 0, kWrites, 0, 4, 6},
      {1, 0, kReads, 0, 4, 1 + 6},
      {100, 0, kReads, 0, 4, 2 + 6},
      {30, 20, kReads, 0, 4, 1 + 6},
      {30, 21, kReads, 0, 4, 2 + 6},
      {250'001, 0, kReads, 0, 4, 5001 + 6},
      {0, 250'001, kReads, 0, 4, 5001 + 6},
      {0, 0, kReads, 0, 64, 6 + 7},
      {0, 0, kReads, 6, 4, 6 + 1},
      {0, 0, kReads, 62, 4, 2 + 6},  // Two bursts, and a link takes a request in every other cycle.
      {70, 0, tlm::TLM_IGNORE_COMMAND, 0, 0, 2},
  };
  for (const ClockConfig& schedule : test::kSchedules) {
    for (const Case& c : cases) {
      MasterBench bench(GetParam(), schedule);
      Access access(c.command, VP_DRAM_BASE + c.offset, Bytes(c.bytes));
      bench.run([&] {
        sc_core::wait(ns(c.wakes));
        EXPECT_EQ(bench.master.run(access, ns(c.annotates)), tlm::TLM_OK_RESPONSE);
      });
      EXPECT_EQ(access.answered, ns(50.0 * c.answered)) << "case " << &c - cases << ", batch " << schedule.batch;
    }
  }
}

/// Adds a random access, performs it on `memory` as the standard says, and returns the data that it must end with.
Bytes add_random_access(std::deque<Access>& accesses, std::mt19937& random, Bytes& memory) {
  Bytes data(1 + random() % (random() % 2 == 0 ? 12 : 200));
  for (unsigned char& byte : data) byte = random();
  Bytes enables(random() % 2 == 0 ? 0 : 1 + random() % 20);
  for (unsigned char& byte : enables) byte = random() % 3 == 0 ? TLM_BYTE_DISABLED : TLM_BYTE_ENABLED;
  const unsigned offset = random() % (kRamBytes - data.size());
  const unsigned width = random() % 4 == 0 ? 1 + random() % 24 : data.size();
  Access& access = accesses.emplace_back(random() % 2 == 0 ? kReads : kWrites, VP_DRAM_BASE + offset, data, enables);
  access.set_streaming_width(width);
  for (unsigned index = 0; index < data.size(); ++index) {
    if (!enables.empty() && enables[index % enables.size()] == TLM_BYTE_DISABLED) continue;
    unsigned char& stored = memory[offset + index % width];
    access.is_write() ? stored = data[index] : data[index] = stored;
  }
  return data;
}

TEST_P(InitiatorBridgeTest, ServesRandomPayloadsInTheirOrder) {
  for (const Path path : {Path::kNothing, Path::kLlc, Path::kCoherenceUnit}) {
    std::vector<sc_core::sc_time> first_answers;
    for (const ClockConfig& schedule : test::kSchedules) {
      SCOPED_TRACE(fmt::format("path {}, batch {}, sleep {}", static_cast<int>(path), schedule.batch, schedule.sleep));
      MasterBench bench(GetParam(), schedule, path);
      std::mt19937 random(2);
      Bytes memory(kRamBytes);
      std::deque<Access> accesses;
      std::vector<Bytes> expected;
      bench.master.response_time = ns(120);
      bench.run([&] {
        for (unsigned count = 0; count < 150; ++count) {
          expected.push_back(add_random_access(accesses, random, memory));
          bench.master.post(accesses.back(), ns(random() % 2 * 75));
        }
        bench.master.drain();
      });

      std::vector<sc_core::sc_time> answers;
      for (const Access& access : accesses) {
        ASSERT_TRUE(access.is_response_ok());
        ASSERT_EQ(access.data, expected[answers.size()]) << "access " << answers.size();
        answers.push_back(access.answered);
      }
      Access all(kReads, VP_DRAM_BASE, Bytes(kRamBytes));
      EXPECT_EQ(bench.master.socket->transport_dbg(all), kRamBytes);
      EXPECT_EQ(all.data, memory);
      if (first_answers.empty()) first_answers = answers;
      EXPECT_EQ(answers, first_answers);
    }
  }
}

TEST_P(InitiatorBridgeTest, AnswersWhatItCannotServeWithAnError) {
  MasterBench bench(GetParam());
  bench.run([&] {
    Access beyond(kWrites, VP_DRAM_BASE + kRamBytes - 4, Bytes(1000));
    EXPECT_EQ(bench.master.run(beyond), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    Access empty(kReads, VP_DRAM_BASE, Bytes(4));
    empty.set_data_length(0);
    EXPECT_EQ(bench.master.run(empty), tlm::TLM_BURST_ERROR_RESPONSE);
    Access no_enables(kReads, VP_DRAM_BASE, Bytes(4), {TLM_BYTE_ENABLED});
    no_enables.set_byte_enable_length(0);
    EXPECT_EQ(bench.master.run(no_enables), tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
    Access no_data(kWrites, VP_DRAM_BASE, Bytes(4));
    no_data.set_data_ptr(nullptr);
    EXPECT_EQ(bench.master.run(no_data), tlm::TLM_GENERIC_ERROR_RESPONSE);
  });
}

TEST_P(InitiatorBridgeTest, GivesAPayloadBackToItsMemoryManager) {
  struct Manager : tlm::tlm_mm_interface {
    void free(Payload* /*payload*/) override { ++freed; }
    unsigned freed = 0;
  } manager;
  MasterBench bench(GetParam());
  Access access(kReads, VP_DRAM_BASE, Bytes(4));
  access.set_mm(&manager);
  bench.run([&] {
    access.acquire();
    bench.master.post(access);
    access.release();
    EXPECT_EQ(manager.freed, access.is_response_ok() ? 1U : 0U);
  });
  EXPECT_EQ(manager.freed, 1U);
}

INSTANTIATE_TEST_SUITE_P(Styles, InitiatorBridgeTest,
                         testing::Values(InitiatorStyle::kBlocks, InitiatorStyle::kCompletes,
                                         InitiatorStyle::kReturnsEndResp, InitiatorStyle::kSendsEndResp,
                                         InitiatorStyle::kCallsBackAtOnce));

TEST(InitiatorBridgeThreadsTest, ServesEachAtItsOwnTime) {
  MasterBench bench(InitiatorStyle::kBlocks);
  Access late(kReads, VP_DRAM_BASE, Bytes(1));
  Access early(kWrites, VP_DRAM_BASE, {7});
  const outside::Process other("other", [&] { bench.master.run(late, ns(1000)); });
  bench.run([&] {
    sc_core::wait(ns(100));
    bench.master.run(early);
  });
  EXPECT_EQ(early.answered, ns(400));
  EXPECT_EQ(late.answered, ns(1300));
  EXPECT_EQ(late.data[0], 7);
}

TEST(InitiatorBridgeThreadsTest, OvertakesALongAccessOnlyAtOtherAddresses) {
  constexpr unsigned kLong = kRamBytes - 4;
  for (const bool long_writes : {true, false}) {
    for (const unsigned offset : {kLong - 4, kLong}) {
      MasterBench bench(InitiatorStyle::kBlocks);
      Access first(long_writes ? kWrites : kReads, VP_DRAM_BASE, Bytes(kLong, 7));
      Access second(long_writes ? kReads : kWrites, VP_DRAM_BASE + offset, Bytes(4, 9));
      const outside::Process other("other", [&] { bench.master.run(first); });
      bench.run([&] { bench.master.run(second, ns(50)); });
      EXPECT_EQ(first.data, Bytes(kLong, long_writes ? 7 : 0));
      EXPECT_EQ(second.answered < first.answered / 2, offset == kLong);
      if (long_writes) {
        EXPECT_EQ(second.data, Bytes(4, offset < kLong ? 7 : 0));
      }
    }
  }
}

TEST(InitiatorBridgeThreadsTest, WaitsForEveryRepeatOfAStreamThatItselfWaits) {
  MasterBench bench(InitiatorStyle::kBlocks);
  Access ahead(kWrites, VP_DRAM_BASE + 64, Bytes(512));
  Access stream(kWrites, VP_DRAM_BASE, {1, 2, 3, 4, 5, 6});
  stream.set_streaming_width(2);
  Access read(kReads, VP_DRAM_BASE, Bytes(1));
  const outside::Process first("first", [&] { bench.master.run(ahead); });
  const outside::Process second("second", [&] { bench.master.run(stream, ns(50)); });
  bench.run([&] { bench.master.run(read, ns(100)); });
  EXPECT_EQ(read.data[0], 5);
}

TEST(InitiatorBridgeThreadsTest, LeavesThePayloadOfAKilledThreadAlone) {
  MasterBench bench(InitiatorStyle::kBlocks);
  Access abandoned(kReads, VP_DRAM_BASE, Bytes(512, 9));
  Access next(kReads, VP_DRAM_BASE, Bytes(4));
  outside::Process victim("victim", [&] { bench.master.run(abandoned); });
  bench.run([&] {
    sc_core::wait(ns(120));
    victim.handle.kill();
    EXPECT_EQ(bench.master.run(next), tlm::TLM_OK_RESPONSE);
  });
  EXPECT_EQ(abandoned.data, Bytes(512, 9));
}

TEST(InitiatorBridgeDebugTest, ReachesMemoryInNoTimeAndDeclinesDmi) {
  MasterBench bench(InitiatorStyle::kBlocks);
  bench.clock.elaborate();
  Access write(kWrites, VP_DRAM_BASE + kRamBytes - 2, {1, 2, 3, 4});
  EXPECT_EQ(bench.master.socket->transport_dbg(write), 2U);
  EXPECT_EQ(write.get_data_length(), 4U);
  Access read(kReads, VP_DRAM_BASE + kRamBytes - 3, Bytes(3));
  EXPECT_EQ(bench.master.socket->transport_dbg(read), 3U);
  EXPECT_EQ(read.data, (Bytes{0, 1, 2}));
  tlm::tlm_dmi dmi;
  EXPECT_FALSE(bench.master.socket->get_direct_mem_ptr(read, dmi));
}

}  // namespace
}  // namespace vp
