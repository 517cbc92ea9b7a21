#include "models/bus/link_sockets.h"

#include <gtest/gtest.h>
#include <tlm_utils/multi_passthrough_initiator_socket.h>

#include <string>
#include <vector>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/tap.h"
#include "models/devices/uart.h"
#include "tests/models/bus/outside_initiator.h"
#include "tests/models/bus/schedules.h"
#include "tests/support/bus_driver.h"
#include "tests/support/kernel.h"

namespace vp {
namespace {

struct LinkSocketsTest : testing::Test {
  test::FreshKernel kernel;
  Clock clock{"clock"};
  std::string console;
};

struct SlowDevice : sc_core::sc_module {
  explicit SlowDevice(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &SlowDevice::serve);
  }
  void serve(Payload& payload, sc_core::sc_time& delay) {
    addresses.push_back(payload.get_address());
    delay += test::ns(100);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
  tlm_utils::simple_target_socket<SlowDevice, kBusBits> socket{"socket"};
  std::vector<Address> addresses;
};

TEST_F(LinkSocketsTest, BridgeToAStandardTargetWhicheverSideBinds) {
  test::BusDriver first("first", clock);
  test::BusDriver second("second", clock);
  Tap tap("tap", clock);
  SlowDevice one("one");
  SlowDevice other("other");
  first.port.socket.bind(one.socket);
  tap.in.bind(second.port.socket);
  other.socket.bind(tap.out);
  EXPECT_TRUE(is_link(tap.in));
  EXPECT_FALSE(is_link(one.socket));
  for (const Address address : {0x100, 0x104, 0x108}) {
    EXPECT_EQ(first.run(test::write_of(address, 4, 0)).latency(), 4U);
    EXPECT_EQ(second.run(test::read_of(address, 4)).latency(), 4U);
  }
  EXPECT_EQ(one.addresses, (std::vector<Address>{0x100, 0x104, 0x108}));
  EXPECT_EQ(other.addresses, one.addresses);
}

TEST_F(LinkSocketsTest, BridgeFromAStandardInitiatorAndTheUartSendsOnlyEnabledBytes) {
  Uart uart("uart", clock, VP_UART_BASE, [&](char sent) { console += sent; });
  outside::Initiator<kBusBits> master("master", outside::InitiatorStyle::kCompletes);
  master.socket.bind(uart.bus());
  const outside::Process process("process", [&] {
    const auto write = [&](std::vector<unsigned char> data, std::vector<unsigned char> enables, unsigned width) {
      outside::Access access(tlm::TLM_WRITE_COMMAND, VP_UART_BASE, std::move(data), std::move(enables));
      access.set_streaming_width(width);
      EXPECT_EQ(master.run(access), tlm::TLM_OK_RESPONSE);
    };
    write({'a', 'b', 'c', 'd'}, {0}, 4);
    write({'e', 'f', 'g', 'h'}, {0, 0xFF, 0xFF, 0xFF}, 4);
    write({'i', 'j', 'k', 'l'}, {0xFF, 0}, 4);
    write({'m', 'n', 'o', 'p'}, {0xFF, 0xFF, 0}, 1);
  });
  clock.run(100);
  EXPECT_TRUE(process.finished);
  EXPECT_EQ(console, "imnp");
}

TEST_F(LinkSocketsTest, BridgeFromAMultiSocket) {
  struct Router : sc_core::sc_module {
    explicit Router(const sc_core::sc_module_name& name) : sc_module(name) {}
    tlm_utils::multi_passthrough_initiator_socket<Router, kBusBits> socket{"socket"};
  } router("router");
  Uart uart("uart", clock, VP_UART_BASE, [&](char sent) { console += sent; });
  router.socket.bind(uart.bus());
  const outside::Process process("process", [&] {
    outside::Access access(tlm::TLM_WRITE_COMMAND, VP_UART_BASE, {'x'});
    sc_core::sc_time delay;
    router.socket[0]->b_transport(access, delay);
    EXPECT_EQ(sc_core::sc_time_stamp() + delay, test::ns(100));
  });
  clock.run(100);
  EXPECT_TRUE(process.finished);
  EXPECT_EQ(console, "x");
}

}  // namespace
}  // namespace vp
