#pragma once

#include <verilated.h>

#include <cstdlib>
#include <string_view>
#include <type_traits>

#include "models/bus/verilated_tap.h"

namespace vp {

/// A Verilated design with `clk_i` and `rst_ni`, in a single-threaded context of its own. For wrappers' sources only.
/// The assertions of rtl/vp_assert.svh are checked if the environment has VP_ASSERTIONS=1.
template <typename Design>
class VerilatedDesign {
 public:
  VerilatedDesign() : design_(configured(context_)), tap_(context_) {}

  Design* operator->() { return &design_; }
  const Design* operator->() const { return &design_; }
  const VerilatedContext& context() const { return context_; }

  /// Call once, after setting the straps.
  void reset() {
    design_.rst_ni = 1;
    design_.eval();
    design_.rst_ni = 0;
    clock_edge();
    design_.rst_ni = 1;
    design_.eval();
  }

  /// Ends the cycle whose inputs are set. The outputs are then those of the next cycle.
  void clock_edge() {
    design_.clk_i = 0;
    design_.eval();
    settled();
    design_.clk_i = 1;
    design_.eval();
    tap_.reach(DesignTap::Moment::kAfterEdge);
  }

  /// For a wrapper that makes a cycle's edge itself: the cycle's inputs have been evaluated.
  void settled() { tap_.reach(DesignTap::Moment::kBeforeEdge); }

 private:
  struct NoTap {
    explicit NoTap(VerilatedContext& /*context*/) {}
    void reach(DesignTap::Moment /*moment*/) const {}
  };

  static VerilatedContext* configured(VerilatedContext& context) {
    context.threads(1);
    const char* assertions = std::getenv("VP_ASSERTIONS");
    const char* plusarg = assertions != nullptr && assertions == std::string_view("1") ? "+vp_assert" : "";
    context.commandArgs(1, &plusarg);
    return &context;
  }

  VerilatedContext context_;
  Design design_;
  std::conditional_t<Design::traceCapable, VerilatedTap, NoTap> tap_;
};

}  // namespace vp
