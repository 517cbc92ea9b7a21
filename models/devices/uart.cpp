#include "models/devices/uart.h"

#include <utility>

#include "firmware/sdk/include/vp/regs.h"

namespace vp {
namespace {

constexpr std::uint8_t kIerEmpty = 0x02;
constexpr std::uint8_t kIerBits = 0x0F;
constexpr std::uint8_t kIirNone = 0x01;
constexpr std::uint8_t kIirEmpty = 0x02;
constexpr std::uint8_t kIirFifosOn = 0xC0;
constexpr std::uint8_t kFcrFifosOn = 0x01;
constexpr std::uint8_t kLcrDivisorLatch = 0x80;
constexpr std::uint8_t kMcrBits = 0x1F;
constexpr std::uint8_t kMsrPeerReady = 0xB0;  // DCD, DSR and CTS.
constexpr std::uint8_t kByte = 0xFF;

}  // namespace

Uart::Uart(const sc_core::sc_module_name& name, Clock& clock, Address base, std::function<void(char)> transmit)
    : Peripheral(name, clock, base, VP_UART_SIZE), transmit_(std::move(transmit)) {
  const auto divisor_latched = [this] { return (line_control_ & kLcrDivisorLatch) != 0; };
  const auto send = [this](unsigned, std::uint32_t character) {
    transmit_(static_cast<char>(character));
    acknowledged_ = false;
  };
  // The transmitter is always empty, so enabling its interrupt raises it.
  const auto enable = [this](unsigned, std::uint32_t value) { acknowledged_ &= (value & kIerEmpty) != 0; };
  declare({
      {.name = "DLL", .offset = VP_UART_DATA, .when = divisor_latched, .mask = kByte},
      {.name = "DLM", .offset = VP_UART_IER, .when = divisor_latched, .mask = kByte},
      {.name = "RBR", .offset = VP_UART_DATA, .access = kReadOnly},
      {.name = "THR", .offset = VP_UART_DATA, .access = kWriteOnly, .mask = kByte, .after_write = send},
      {.name = "IER", .offset = VP_UART_IER, .mask = kIerBits, .storage = &interrupt_enable_, .on_write = enable},
      {.name = "IIR",
       .offset = VP_UART_IIR,
       .access = kReadOnly,
       .on_read = [this](unsigned) { return identify_interrupt(); },
       .after_read = [this](unsigned) { acknowledged_ |= interrupting(); }},
      {.name = "FCR", .offset = VP_UART_IIR, .access = kWriteOnly, .mask = kByte, .storage = &fifo_control_},
      {.name = "LCR", .offset = VP_UART_LCR, .mask = kByte, .storage = &line_control_},
      {.name = "MCR", .offset = VP_UART_MCR, .mask = kMcrBits},
      {.name = "LSR", .offset = VP_UART_LSR, .access = kReadOnly, .reset = VP_UART_LSR_MAY_SEND | VP_UART_LSR_ALL_SENT},
      {.name = "MSR", .offset = VP_UART_MSR, .access = kReadOnly, .reset = kMsrPeerReady},
      {.name = "SCR", .offset = VP_UART_SCR, .mask = kByte},
  });
}

Cycle Uart::update(Cycle now) {
  interrupt.drive(interrupting() ? 1 : 0, now);
  return kNever;
}

bool Uart::interrupting() const { return !acknowledged_ && (interrupt_enable_ & kIerEmpty) != 0; }

std::uint32_t Uart::identify_interrupt() const {
  return ((fifo_control_ & kFcrFifosOn) != 0 ? kIirFifosOn : 0) | (interrupting() ? kIirEmpty : kIirNone);
}

}  // namespace vp
