#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/input_error.h"
#include "platform/counters/counter_words.h"
#include "platform/scenario/keys.h"

namespace vp {

/// The run of a scenario that names none, and of --program.
inline constexpr std::string_view kMainRun = "main";

/// A key and its checked value.
struct Setting {
  const Key* key = nullptr;
  Value value;
  Origin origin;

  /// What it stands for in other keys. Throws InputError.
  std::vector<Setting> implied() const;
};

struct RunSpec {
  std::string name;
  std::vector<Setting> overrides{};
};

/// One number in a run's object in results.json.
struct Metric {
  std::string run;
  /// Such as "cores[1].llc_reads".
  std::string path;
};

/// How a figure from outside was obtained.
inline constexpr std::array<std::string_view, 2> kBases = {"measured", "derived"};

/// Bounds, both inclusive, on (value - subtrahend) / divisor. With a reference and no bounds, it is only reported.
struct Expectation {
  /// As the user named it, or else as the user wrote its value.
  std::string name;
  Metric value;
  std::optional<Metric> subtrahend{};
  std::optional<Metric> divisor{};
  std::optional<double> min{};
  std::optional<double> max{};
  /// A figure from outside to compare with; not 0. A tolerance sets the bounds around it.
  std::optional<double> reference{};
  std::optional<double> tolerance_percent{};
  /// One of kBases for the reference or the bounds, or empty if they are the scenario's own.
  std::string basis{};
  Origin origin{};

  std::vector<Metric> metrics() const {
    std::vector<Metric> all = {value};
    if (subtrahend) all.push_back(*subtrahend);
    if (divisor) all.push_back(*divisor);
    return all;
  }
};

/// By how many percent one run's measured cycles exceed another's.
struct Variation {
  std::string name;
  std::string run;
  std::string over;
  std::optional<double> published_percent{};
  /// What that is a figure of, if not of just these two runs.
  std::string published_for{};
};

/// Where the victim's reads spend the cycles by which they take longer in some runs than in another.
struct Breakdown {
  std::string name;
  std::vector<std::string> runs;
  std::string over;
};

/// A model that the counters of runs must not refute.
struct Validation {
  /// A shipped model's name, or a file as it can be opened from the working folder.
  std::string model;
  std::vector<std::string> features{};
  /// Empty for all.
  std::vector<std::string> runs{};
  /// COUNTER=EVENT, as for `vp cone check --map`.
  std::vector<std::string> map{};
  Origin origin{};
};

/// An experiment as it was written down, before the command line changes it.
struct Scenario {
  std::string name;
  std::string description{};
  /// RunConfig::bare_harts, for every run.
  unsigned bare_harts = 0;
  std::vector<Setting> base{};
  /// At least one, in the file's order.
  std::vector<RunSpec> runs{};
  std::string baseline{};
  std::vector<Expectation> expectations{};
  std::vector<Variation> variations{};
  std::vector<Breakdown> breakdowns{};
  std::vector<CounterWords> counters{};
  std::vector<Validation> validations{};

  std::vector<std::string> run_names() const;
  /// Throws InputError, with the nearest name, unless there is such a run.
  void require_run(std::string_view run, const Origin& origin) const;
};

/// Throws InputError.
Scenario read_scenario(const std::filesystem::path& file);

/// What --program stands for: one run, in which `harts` harts start at the file's entry point.
Scenario program_scenario(const std::string& file, unsigned harts);

/// The files of the scenarios that ship with vp, sorted by name.
std::vector<std::filesystem::path> built_in_scenarios();

/// The file that --scenario means by a path, or by a built-in name in any letter case. Throws InputError.
std::filesystem::path find_scenario(const std::string& name_or_path);

/// The same for sweeps.
std::vector<std::filesystem::path> built_in_sweeps();
std::filesystem::path find_sweep(const std::string& name_or_path);

}  // namespace vp
