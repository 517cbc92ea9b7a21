// The speed of vp sweep, as a user runs it. Exits with 1 if a target is missed.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "bench/modes.h"
#include "common/digest.h"
#include "common/job_pool.h"
#include "common/scratch_folder.h"
#include "common/whole_file.h"

namespace vp::bench {
namespace {

constexpr double kScalingTarget = 1.7;
constexpr double kCachedSecondsTarget = 5;

constexpr const char* kStudy = R"(format = 1
scenario = "memreg_25pct"
fidelity = "fast"
pe.firmware = "token_bucket"
core1.program = "mm_rw"
core2.program = "mm_rw"
core3.program = "mm_rw"
)";

constexpr const char* kSixteenRuns = R"(baseline = false
[[axis]]
key = "disparity.seed"
values = { from = 1, to = 16 }
)";

// The runs are small so that the cache fills quickly. What a cached one costs does not depend on its length.
constexpr const char* kThousandRuns = R"(llc.sets = 16
stressor.mm_bytes = 32768
disparity = { width = 8, height = 8, levels = 1 }
[[axis]]
name = "others"
keys = ["core1.share", "core2.share", "core3.share"]
values = { from = 51, to = 100 }
[[axis]]
key = "regulator.period"
values = { from = 1000, to = 2900, step = 100 }
)";

/// Of the sweep in the working folder, whose log must then have `expected`.
double seconds_of(const std::string& options, const std::string& expected) {
  const std::string command = "\"$VP\" sweep s.toml --cache cache >log 2>&1 " + options;
  const auto start = std::chrono::steady_clock::now();
  const int status = std::system(command.c_str());
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  const std::string log = read_bytes("log");
  if (status != 0 || log.find(expected) == std::string::npos) throw std::runtime_error(log);
  return seconds.count();
}

template <typename Measure>
double median_of_three(const Measure& measure) {
  std::array values = {measure(), measure(), measure()};
  std::ranges::sort(values);
  return values[1];
}

bool measure_scaling() {
  constexpr const char* kAllSimulated = "0 in the cache, 16 to simulate";
  if (available_cores() < 2) throw std::runtime_error("comparing two jobs with one takes two cores");
  write_whole_file("s.toml", std::string(kStudy) + kSixteenRuns);
  seconds_of("--dry-run", kAllSimulated);  // Compiles the programs.
  const double ratio = median_of_three([] {
    return seconds_of("--no-cache --jobs 1", kAllSimulated) / seconds_of("--no-cache --jobs 2", kAllSimulated);
  });
  fmt::print("A sweep of 16 runs: two jobs have {:.2f} times the throughput of one, target {}  {}\n", ratio,
             kScalingTarget, verdict(ratio >= kScalingTarget));
  return ratio >= kScalingTarget;
}

bool measure_cached() {
  write_whole_file("s.toml", std::string(kStudy) + kThousandRuns);
  const double first = seconds_of("", "1,020 to simulate");
  const double cached = median_of_three([] { return seconds_of("", "1,020 in the cache, 0 to simulate"); });
  fmt::print("A sweep of 1,000 points and 20 baselines: {:.1f} s at first; from the cache {:.2f} s, target {}  {}\n",
             first, cached, kCachedSecondsTarget, verdict(cached < kCachedSecondsTarget));
  return cached < kCachedSecondsTarget;
}

}  // namespace
}  // namespace vp::bench

int main() {
  try {
    const vp::ScratchFolder folder;
    std::filesystem::current_path(folder.path());
    setenv("VP", VP_PROGRAM, 1);
    const bool met = vp::bench::measure_scaling();
    return vp::bench::measure_cached() && met ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 3;
  }
}
