// The regulation study at both fidelities, run by run.
#include <fmt/core.h>

#include "bench/fidelity.h"
#include "bench/modes.h"
#include "models/bus/check.h"
#include "platform/scenario/experiment.h"
#include "platform/scenario/scenario.h"

namespace vp::bench {
namespace {

// Of fast over rtl, which also leaves out a stalled core's cycles.
constexpr double kSpeedUpTarget = 25;

struct Timing {
  Cycle cycles = 0;
  double seconds = 0;

  void operator+=(const Timing& other) {
    cycles += other.cycles;
    seconds += other.seconds;
  }
  std::string text() const {
    return fmt::format("{:>13}{:>9.2f}{:>8.3f}", cycles, seconds, static_cast<double>(cycles) / seconds / 1e6);
  }
};

Timing time_run(const RunConfig& config, Fidelity fidelity) {
  const RunResult result = simulate_here(prepare_runs({at_fidelity(config, fidelity)}).front());
  check(result.status == RunStatus::kFinished, "a run of the study did not finish");
  return {result.cycles, result.host_seconds};
}

void print_timings(const std::string& name, const Timing& fast, const Timing& rtl) {
  fmt::print("{:<22}{}{}{:>10.1f}\n", name, fast.text(), rtl.text(), rtl.seconds / fast.seconds);
  std::fflush(stdout);
}

}  // namespace

bool measure_study() {
  fmt::print("{:<22}{:>13}{:>9}{:>8}{:>13}{:>9}{:>8}{:>10}\n", "memreg_25pct", "fast cycles", "seconds", "MHz",
             "rtl cycles", "seconds", "MHz", "speed-up");
  Timing all_fast;
  Timing all_rtl;
  const Experiment study = resolve(read_scenario(find_scenario("memreg_25pct")), {});
  for (const ResolvedRun& run : study.runs) {
    const Timing fast = time_run(run.config, Fidelity::kFast);
    const Timing rtl = time_run(run.config, Fidelity::kRtl);
    print_timings(run.name, fast, rtl);
    all_fast += fast;
    all_rtl += rtl;
  }
  print_timings("all", all_fast, all_rtl);
  const bool met = all_rtl.seconds >= kSpeedUpTarget * all_fast.seconds;
  fmt::print("speed-up of all, target {}  {}\n", kSpeedUpTarget, verdict(met));
  return met;
}

}  // namespace vp::bench
