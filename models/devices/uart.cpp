#include "models/devices/uart.h"

#include <algorithm>
#include <utility>

#include "firmware/sdk/include/vp/regs.h"
#include "models/bus/archive.h"

namespace vp {
namespace {

constexpr std::uint8_t kIerReceived = 0x01;
constexpr std::uint8_t kIerEmpty = 0x02;
constexpr std::uint8_t kIerBits = 0x0F;
constexpr std::uint8_t kIirNone = 0x01;
constexpr std::uint8_t kIirEmpty = 0x02;
constexpr std::uint8_t kIirReceived = 0x04;
constexpr std::uint8_t kIirTimeout = 0x0C;
constexpr std::uint8_t kIirFifosOn = 0xC0;
constexpr std::uint8_t kFcrFifosOn = 0x01;
constexpr std::uint8_t kFcrClearReceiver = 0x02;
constexpr unsigned kFcrTriggerShift = 6;
constexpr std::array<unsigned, 4> kTriggerLevels = {1, 4, 8, 14};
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
    polls_ -= polls_ != 0 ? 1 : 0;
  };
  const auto set_up = [this](unsigned, std::uint32_t) { polls_ = 0; };
  // The transmitter is always empty, so enabling its interrupt raises it.
  const auto enable = [this](unsigned, std::uint32_t value) { acknowledged_ &= (value & kIerEmpty) != 0; };
  const auto control_fifos = [this](unsigned, std::uint32_t value) {
    if ((value & kFcrClearReceiver) != 0) received_count_ = 0;
    fifo_control_ &= ~std::uint32_t{kFcrClearReceiver};
  };
  const auto identify = [this](unsigned) {
    return ((fifo_control_ & kFcrFifosOn) != 0 ? kIirFifosOn : 0U) | interrupt_cause();
  };
  const auto line_status = [this](unsigned) -> std::uint32_t {
    return VP_UART_LSR_MAY_SEND | VP_UART_LSR_ALL_SENT | (received_count_ != 0 ? VP_UART_LSR_RECEIVED : 0);
  };
  declare({
      {.name = "DLL", .offset = VP_UART_DATA, .when = divisor_latched, .mask = kByte},
      {.name = "DLM", .offset = VP_UART_IER, .when = divisor_latched, .mask = kByte},
      {.name = "RBR",
       .offset = VP_UART_DATA,
       .access = kReadOnly,
       .on_read = [this](unsigned) { return received_count_ != 0 ? received_.front() : 0U; },
       .after_read = [this](unsigned) { take_character(); }},
      {.name = "THR", .offset = VP_UART_DATA, .access = kWriteOnly, .mask = kByte, .after_write = send},
      {.name = "IER",
       .offset = VP_UART_IER,
       .mask = kIerBits,
       .storage = &interrupt_enable_,
       .on_write = enable,
       .after_write = set_up},
      {.name = "IIR",
       .offset = VP_UART_IIR,
       .access = kReadOnly,
       .on_read = identify,
       .after_read = [this](unsigned) { acknowledged_ |= interrupt_cause() == kIirEmpty; }},
      {.name = "FCR",
       .offset = VP_UART_IIR,
       .access = kWriteOnly,
       .mask = kByte,
       .storage = &fifo_control_,
       .on_write = control_fifos,
       .after_write = set_up},
      {.name = "LCR", .offset = VP_UART_LCR, .mask = kByte, .storage = &line_control_, .after_write = set_up},
      {.name = "MCR", .offset = VP_UART_MCR, .mask = kMcrBits, .after_write = set_up},
      {.name = "LSR",
       .offset = VP_UART_LSR,
       .access = kReadOnly,
       .on_read = line_status,
       .after_read = [this](unsigned) { ++polls_; }},
      {.name = "MSR", .offset = VP_UART_MSR, .access = kReadOnly, .reset = kMsrPeerReady},
      {.name = "SCR", .offset = VP_UART_SCR, .mask = kByte},
  });
}

void Uart::serialize(Archive& archive) {
  Peripheral::serialize(archive);
  archive(acknowledged_, received_, received_count_, polls_);
}

bool Uart::receive(char character) {
  if (received_count_ >= ((fifo_control_ & kFcrFifosOn) != 0 ? received_.size() : 1)) return false;
  received_.at(received_count_++) = static_cast<std::uint8_t>(character);
  wake(clock().elapsed());
  return true;
}

bool Uart::interrupts_on_input() const { return (interrupt_enable_ & kIerReceived) != 0; }

Cycle Uart::update(Cycle now) {
  interrupt.drive(interrupt_cause() != kIirNone ? 1 : 0, now);
  return kNever;
}

void Uart::take_character() {
  if (received_count_ == 0) return;
  std::shift_left(received_.begin(), received_.end(), 1);
  --received_count_;
}

std::uint32_t Uart::interrupt_cause() const {
  if (received_count_ != 0 && interrupts_on_input()) {
    const unsigned trigger =
        (fifo_control_ & kFcrFifosOn) != 0 ? kTriggerLevels.at(fifo_control_ >> kFcrTriggerShift) : 1;
    return received_count_ >= trigger ? kIirReceived : kIirTimeout;
  }
  return !acknowledged_ && (interrupt_enable_ & kIerEmpty) != 0 ? kIirEmpty : kIirNone;
}

}  // namespace vp
