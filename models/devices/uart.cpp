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

void store(std::uint8_t& byte, const WordAccess& access, std::uint8_t bits = 0xFF) {
  byte = access.merged(byte) & bits;
}

}  // namespace

Uart::Uart(const sc_core::sc_module_name& name, Clock& clock, std::function<void(char)> transmit)
    : Peripheral(name, clock, VP_UART_BASE, VP_UART_SIZE), transmit_(std::move(transmit)) {
  declare({
      {.offset = VP_UART_DATA,
       .read = [this](unsigned) { return divisor_latched() ? divisor_low_ : 0; },
       .write =
           [this](unsigned, const WordAccess& access) {
             if (divisor_latched()) store(divisor_low_, access);
           },
       .after_write = [this](unsigned, const WordAccess& access) { send(access); }},
      {.offset = VP_UART_IER,
       .read = [this](unsigned) { return divisor_latched() ? divisor_high_ : interrupt_enable_; },
       .write =
           [this](unsigned, const WordAccess& access) {
             divisor_latched() ? store(divisor_high_, access) : enable_interrupts(access);
           }},
      {.offset = VP_UART_IIR,
       .read = [this](unsigned) { return identify_interrupt(); },
       .write = [this](unsigned, const WordAccess& access) { store(fifo_control_, access); },
       .after_read = [this](unsigned) { emptied_ = false; }},
      {.offset = VP_UART_LCR,
       .read = [this](unsigned) { return line_control_; },
       .write = [this](unsigned, const WordAccess& access) { store(line_control_, access); }},
      {.offset = VP_UART_MCR,
       .read = [this](unsigned) { return modem_control_; },
       .write = [this](unsigned, const WordAccess& access) { store(modem_control_, access, kMcrBits); }},
      {.offset = VP_UART_LSR, .read = [](unsigned) { return VP_UART_LSR_MAY_SEND | VP_UART_LSR_ALL_SENT; }},
      {.offset = VP_UART_MSR, .read = [](unsigned) { return kMsrPeerReady; }},
      {.offset = VP_UART_SCR,
       .read = [this](unsigned) { return scratch_; },
       .write = [this](unsigned, const WordAccess& access) { store(scratch_, access); }},
  });
}

Cycle Uart::update(Cycle now) {
  interrupt.drive(interrupting() ? 1 : 0, now);
  return kNever;
}

bool Uart::divisor_latched() const { return (line_control_ & kLcrDivisorLatch) != 0; }

bool Uart::interrupting() const { return emptied_ && (interrupt_enable_ & kIerEmpty) != 0; }

std::uint32_t Uart::identify_interrupt() const {
  return ((fifo_control_ & kFcrFifosOn) != 0 ? kIirFifosOn : 0) | (interrupting() ? kIirEmpty : kIirNone);
}

void Uart::enable_interrupts(const WordAccess& access) {
  // Enabling the interrupt raises it, since the transmitter is always empty.
  if ((interrupt_enable_ & kIerEmpty) == 0) emptied_ = true;
  store(interrupt_enable_, access, kIerBits);
}

void Uart::send(const WordAccess& access) {
  const bool writes_low_byte = (access.strobe & 1) != 0;
  if (divisor_latched() || !writes_low_byte) return;
  transmit_(static_cast<char>(access.data));
  emptied_ = true;
}

}  // namespace vp
