#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <map>

#include "common/input_error.h"
#include "tests/platform/soc/memory_bench.h"

namespace vp::test {
namespace {

using testing::HasSubstr;

template <typename Part>
std::string refusal_of(Part part) {
  try {
    Topology(board_topology()).add(std::move(part));
  } catch (const InputError& error) {
    return error.what() + ("; " + error.details().hint);
  }
  return "";
}

TEST(TopologyTest, RefusesAPlaceThatIsTakenAndNamesItsOwner) {
  EXPECT_THAT(refusal_of(AddressRange{"x", VP_UART_BASE - 1, 2}), HasSubstr("0x3fffffff to 0x40000000, which 'uart'"));
  EXPECT_THAT(refusal_of(AddressRange{"x", VP_UART_BASE + VP_UART_SIZE - 1, 1}), HasSubstr("which 'uart' uses"));
  EXPECT_EQ(refusal_of(AddressRange{"x", VP_UART_BASE - 1, 1}), "");
  EXPECT_EQ(refusal_of(AddressRange{"x", VP_UART_BASE + VP_UART_SIZE, 1}), "");
  EXPECT_THAT(refusal_of(Interrupt{"x", VP_IRQ_COUNTER0 + 31}), HasSubstr("interrupt 187, which 'apmu' uses"));
  EXPECT_EQ(refusal_of(Interrupt{"x", VP_IRQ_COUNTER0 + 32}), "");
  EXPECT_THAT(refusal_of(EventPort{"x", 9}), HasSubstr("'memory' uses; the APMU has ports 1 to 15, of which 1 to 9"));
  EXPECT_THAT(refusal_of(Manager{"x", 4}), HasSubstr("which 'pe' uses"));
  EXPECT_THAT(refusal_of(EventPort{"spu0", 10}), HasSubstr("already has a 'spu0'"));
}

TEST(TopologyTest, RefusesAPlaceThatTheHardwareLacks) {
  EXPECT_THAT(refusal_of(EventPort{"x", 16}), HasSubstr("cannot have the event port 16"));
  EXPECT_THAT(refusal_of(Interrupt{"x", 256}), HasSubstr("1 to 255"));
  EXPECT_THAT(refusal_of(Manager{"x", 16}), HasSubstr("room for 16"));
  EXPECT_THAT(refusal_of(AddressRange{"x", 0x6000'0000, 0}), HasSubstr("at least one byte"));
}

TEST(TopologyTest, AManagerIsASourceOfTheMemoryPort) {
  Topology topology = board_topology();
  topology.add(Manager{"dma", 7});
  topology.add(EventPort{"camera", 12});
  EXPECT_EQ(topology.port("memory").sources,
            (Vocabulary{{"core0", 0}, {"core1", 1}, {"core2", 2}, {"core3", 3}, {"pe", 4}, {"dma", 7}}));
  EXPECT_EQ(topology.port_numbers(), "1 to 9, 12");
}

TEST(SocBuilderTest, WiresEachNameOnce) {
  MemoryBench bench;
  EXPECT_THAT([&] { bench.connect_irq("uart", bench.apmu.interrupts); },
              testing::ThrowsMessage<InputError>(HasSubstr("the interrupt 'uart' is wired twice")));
  EXPECT_THAT([&] { bench.map({"flash"}, bench.uart.bus()); },
              testing::ThrowsMessage<InputError>(HasSubstr("has no range 'flash'")));
}

TEST(SocBuilderTest, ManagersThatMeetAtASubordinateTakeTurns) {
  constexpr unsigned kManagers = 10;
  constexpr std::uint16_t kReads = 3;
  MemoryBench bench;
  std::deque<BusDriver> drivers;
  for (unsigned index = 0; index < kManagers; ++index) {
    const std::string name = "manager" + std::to_string(index);
    bench.declare(Manager{name, MemoryBench::kDeviceSource + 1 + index});
    bench.add_manager(name, drivers.emplace_back(name.c_str(), bench.clock).port.socket);
  }
  std::vector<std::pair<unsigned, const Transfer*>> reads;
  for (unsigned index = 0; index < kManagers; ++index) {
    for (std::uint16_t id = 0; id < kReads; ++id)
      reads.emplace_back(index, &drivers[index].post(read_of(VP_SRAM_BASE, 8, {.id = id})));
  }
  for (BusDriver& driver : drivers) driver.drain();
  std::map<Cycle, unsigned> order;
  for (const auto& [index, read] : reads) order[read->answered] = index;
  ASSERT_EQ(order.size(), reads.size());
  unsigned turn = 0;
  for (const auto& [cycle, index] : order) EXPECT_EQ(index, turn++ % kManagers);

  EXPECT_FALSE(drivers.back().run(read_of(0x1234, 4)).ok);
  EXPECT_EQ(bench.unmapped.at(0).source, 15U);
}

}  // namespace
}  // namespace vp::test
