#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "common/stop_signals.h"
#include "platform/cli/command.h"
#include "platform/instruments/wave/variant.h"
#include "platform/sim/run.h"
#include "platform/soc/factory.h"

extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 0; }  // The SystemC library refers to it.

namespace {

#ifdef VP_TRACES_RTL
constexpr bool kTracesRtl = true;
#else
constexpr bool kTracesRtl = false;
#endif

std::size_t terminal_columns() {
  constexpr std::size_t kUsualColumns = 80;
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col != 0 ? size.ws_col : kUsualColumns;
}

}  // namespace

int main(int argc, char** argv) {
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // A write beyond `ulimit -f` then fails, and its file is named.
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
  // Only the resolved runs tell which blocks are RTL. Nothing has been printed or written by then.
  const auto prepare = [argv](const std::vector<vp::RunConfig>& configs) {
    if (vp::wants_waves(configs)) vp::require_fst_converter();
    if (!kTracesRtl && vp::has_rtl() && vp::wants_rtl_waves(configs)) vp::hand_over_to_wave_program(argv);
    return vp::prepare_runs(configs);
  };
  const vp::Context context{
      {prepare, vp::simulate, vp::has_rtl(), vp::make_preparer}, std::cout, std::cerr, terminal_columns()};
  try {
    return static_cast<int>(vp::dispatch({argv + 1, argv + argc}, context));
  } catch (const vp::Interrupted& stop) {
    if (stop.signal() != SIGPIPE) std::cerr << "\nvp: interrupted; earlier results are unchanged\n";
    vp::die_by_signal(stop.signal());
  }
}
