#pragma once

#include <functional>
#include <string_view>
#include <systemc>

namespace vp {

/// Shows the signals inside a design that was Verilated with tracing. It is a child of the block that wraps the design.
class DesignTap : public sc_core::sc_object {
 public:
  enum class Moment { kBeforeEdge, kAfterEdge };

  DesignTap() : sc_object("rtl") {}

  /// The header of a VCD file. Call it once. Like that of changes(), the text is valid until the next call.
  virtual std::string_view declarations() = 0;
  /// The VCD lines of the signals that have changed since the last call, and at first of all.
  virtual std::string_view changes() = 0;

  void reach(Moment moment) const {
    if (observer) observer(moment);
  }

  /// Called when the logic has settled, before and after each edge of the clock.
  std::function<void(Moment)> observer;
};

}  // namespace vp
