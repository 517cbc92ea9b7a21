#pragma once

#include <cstdint>
#include <optional>
#include <systemc>

#include "models/bus/clock.h"
#include "models/bus/fifo.h"

// Typed ports for stamped values, which are sent only when something happens.

namespace vp {

/// What an EVU or an SPU reports to the APMU. A port carries at most one per cycle.
struct EventPacket {
  std::uint8_t id = 0;
  std::uint8_t source = 0;
  std::uint32_t info = 0;

  /// The layout of vp_pkg::event_packet_t.
  static EventPacket unpack(std::uint32_t bits) {
    return {.id = static_cast<std::uint8_t>(bits & 0xF),
            .source = static_cast<std::uint8_t>(bits >> 21 & 0xF),
            .info = bits >> 4 & 0x1FFFF};
  }
  std::uint32_t pack() const { return std::uint32_t{source} << 21 | info << 4 | id; }
  bool operator==(const EventPacket&) const = default;
};

/// The levels of up to 32 interrupt lines, sent when one changes. All start low.
using InterruptLines = std::uint32_t;

template <typename T>
class Receiver : public virtual sc_core::sc_interface {
 public:
  virtual void deliver(const T& value, Cycle visible) = 0;
};

/// Bind it to any number of inputs: `output.bind(input)`.
template <typename T>
class Output : public sc_core::sc_port<Receiver<T>, 0, sc_core::SC_ZERO_OR_MORE_BOUND> {
 public:
  using sc_core::sc_port<Receiver<T>, 0, sc_core::SC_ZERO_OR_MORE_BOUND>::sc_port;

  /// Receivers see the value in cycle `now` + `delay`; the delay is 1 to 15.
  void send(const T& value, Cycle now, Cycle delay = 1) {
    for (int index = 0; index < this->size(); ++index) (*this)[index]->deliver(value, now + delay);
  }
};

/// A stamped inbox. It wakes its owner for each value, and the owner must take it then.
template <typename T>
class Input final : public Receiver<T> {
 public:
  explicit Input(Block& owner) : owner_(owner) {}

  void deliver(const T& value, Cycle visible) override {
    inbox_.push(value, visible);
    owner_.wake(visible);
  }

  bool empty() const { return inbox_.empty(); }
  bool ready(Cycle now) const { return inbox_.ready(now); }
  std::optional<T> take(Cycle now) { return inbox_.ready(now) ? std::optional<T>(inbox_.pop()) : std::nullopt; }

 private:
  Block& owner_;
  TimedFifo<T, 16> inbox_;
};

}  // namespace vp
