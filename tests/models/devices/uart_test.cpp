#include "models/devices/uart.h"

#include "firmware/sdk/include/vp/regs.h"
#include "tests/models/devices/device_test.h"

namespace vp {
namespace {

constexpr Address kData = VP_UART_BASE + VP_UART_DATA;
constexpr Address kIer = VP_UART_BASE + VP_UART_IER;
constexpr Address kIir = VP_UART_BASE + VP_UART_IIR;
constexpr Address kLcr = VP_UART_BASE + VP_UART_LCR;
constexpr Address kMcr = VP_UART_BASE + VP_UART_MCR;
constexpr Address kLsr = VP_UART_BASE + VP_UART_LSR;
constexpr Address kScr = VP_UART_BASE + VP_UART_SCR;

struct UartTest : test::DeviceTest {
  UartTest() {
    bus.port.socket.bind(uart.bus());
    uart.interrupt.bind(interrupt.input);
  }
  std::string printed;
  Uart uart{"uart", clock, VP_UART_BASE, [this](char character) { printed += character; }};
  test::LineProbe interrupt{"interrupt", clock};
};
VP_INSTANTIATE_DEVICE_TEST(UartTest);

TEST_P(UartTest, SendsInTheCycleOfTheWriteAndIsReadyAgain) {
  post_for(10, test::write_of(kData, 1, 'a'));
  run_through(9);
  EXPECT_EQ(printed, "");
  run_through(10);
  EXPECT_EQ(printed, "a");
  EXPECT_EQ(bus.read32(kLsr), 0x60U);
  clock.run(5);
  EXPECT_EQ(interrupt.changes, 0U);
  EXPECT_TRUE(clock.idle());
}

TEST_P(UartTest, SendsOnlyTheLowByte) {
  bus.write32(kData, 0x414243E9);
  bus.run(test::write_of(kData + 1, 1, 'x'));
  EXPECT_EQ(printed, "\xE9");
}

TEST_P(UartTest, SetsTheBaudRateWithoutPrintingOrInterrupting) {
  bus.run(test::write_of(kLcr, 1, 0x83));
  bus.write32(kData, 27);
  bus.write32(kIer, 0x12);
  EXPECT_EQ(bus.read32(kData), 27U);
  EXPECT_EQ(bus.read32(kIer), 0x12U);

  bus.run(test::write_of(kLcr, 1, 0x03));
  EXPECT_EQ(bus.read32(kData), 0U);
  EXPECT_EQ(bus.read32(kIer), 0U);
  bus.write32(kData, 'b');
  EXPECT_EQ(printed, "b");
  EXPECT_EQ(interrupt.changes, 0U);
}

TEST_P(UartTest, InterruptsWhenEnabledAndAfterEachCharacterUntilIirIsRead) {
  post_for(10, test::write_of(kIer, 4, 2));
  expect_change(interrupt, 11, 0, 1);

  const test::Transfer& cause = post_for(20, test::read_of(kIir, 1));
  expect_change(interrupt, 21, 1, 0);
  EXPECT_EQ(cause.value(), 2U);
  EXPECT_EQ(bus.read32(kIir), 1U);

  post_for(30, test::write_of(kData, 1, 'c'));
  expect_change(interrupt, 31, 0, 1);
  post_for(40, test::write_of(kIer, 4, 0));
  expect_change(interrupt, 41, 1, 0);
}

TEST_P(UartTest, HoldsOneCharacterOrSixteenAndRefusesMore) {
  EXPECT_TRUE(uart.receive('\xE9'));
  EXPECT_FALSE(uart.receive('x'));
  EXPECT_EQ(bus.read32(kLsr), 0x61U);
  EXPECT_EQ(bus.peek32(kData), 0xE9U);
  EXPECT_EQ(bus.read32(kData), 0xE9U);
  EXPECT_EQ(bus.read32(kLsr), 0x60U);

  bus.write32(kIir, 1);
  for (char letter = 'a'; letter <= 'p'; ++letter) EXPECT_TRUE(uart.receive(letter));
  EXPECT_FALSE(uart.receive('q'));
  std::string taken;
  while (bus.read32(kLsr) == 0x61U) taken += static_cast<char>(bus.read32(kData));
  EXPECT_EQ(taken, "abcdefghijklmnop");
  EXPECT_EQ(interrupt.changes, 0U);
}

TEST_P(UartTest, InterruptsFromACharactersArrivalUntilItIsRead) {
  post_for(10, test::write_of(kIer, 4, 1));
  run_through(19);
  uart.receive('a');
  expect_change(interrupt, 21, 0, 1);
  EXPECT_EQ(bus.read32(kIir), 4U);
  post_for(40, test::read_of(kData, 1));
  expect_change(interrupt, 41, 1, 0);
}

TEST_P(UartTest, NamesTheReceiverFirstAndATimeoutBelowItsTriggerLevel) {
  bus.write32(kIir, 0x41);
  bus.write32(kIer, 3);
  for (const char letter : {'a', 'b', 'c'}) uart.receive(letter);
  EXPECT_EQ(bus.read32(kIir), 0xCCU);
  uart.receive('d');
  EXPECT_EQ(bus.read32(kIir), 0xC4U);

  bus.write32(kIir, 0x43);
  EXPECT_EQ(bus.read32(kLsr), 0x60U);
  EXPECT_EQ(bus.read32(kIir), 0xC2U);
  EXPECT_EQ(bus.read32(kIir), 0xC1U);
}

TEST_P(UartTest, KeepsTheBitsThatA16550Has) {
  for (const Address address : {kIer, kIir, kMcr, kLsr, kScr}) bus.write32(address, ~0U);
  EXPECT_EQ(bus.read32(kIer), 0x0FU);
  EXPECT_EQ(bus.read32(kIir), 0xC2U);
  EXPECT_EQ(bus.read32(kMcr), 0x1FU);
  EXPECT_EQ(bus.read32(kLsr), 0x60U);
  EXPECT_EQ(bus.read32(kScr), 0xFFU);
}

TEST_P(UartTest, NeitherPrintsNorAcknowledgesForADebugger) {
  bus.write32(kIer, 2);
  bus.poke(kData, {'d'});
  EXPECT_EQ(bus.peek32(kIir), 2U);
  clock.run(5);
  EXPECT_EQ(printed, "");
  EXPECT_EQ(interrupt.levels, 1U);
}

}  // namespace
}  // namespace vp
