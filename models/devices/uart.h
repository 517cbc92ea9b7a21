#pragma once

#include <cstdint>
#include <functional>

#include "firmware/sdk/include/vp/regs.h"
#include "models/devices/peripheral.h"

namespace vp {

/// The transmitter of a 16550, with each 8-bit register in the low byte of a word. A character leaves in the cycle in
/// which it is written, whatever the baud rate. There is no receiver and no loopback.
class Uart final : public Peripheral {
 public:
  Uart(const sc_core::sc_module_name& name, Clock& clock, Address base, std::function<void(char)> transmit);
  /// At the board's address.
  Uart(const sc_core::sc_module_name& name, Clock& clock, std::function<void(char)> transmit)
      : Uart(name, clock, VP_UART_BASE, std::move(transmit)) {}

  /// Bit 0 is the transmitter-empty interrupt.
  InterruptOutput interrupt{"interrupt"};

 private:
  Cycle update(Cycle now) override;
  bool interrupting() const;
  std::uint32_t identify_interrupt() const;

  std::function<void(char)> transmit_;
  std::uint32_t interrupt_enable_ = 0;
  std::uint32_t fifo_control_ = 0;
  std::uint32_t line_control_ = 0;
  /// Software has seen the interrupt in IIR, and has since neither sent a character nor disabled it.
  bool acknowledged_ = false;
};

}  // namespace vp
