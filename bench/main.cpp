// The benchmarks that compare with RTL. Exits with 1 if a target is missed.
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>

#include "bench/modes.h"
#include "common/input_error.h"

extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 0; }  // The SystemC library refers to it.

namespace {

bool run_mode(const std::string& mode, const std::string& filter) {
  if (mode == "study" && !filter.empty())
    throw vp::InputError("'study' takes no argument", {.hint = "for fast alone, write 'fast memreg'"});
  if (mode == "study") return vp::bench::measure_study();
  if (mode == "accuracy") return vp::bench::measure_accuracy(filter);
  return vp::bench::measure_speed(filter);
}

}  // namespace

int main(int argc, char** argv) {
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
  try {
    return run_mode(argc > 1 ? argv[1] : "", argc > 2 ? argv[2] : "") ? 0 : 1;
  } catch (const vp::InputError& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 3;
  }
}
