#include "models/bus/interrupt_bridge.h"

#include <utility>

namespace vp {

InterruptBridge::InterruptBridge(const sc_core::sc_module_name& name, Clock& clock) : Bridge(name, clock) {
  SC_METHOD(note_change);
  sensitive << line_;
}

void InterruptBridge::bind(sc_core::sc_inout<bool>& output) {
  output.bind(signal_);
  line_.bind(signal_);
}

void InterruptBridge::note_change() {
  rose_ = rose_ || line_.read();
  exchange_in(clock().next_edge());
}

Cycle InterruptBridge::exchange(Cycle now) {
  if (last_sent_ == now) return now + 1;  // A line carries one level in a cycle.
  const bool level = std::exchange(rose_, false) || line_.read();
  if (level != level_) {
    interrupt.send(level ? 1 : 0, now);
    level_ = level;
    last_sent_ = now;
  }
  return level != line_.read() ? now + 1 : kNever;
}

}  // namespace vp
