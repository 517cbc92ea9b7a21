#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/trace/line_reader.h"
#include "analysis/trace/name_matcher.h"
#include "analysis/trace/read_trace.h"
#include "analysis/trace/warnings.h"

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

  bool same_slot(const PerfReading& other) const { return event == other.event && part == other.part; }
};

/// Makes a sample of the readings of one interval or run: it finds the counters among the events, and adds up CPUs.
class PerfSamples {
 public:
  PerfSamples(const LineReader& lines, const NameMatcher& matcher, const SampleSink& sink, Warnings& warnings);

  std::size_t event_index(std::string_view name);
  bool is_wanted(std::size_t event) const { return wanted_[event]; }

  /// It reorders `readings`.
  void add_sample(std::span<PerfReading> readings);

  /// Throws InputError if there was no sample, or if the events do not hold the counters.
  TraceInfo finish();

 private:
  void match_new_events();
  std::optional<std::uint64_t> add_up(std::size_t counter, std::span<const PerfReading> readings);
  const PerfReading& choose_among_repeats(std::span<const PerfReading> repeats);

  const LineReader& lines_;
  const NameMatcher& matcher_;
  const SampleSink& sink_;
  Warnings& warnings_;
  std::vector<std::string> events_;
  std::map<std::string, std::size_t, std::less<>> indices_;
  std::vector<bool> wanted_;
  bool has_new_events_ = true;
  NameMatcher::Matches matches_;
  /// The parts in which something was counted in this sample, sorted.
  std::vector<std::size_t> awake_;
  std::vector<std::optional<std::uint64_t>> sample_;
  /// For each counter: whether perf ever counted it, and in how many samples it has no value.
  std::vector<bool> counted_;
  std::vector<std::uint64_t> gaps_;
  std::uint64_t samples_ = 0;
};

}  // namespace vp::cone
