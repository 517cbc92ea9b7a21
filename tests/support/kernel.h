#pragma once

#include <systemc>

namespace vp::test {

/// SystemC elaborates once per kernel. Declare one of these before the modules of each simulation in a test.
class FreshKernel {
 public:
  // The old kernel is left alone: deleting it would touch modules that are already gone.
  FreshKernel() { sc_core::sc_default_global_context = sc_core::sc_curr_simcontext = new sc_core::sc_simcontext; }
};

}  // namespace vp::test
