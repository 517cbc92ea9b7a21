#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "firmware/sdk/include/vp/regs.h"
#include "models/devices/peripheral.h"

namespace vp {

/// A 16550, with each 8-bit register in the low byte of a word. A character takes no time, whatever the baud rate: it
/// leaves in the cycle in which it is written, and one that arrives has timed out at once. There is no loopback.
class Uart final : public Peripheral {
 public:
  Uart(const sc_core::sc_module_name& name, Clock& clock, Address base, std::function<void(char)> transmit);
  /// At the board's address.
  Uart(const sc_core::sc_module_name& name, Clock& clock, std::function<void(char)> transmit)
      : Uart(name, clock, VP_UART_BASE, std::move(transmit)) {}

  void serialize(Archive& archive) override;

  /// Between cycles. False if there is no room for the character, so the receiver is never overrun.
  bool receive(char character);
  bool has_received() const { return received_count_ != 0; }
  bool interrupts_on_input() const;
  /// How often software has read LSR other than to send, since it last wrote a control register.
  std::uint32_t polls() const { return polls_; }

  /// Bit 0 is its one line.
  InterruptOutput interrupt{"interrupt"};

 private:
  Cycle update(Cycle now) override;
  void take_character();
  /// The low bits of IIR.
  std::uint32_t interrupt_cause() const;

  std::function<void(char)> transmit_;
  std::uint32_t interrupt_enable_ = 0;
  std::uint32_t fifo_control_ = 0;
  std::uint32_t line_control_ = 0;
  /// Software has seen the transmitter's interrupt in IIR, and has since neither sent a character nor disabled it.
  bool acknowledged_ = false;
  /// The oldest first.
  std::array<std::uint8_t, 16> received_{};
  std::uint32_t received_count_ = 0;
  std::uint32_t polls_ = 0;
};

}  // namespace vp
