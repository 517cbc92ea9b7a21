// The benchmarks of the fast fidelity that need no RTL. Exits with 1 if a target is missed.
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "bench/workflow/workflow.h"

extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 0; }  // The SystemC library refers to it.

int main() {
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
  try {
    const bool met = vp::bench::measure_long_run();
    return vp::bench::measure_edit_loop() && met ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 3;
  }
}
