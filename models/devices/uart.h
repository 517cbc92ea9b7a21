#pragma once

#include <cstdint>
#include <functional>

#include "models/devices/peripheral.h"

namespace vp {

/// The transmitter of a 16550, with each 8-bit register in the low byte of a word. A character leaves in the cycle in
/// which it is written, whatever the baud rate. There is no receiver and no loopback.
class Uart final : public Peripheral {
 public:
  Uart(const sc_core::sc_module_name& name, Clock& clock, std::function<void(char)> transmit);

  /// Bit 0 is the transmitter-empty interrupt.
  InterruptOutput interrupt{"interrupt"};

 private:
  Cycle update(Cycle now) override;
  bool divisor_latched() const;
  bool interrupting() const;
  std::uint32_t identify_interrupt() const;
  void enable_interrupts(const WordAccess& access);
  void send(const WordAccess& access);

  std::function<void(char)> transmit_;
  std::uint8_t divisor_low_ = 0;
  std::uint8_t divisor_high_ = 0;
  std::uint8_t interrupt_enable_ = 0;
  std::uint8_t fifo_control_ = 0;
  std::uint8_t line_control_ = 0;
  std::uint8_t modem_control_ = 0;
  std::uint8_t scratch_ = 0;
  /// The transmitter has emptied, and software has not yet seen that in IIR.
  bool emptied_ = false;
};

}  // namespace vp
