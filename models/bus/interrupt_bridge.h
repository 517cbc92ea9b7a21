#pragma once

#include <systemc>

#include "models/bus/bridge.h"
#include "models/bus/wires.h"

namespace vp {

/// Makes a SystemC signal one of our interrupt lines. A pulse that is shorter than a cycle lasts one.
class InterruptBridge final : public Bridge {
 public:
  SC_HAS_PROCESS(InterruptBridge);
  InterruptBridge(const sc_core::sc_module_name& name, Clock& clock);

  void bind(sc_core::sc_signal_in_if<bool>& signal) { line_.bind(signal); }
  /// For an output that has no signal yet.
  void bind(sc_core::sc_inout<bool>& output);

  /// The line is bit 0.
  Output<InterruptLines> interrupt{"interrupt"};

 private:
  void note_change();
  Cycle exchange(Cycle now) override;

  sc_core::sc_in<bool> line_{"line"};
  /// A device commonly raises its line in one process, and lowers it in a transport call.
  sc_core::sc_signal<bool, sc_core::SC_MANY_WRITERS> signal_{"signal"};
  bool rose_ = false;
  bool level_ = false;
  Cycle last_sent_ = kNever;
};

}  // namespace vp
