// The speed, host instructions and memory of `fast`. Exits with 1 if a target is missed.
// Usage: vp_fast_bench REFERENCE-VP [PART-OF-A-NAME]
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "bench/fast/cases.h"
#include "bench/fast/long_run.h"
#include "bench/fast/measure.h"
#include "bench/modes.h"
#include "common/input_error.h"
#include "common/job_pool.h"

extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 0; }  // The SystemC library refers to it.

namespace vp::bench {
namespace {

constexpr int kRounds = 5;

bool report_failure(const Case& failed, std::string_view reason) {
  fmt::print("{:<32}FAILED: {}\n", failed.name, reason);
  return false;
}

bool compare_speed(const Case& subject, const std::string& reference) try {
  const bool is_stepper = subject.rival == Rival::kStepper;
  ToolCommand rivals_arguments = subject.arguments;
  if (is_stepper) rivals_arguments.insert(rivals_arguments.end(), {"--set", "sim.replay=false"});

  // The two alternate, so that a slow spell of the host falls on both.
  struct Round {
    Performance rival;
    Performance ours;
    double ratio() const { return ours.megahertz / rival.megahertz; }
  };
  std::array<Round, kRounds> rounds;
  for (Round& round : rounds)
    round = {performance_of(is_stepper ? VP_PROGRAM : reference, rivals_arguments),
             performance_of(VP_PROGRAM, subject.arguments)};
  // The reference has guests and firmware of its own, which take a few cycles more or less.
  const double difference = std::abs(rounds[0].ours.cycles / rounds[0].rival.cycles - 1);
  if (difference > (is_stepper ? 0 : 0.05)) return report_failure(subject, "the two did not simulate the same cycles");
  const double megabytes = rounds.back().ours.megabytes;
  std::ranges::sort(rounds, {}, &Round::ratio);
  const Round& median = rounds[kRounds / 2];
  const bool is_fast = median.ratio() >= subject.target;
  const bool is_small = megabytes < kMostMegabytes;
  fmt::print("{:<32}{:>8.2f}  {:<10}{:>8.2f}{:>8.2f}{:>10}  {:<6}{:>14.0f}  {}\n", subject.name, median.ours.megahertz,
             is_stepper ? "stepper" : "reference", median.rival.megahertz, median.ratio(), subject.target,
             verdict(is_fast), megabytes, verdict(is_small));
  return is_fast && is_small;
} catch (const std::runtime_error& error) {
  return report_failure(subject, error.what());
}

bool measure_speeds(const std::vector<Case>& cases, const std::string& reference) {
  fmt::print("{:<32}{:>8}  {:<10}{:>8}{:>8}{:>10}{:>22}\n", fmt::format("processor time, median of {}", kRounds), "MHz",
             "against", "MHz", "times", "at least", fmt::format("MB, below {}", kMostMegabytes));
  bool all_met = true;
  for (const Case& subject : cases) all_met &= compare_speed(subject, reference);
  return all_met;
}

// Counts do not depend on the host's load, so the cases run side by side.
bool count_instructions(const std::vector<Case>& cases) {
  struct Outcomes : JobObserver {
    void ended(std::size_t job, const JobOutcome& outcome) override { all.at(job) = outcome; }
    std::vector<JobOutcome> all;
  } outcomes;
  outcomes.all.resize(cases.size());
  std::vector<Job> jobs;
  jobs.reserve(cases.size());
  for (const Case& subject : cases) {
    jobs.emplace_back([&subject](const JobChannel&) {
      return std::to_string(host_instructions_per_cycle(VP_PROGRAM, subject.arguments));
    });
  }
  fmt::print("\n{:<32}{:>10}{:>8}\n", "host instructions, by callgrind", "per cycle", "budget");
  run_jobs(jobs, available_cores(), outcomes, StopSignals());

  bool all_met = true;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Case& subject = cases[index];
    const JobOutcome& outcome = outcomes.all[index];
    if (!outcome.result) {
      all_met = report_failure(subject, outcome.fault);
      continue;
    }
    const double count = std::stod(*outcome.result);
    fmt::print("{:<32}{:>10.1f}{:>8}  {}\n", subject.name, count, subject.budget, verdict(count <= subject.budget));
    all_met &= count <= subject.budget;
  }
  return all_met;
}

bool measure_fast(const std::string& reference, const std::string& filter) {
  const auto is_wanted = [&filter](std::string_view name) { return name.find(filter) != std::string_view::npos; };
  std::vector<Case> cases = fast_cases();
  std::erase_if(cases, [&](const Case& subject) { return !is_wanted(subject.name); });
  const bool with_long_run = is_wanted("long run");
  if (cases.empty() && !with_long_run) {
    throw InputError(fmt::format("no case has '{}' in its name", filter),
                     {.hint = "try 'loop', 'memreg', 'accuracy' or 'long run'"});
  }
  bool met = cases.empty() || measure_speeds(cases, reference);
  if (with_long_run) met &= measure_long_run();
  return (cases.empty() || count_instructions(cases)) && met;
}

}  // namespace
}  // namespace vp::bench

int main(int argc, char** argv) {
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    if (argc < 2) throw vp::InputError("the reference is missing", {.hint = "run scripts/bench fast"});
    return vp::bench::measure_fast(argv[1], argc > 2 ? argv[2] : "") ? 0 : 1;
  } catch (const vp::InputError& error) {
    std::fputs(vp::format_error(error).c_str(), stderr);
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 3;
  }
}
