// Measures the simulator's speed as ratios to one stock Verilated CVA6, and exits with 1 if a target is missed.
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <exception>

#include "bench/subjects.h"

extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 0; }  // The SystemC library refers to it.

namespace {

constexpr int kRounds = 5;
constexpr long kMemoryTargetMb = 300;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

bool run_benchmarks(const std::string& filter) {
  std::vector<vp::bench::Subject> subjects = vp::bench::make_subjects();
  std::erase_if(subjects, [&](const auto& s) { return s.target != 0 && s.name.find(filter) == std::string::npos; });

  // The subjects alternate, so that a noisy spell of the host falls on all of them.
  std::vector<std::vector<double>> rates(subjects.size());
  for (int round = 1; round <= kRounds; ++round) {
    fmt::print(stderr, "round {} of {}\n", round, kRounds);
    for (std::size_t index = 0; index < subjects.size(); ++index) rates[index].push_back(subjects[index].measure());
  }

  bool all_met = true;
  fmt::print("{:<36}{:>12}{:>12}{:>9}\n", fmt::format("median of {} rounds", kRounds), "kHz", "x baseline", "target");
  for (std::size_t index = 0; index < subjects.size(); ++index) {
    const double ratio = median(rates[index]) / median(rates[0]);
    const double target = subjects[index].target;
    const std::string verdict = target == 0 ? "" : fmt::format("{:>9}  {}", target, ratio >= target ? "met" : "MISSED");
    fmt::print("{:<36}{:>12.0f}{:>12.2f}{}\n", subjects[index].name, median(rates[index]) / 1000, ratio, verdict);
    all_met = all_met && ratio >= target;
  }

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const long megabytes = usage.ru_maxrss * 1024 / 1'000'000;
  fmt::print("peak memory of all of these: {} MB, target {}  {}\n", megabytes, kMemoryTargetMb,
             megabytes < kMemoryTargetMb ? "met" : "MISSED");
  return all_met && megabytes < kMemoryTargetMb;
}

}  // namespace

int main(int argc, char** argv) {
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
  try {
    return run_benchmarks(argc > 1 ? argv[1] : "") ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 3;
  }
}
