#pragma once

#include "models/bus/wires.h"
#include "platform/instruments/wave/probe.h"

// Probes of the typed ports. Make them before elaboration.

namespace vp {

/// Follows an output, as its receivers see it.
template <typename T>
class WireProbe : public Probe, public Receiver<T> {
 protected:
  WireProbe(std::string scope, Output<T>& output, const Clock& clock) : Probe(std::move(scope)), clock_(clock) {
    output.bind(static_cast<Receiver<T>&>(*this));
  }

  struct Arrival {
    T value{};
    Cycle cycle = kNever;
  };

  /// The last one up to `now`, which must not go back.
  const Arrival& latest(Cycle now) {
    while (!coming_.empty() && coming_.front().cycle <= now) latest_ = coming_.pop();
    return latest_;
  }

 private:
  void deliver(const T& value, Cycle visible) override {
    latest(clock_.now());
    coming_.push({value, visible});
  }

  const Clock& clock_;
  Fifo<Arrival, 16> coming_;
  Arrival latest_;
};

class EventProbe final : public WireProbe<EventPacket> {
 public:
  EventProbe(const std::string& port, Output<EventPacket>& output, const Clock& clock)
      : WireProbe("events", output, clock), prefix_(port + '_') {}

 private:
  void sample(Cycle now) override {
    const auto& [packet, cycle] = latest(now);
    begin_transfer(prefix_, cycle == now);
    put_field("id", 4, packet.id);
    put_field("source", 4, packet.source);
    put_field("info", 17, packet.info);
  }

  std::string prefix_;
};

class InterruptProbe final : public WireProbe<InterruptLines> {
 public:
  InterruptProbe(std::string_view name, unsigned lines, Output<InterruptLines>& output, const Clock& clock)
      : WireProbe("interrupts", output, clock), name_(name), lines_(lines) {}

 private:
  void sample(Cycle now) override { put(name_, lines_, latest(now).value); }

  std::string name_;
  unsigned lines_;
};

}  // namespace vp
