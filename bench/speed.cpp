// Measures the simulator's speed as ratios to one stock Verilated CVA6.
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>

#include "bench/modes.h"
#include "bench/subjects.h"
#include "common/input_error.h"

namespace vp::bench {
namespace {

constexpr int kRounds = 5;
constexpr long kMemoryTargetMb = 300;

Speed median(std::vector<Speed> rounds) {
  std::ranges::sort(rounds, {}, &Speed::cycles);
  return rounds[rounds.size() / 2];
}

bool report(const Subject& subject, const Speed& speed, const Speed& baseline) {
  const double ratio = speed.*subject.compared / baseline.*subject.compared;
  fmt::print("{:<36}{:>9.3f}{:>9}{:>12.2f} {:<13}", subject.name, speed.cycles / 1e6,
             speed.instructions == 0 ? "" : fmt::format("{:.3f}", speed.instructions / 1e6), ratio,
             subject.compared == &Speed::cycles ? "cycles" : "instructions");
  fmt::print("{}\n",
             subject.target == 0 ? "" : fmt::format("{:>6}  {}", subject.target, verdict(ratio >= subject.target)));
  return ratio >= subject.target;
}

bool report_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const long megabytes = usage.ru_maxrss * 1024 / 1'000'000;
  const bool met = megabytes < kMemoryTargetMb;
  fmt::print("peak memory of all of these: {} MB, target {}  {}\n", megabytes, kMemoryTargetMb, verdict(met));
  return met;
}

}  // namespace

bool measure_speed(const std::string& filter) {
  std::vector<Subject> subjects = make_subjects();
  const auto unwanted = [&](const Subject& subject) { return subject.name.find(filter) == std::string::npos; };
  if (std::ranges::all_of(subjects, unwanted)) {
    throw InputError(fmt::format("no subject has '{}' in its name", filter), {.hint = "try 'rtl', 'fast' or 'memory'"});
  }
  subjects.erase(std::remove_if(subjects.begin() + 1, subjects.end(), unwanted), subjects.end());

  // The subjects alternate, so that a noisy spell of the host falls on all of them.
  std::vector<std::vector<Speed>> speeds(subjects.size());
  for (int round = 1; round <= kRounds; ++round) {
    fmt::print(stderr, "round {} of {}\n", round, kRounds);
    for (std::size_t index = 0; index < subjects.size(); ++index) speeds[index].push_back(subjects[index].measure());
  }

  bool all_met = true;
  fmt::print("{:<36}{:>9}{:>9}{:>12} {:<13}{:>6}\n", fmt::format("median of {} rounds", kRounds), "MHz", "MIPS",
             "x baseline", "in", "target");
  for (std::size_t index = 0; index < subjects.size(); ++index) {
    all_met = report(subjects[index], median(speeds[index]), median(speeds[0])) && all_met;
  }
  return report_memory() && all_met;
}

}  // namespace vp::bench
