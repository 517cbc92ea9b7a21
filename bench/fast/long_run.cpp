#include "bench/fast/long_run.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/fast/cases.h"
#include "bench/fidelity.h"
#include "bench/modes.h"
#include "common/data_dir.h"
#include "models/bus/check.h"
#include "platform/scenario/experiment.h"
#include "platform/scenario/scenario.h"

namespace vp::bench {
namespace {

/// Long enough for the stressors to have touched all of their buffers.
constexpr Cycle kShortCycles = 5'000'000;
constexpr int kFactor = 10;
/// What the same run varies by, from one time to the next.
constexpr double kTimeNoise = 1.15;
constexpr double kMemoryNoise = 1.02;

struct Cost {
  double seconds = 0;
  double megabytes = 0;
};

// In a child, which has a peak of memory of its own.
Cost cost_of(RunConfig config, Cycle cycles) {
  config.max_cycles = cycles;
  const PreparedRun run = prepare_runs({config}).front();
  const pid_t child = fork();
  check(child >= 0, "cannot fork");
  if (child == 0) _exit(simulate_here(run).cycles == cycles ? 0 : 1);
  int status = 0;
  rusage usage{};
  check(wait4(child, &status, 0, &usage) == child && status == 0, "the benchmark's run ended early");
  const auto seconds = [](timeval time) { return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) / 1e6; };
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime), static_cast<double>(usage.ru_maxrss) * 1024 / 1e6};
}

}  // namespace

bool measure_long_run() {
  // The study's last run, which samples and logs, with a victim that never ends. Its branches are irregular, so halts
  // and snoops meet it in many states.
  const Experiment study = resolve(read_scenario(find_scenario("memreg_25pct")), {});
  RunConfig config = at_fidelity(study.find_run("contended_regulated")->config, Fidelity::kFast);
  config.cores[0].program = data_dir() / "bench" / "branchy_loop.c";

  // Short runs on both sides of the long one, so that a drift of the host's speed cancels.
  const Cost before = cost_of(config, kShortCycles);
  const Cost longer = cost_of(config, kFactor * kShortCycles);
  const Cost after = cost_of(config, kShortCycles);
  const double seconds = (before.seconds + after.seconds) / 2;
  const bool time_met = longer.seconds <= kTimeNoise * kFactor * seconds;
  const bool memory_met = longer.megabytes <= kMemoryNoise * after.megabytes && longer.megabytes < kMostMegabytes;
  fmt::print("a long run, of {} cycles against {}:\n", kFactor * kShortCycles, kShortCycles);
  fmt::print("  {:.2f} s against {:.2f} s, {:.1f} times, target {:.1f}  {}\n", longer.seconds, seconds,
             longer.seconds / seconds, kTimeNoise * kFactor, verdict(time_met));
  fmt::print("  {:.1f} MB against {:.1f} MB, {:.2f} times, target {}  {}\n", longer.megabytes, after.megabytes,
             longer.megabytes / after.megabytes, kMemoryNoise, verdict(memory_met));
  return time_met && memory_met;
}

}  // namespace vp::bench
