#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/trace/event_names.h"
#include "analysis/trace/name_matcher.h"
#include "analysis/trace/read_trace.h"
#include "analysis/trace/sample_builder.h"
#include "analysis/trace/warnings.h"
#include "common/text_file.h"

namespace vp::cone {

/// One row, reduced to what a sample needs.
struct PerfReading {
  enum class State : std::uint8_t {
    kCounted,
    kUnsupported,
    kNotCounted,
    /// Not counted, and enabled for no time either.
    kAsleep,
  };

  std::uint64_t line = 0;
  /// From PerfSamples::event_index().
  std::size_t event = 0;
  /// A hash of the CPU or thread and the cgroup.
  std::size_t part = 0;
  State state = State::kCounted;
  std::uint64_t whole = 0;
  double fraction = 0;
  /// For a mean of -r: its standard error as a share of it, and the number of runs if that is known.
  std::optional<double> spread{};
  std::uint64_t runs = 0;

  bool same_slot(const PerfReading& other) const { return event == other.event && part == other.part; }
};

/// Makes a sample of the readings of one interval or run: it finds the counters among the events, and adds up CPUs.
class PerfSamples {
 public:
  PerfSamples(const LineReader& lines, const NameMatcher& matcher, const SampleSink& sink, Warnings& warnings);

  std::size_t event_index(std::string_view name);
  bool is_wanted(std::size_t event) const { return events_.is_wanted(event); }

  /// It reorders `readings`.
  void add_sample(std::span<PerfReading> readings);

  /// Throws InputError if there was no sample, or if the events do not hold the counters.
  TraceInfo finish();

 private:
  void add_errors();
  std::optional<Amount> add_up(std::size_t input, std::span<const PerfReading> readings);
  const PerfReading& choose_among_repeats(std::span<const PerfReading> repeats);

  const LineReader& lines_;
  const NameMatcher& matcher_;
  Warnings& warnings_;
  EventNames events_;
  SampleBuilder builder_;
  /// The parts in which something was counted in this sample, sorted.
  std::vector<std::size_t> awake_;
  /// For each input: its count and standard error in this sample, whether perf ever counted it, and in how many
  /// samples it has no value.
  std::vector<std::optional<Amount>> amounts_;
  std::vector<double> errors_;
  std::vector<bool> counted_;
  std::vector<std::uint64_t> gaps_;
  /// Whether every count so far came with a spread, and the fewest runs behind one.
  bool has_spreads_ = true;
  std::optional<std::uint64_t> fewest_runs_;
  /// For each counter, the standard error of its total.
  std::vector<double> total_errors_;
};

}  // namespace vp::cone
