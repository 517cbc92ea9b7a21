// Measures the cone checker, and exits with 1 if a target is missed. With --regions, compares the three regions.
// With --levels, measures only its error rates.
#include <fmt/format.h>
#include <fmt/os.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <stdexcept>

#include "analysis/model/constraints.h"
#include "analysis/trace/read_trace.h"
#include "bench/cone/comparison.h"
#include "bench/cone/levels.h"
#include "bench/cone/trials.h"
#include "common/scratch_folder.h"

namespace vp::cone {
namespace {

constexpr std::size_t kLongTrace = 1'000'000;
constexpr std::size_t kShortTrace = kLongTrace / 4;
constexpr std::size_t kSwitches = 40;
constexpr std::size_t kManySwitches = 250;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double median_ms(std::size_t rounds, const std::function<void(std::size_t round)>& work) {
  std::vector<double> times;
  for (std::size_t round = 0; round < rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work(round);
    times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  return median(times);
}

void require(bool condition, const std::string& what) {
  if (!condition) throw std::runtime_error("wrong result: " + what);
}

class Table {
 public:
  /// The value must be below the target, if there is one.
  void add(const std::string& name, double value, const char* unit, double target = 0) {
    const bool met = target == 0 || value < target;
    fmt::print("{:<58}{:>10.2f} {:<3}{}\n", name, value, unit,
               target == 0 ? "" : fmt::format("  target {:<5} {}", target, met ? "met" : "MISSED"));
    std::fflush(stdout);
    all_met_ = all_met_ && met;
  }
  bool all_met() const { return all_met_; }

 private:
  bool all_met_ = true;
};

void measure_constraints(Table& table) {
  const auto deduce = [](std::size_t) {
    const Constraints constraints = constraints_of(haswell_m0());
    require(constraints.equalities.size() == 4 && constraints.inequalities.size() == 27, "m0's constraints");
  };
  table.add("m0: read the file and deduce its constraints", median_ms(21, deduce), "ms", 50);
}

void measure_observations(Table& table) {
  Trials trials(haswell_m0(), 1);
  Checker checker(haswell_m0());
  for (const TrialSettings& settings : {TrialSettings{30, 0, 0}, {30, 0, 8}, {400, 0, 0}}) {
    std::vector<Observation> observations;
    while (observations.size() < 301) observations.push_back(trials.next(settings));
    const auto time_of = [&](Region region) {
      return median_ms(observations.size(),
                       [&](std::size_t round) { checker.check(observations[round], {.region = region}); });
    };
    const char* const truth = settings.violation == 0 ? "on a facet" : "outside";
    table.add(fmt::format("m0: {} samples of 23 counters, {}", settings.samples, truth), time_of(Region::kEllipsoid),
              "ms", 2);
    table.add("    the same with the box LP", time_of(Region::kBox), "ms");
  }
}

void write_trace(const std::filesystem::path& path, const Model& model, std::size_t rows) {
  const Observation::Selection pattern =
      Trials(model, 1).next({.samples = Observation::kMaxBlocks}).having(CounterSet(model.counters.size(), true));
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> row(model.counters.size());
  auto file = fmt::output_file(path.string());
  file.print("{}\n", fmt::join(model.counters, ","));
  for (std::size_t index = 0; index < rows; ++index) {
    const std::size_t block = random() % pattern.blocks.size();
    for (std::size_t counter = 0; counter < row.size(); ++counter) row[counter] = pattern.sums[counter][block];
    file.print("{}\n", fmt::join(row, ","));
  }
}

void measure_streaming(Table& table) {
  const ScratchFolder folder;
  Checker checker(haswell_m0());
  const auto path_of = [&](std::size_t rows) { return folder.path() / fmt::format("{}.csv", rows); };
  const auto time_of = [&](std::size_t rows) {
    return median_ms(1, [&](std::size_t) {
      Observation observation(checker.model().counters.size());
      read_trace(path_of(rows), checker.model().counters, {}, [&](Sample sample) { observation.add(sample); });
      const Verdict verdict = checker.check(observation);
      require(verdict.samples == rows && verdict.unmeasured.empty(), "the streamed trace");
    });
  };
  for (const std::size_t rows : {kShortTrace, kLongTrace}) write_trace(path_of(rows), checker.model(), rows);

  // The lengths alternate, so that a noisy spell of the host falls on both.
  std::vector<double> short_times(5);
  std::vector<double> long_times(short_times.size());
  for (std::size_t round = 0; round < short_times.size(); ++round) {
    short_times[round] = time_of(kShortTrace);
    long_times[round] = time_of(kLongTrace);
  }
  const double short_ms = median(short_times);
  const double long_ms = median(long_times);
  table.add("m0: read and check 250,000 rows of CSV", short_ms, "ms");
  table.add("    1,000,000 rows", long_ms, "ms");
  table.add("    time per row, against the shorter trace", long_ms / kLongTrace / (short_ms / kShortTrace), "x", 1.25);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  table.add("    peak memory of the process", static_cast<double>(usage.ru_maxrss) * 1024 / 1e6, "MB", 100);
}

/// The last switch is taken `last_share` times per request.
Observation switch_observation(std::size_t switches, double last_share) {
  std::mt19937_64 random(1);
  Observation observation(switches + 1);
  std::vector<std::optional<std::uint64_t>> sample(switches + 1);
  // A box needs more samples than counters.
  while (observation.samples() < switches + 60) {
    sample[0] = 1'000'000 + random() % 10'000;
    for (std::size_t index = 1; index < switches; ++index)
      sample[index] = 800'000 * index / switches + random() % 10'000;
    sample.back() = static_cast<std::uint64_t>(last_share * 1e6) + random() % 10'000;
    observation.add(sample);
  }
  return observation;
}

void measure_switches(Table& table, std::size_t switches, double target_ms) {
  const auto add = [&](const std::string& name, double last_share, const CheckOptions& options, Outcome expected) {
    const Observation observation = switch_observation(switches, last_share);
    const auto check = [&](std::size_t) {
      require(Checker(independent_switches(switches)).check(observation, options).outcome == expected, name);
    };
    table.add(name, median_ms(switches == kSwitches ? 3 : 1, check), "ms", target_ms);
  };
  add(fmt::format("{} switches: read the model and pass it, with flows", switches), 0.9, {.flows = true},
      Outcome::kConsistent);
  add("    pass it exactly", 0.9, {.exact = true}, Outcome::kConsistent);
  add("    pass it with the box", 0.9, {.region = Region::kBox}, Outcome::kConsistent);
  add("    refute it", 1.01, {}, Outcome::kRefuted);
}

}  // namespace
}  // namespace vp::cone

int main(int argc, char** argv) {
  try {
    if (argc == 2 && std::string_view(argv[1]) == "--regions") {
      vp::cone::print_region_comparison();
      return 0;
    }
    if (argc == 3 && std::string_view(argv[1]) == "--levels") {
      const std::uint64_t seed = std::stoull(argv[2]);
      const bool met = vp::cone::measure_levels(seed);
      vp::cone::print_other_levels(seed);
      return met ? 0 : 1;
    }
    if (argc > 1) {
      std::fputs("usage: vp_cone_bench [--regions | --levels SEED]\n", stderr);
      return 2;
    }
    vp::cone::Table table;
    vp::cone::measure_streaming(table);  // First, so that the peak memory is its own.
    vp::cone::measure_constraints(table);
    vp::cone::measure_observations(table);
    vp::cone::measure_switches(table, vp::cone::kSwitches, 1000);
    vp::cone::measure_switches(table, vp::cone::kManySwitches, 10'000);
    return vp::cone::measure_levels(1) && table.all_met() ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 3;
  }
}
