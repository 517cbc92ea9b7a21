#include "models/devices/peripheral.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/models/devices/device_test.h"

namespace vp {
namespace {

/// No multiple of its size.
constexpr Address kGadget = 0x6000'0040;

struct Gadget final : Peripheral {
  Gadget(const sc_core::sc_module_name& name, Clock& clock) : Peripheral(name, clock, kGadget, 0x100) {
    declare({
        {.name = "MODE", .offset = 0x0, .reset = 0xA005, .mask = 0x0FFF},
        {.name = "ID", .offset = 0x4, .access = kReadOnly, .reset = 42},
        {.name = "DONE", .offset = 0x8, .access = kWrite1Clear, .reset = 0x0F0F},
        {.name = "GO",
         .offset = 0xC,
         .access = kWriteOnly,
         .mask = 0xFF,
         .after_write = [this](unsigned, std::uint32_t value) { started.push_back(value); }},
        {.name = "LIMIT", .offset = 0x20, .count = 2, .bytes = 8, .stride = 16, .storage = limits.data()},
    });
  }
  using Peripheral::declare;

  std::vector<std::uint32_t> started;
  std::array<std::uint32_t, 4> limits{};
};

struct PeripheralTest : test::DeviceTest {
  PeripheralTest() { bus.port.socket.bind(gadget.bus()); }

  /// What a read, a write and two mistakes leave in the log.
  std::string log_with(const std::vector<LogSetting>& settings) {
    testing::internal::CaptureStderr();
    start_logs(settings, "solo");
    const Cycle start = clock.elapsed();
    post_for(start + 10, test::read_of(kGadget + 0x4, 4));
    post_for(start + 20, test::write_of(kGadget + 0x36, 2, 0xBEE));
    post_for(start + 30, test::write_of(kGadget + 0x4, 4, 7));
    post_for(start + 40, test::read_of(kGadget + 0x29, 1));
    bus.drain();
    bus.peek32(kGadget);
    return testing::internal::GetCapturedStderr();
  }

  Gadget gadget{"gadget", clock};
};
VP_INSTANTIATE_DEVICE_TEST(PeripheralTest);

TEST_P(PeripheralTest, StartsWithTheResetValueAndKeepsTheBitsOutsideTheMask) {
  EXPECT_EQ(bus.read32(kGadget), 0xA005U);
  bus.write32(kGadget, 0x5555'5678);
  EXPECT_EQ(bus.read32(kGadget), 0xA678U);
  bus.run(test::write_of(kGadget + 1, 1, 0x01));
  EXPECT_EQ(bus.read32(kGadget), 0xA178U);
}

TEST_P(PeripheralTest, ObeysEachAccessMode) {
  bus.write32(kGadget + 0x4, 7);
  EXPECT_EQ(bus.read32(kGadget + 0x4), 42U);

  bus.run(test::write_of(kGadget + 0x9, 1, 0x33));
  EXPECT_EQ(bus.read32(kGadget + 0x8), 0x0C0FU);

  bus.write32(kGadget + 0xC, 0x1234);
  EXPECT_EQ(bus.read32(kGadget + 0xC), 0U);
  EXPECT_THAT(gadget.started, testing::ElementsAre(0x34));
}

TEST_P(PeripheralTest, APartialWriteKeepsTheRestOfAWriteOnlyRegisterButNotOfAStrobe) {
  std::uint32_t key = 0;
  std::uint32_t strobed = 0;
  const auto strobe = [&](unsigned, std::uint32_t value) { strobed = value; };
  gadget.declare({{.name = "KEY", .offset = 0x40, .access = Register::kWriteOnly, .storage = &key},
                  {.name = "SET", .offset = 0x44, .access = Register::kWriteOnly, .on_write = strobe}});
  for (const Address address : {kGadget + 0x40, kGadget + 0x44}) {
    bus.write32(address, 0x1122'3344);
    bus.run(test::write_of(address + 1, 1, 0xAA));
    EXPECT_EQ(bus.read32(address), 0U);
  }
  EXPECT_EQ(key, 0x1122'AA44U);
  EXPECT_EQ(strobed, 0xAA00U);
}

TEST_P(PeripheralTest, HasNoSideEffectForDebugTransportOrAWriteThatMissesTheMask) {
  bus.run(test::write_of(kGadget + 0xD, 1, 1));
  bus.poke(kGadget + 0xC, {1});
  EXPECT_THAT(gadget.started, testing::IsEmpty());
}

TEST_P(PeripheralTest, PacksTheWordsOfARowAndLeavesItsGapsEmpty) {
  for (const Address offset : {0x20, 0x28, 0x30}) bus.write64(kGadget + offset, offset << 32 | 1);
  EXPECT_THAT(gadget.limits, testing::ElementsAre(1, 0x20, 1, 0x30));
  EXPECT_EQ(bus.read64(kGadget + 0x28), 0U);
}

TEST_P(PeripheralTest, RefusesARegisterThatIsNoWholeWord) {
  EXPECT_THAT([this] { gadget.declare({{.name = "ODD", .offset = 0x42}}); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("ODD of gadget has offset 0x42")));
}

TEST_P(PeripheralTest, LogsEachAccessOfTheBusByNameAndCycle) {
  EXPECT_EQ(log_with({{"gadget", LogLevel::kDebug}}),
            "[solo] [gadget] [debug] cycle 10: read ID = 0x0000002a\n"
            "[solo] [gadget] [info] cycle 20: write LIMIT[1]+0x6 = 0x0bee\n"
            "[solo] [gadget] [warning] cycle 30: write ID = 0x00000007 (read-only)\n"
            "[solo] [gadget] [warning] cycle 40: read 0x60000069 = 0x00 (no register)\n");
}

TEST_P(PeripheralTest, LogsOnlyWhatItsLevelShows) {
  EXPECT_EQ(log_with({}), "");
  EXPECT_EQ(log_with({{"gad", LogLevel::kDebug}}), "[solo] [gad] has no log in this run\n");
  EXPECT_EQ(std::ranges::count(log_with({{"all", LogLevel::kWarn}}), '\n'), 2);
  EXPECT_EQ(std::ranges::count(log_with({{"all", LogLevel::kInfo}}), '\n'), 3);
  EXPECT_EQ(log_with({{"all", LogLevel::kDebug}, {"gadget", LogLevel::kOff}}), "");
}

}  // namespace
}  // namespace vp
