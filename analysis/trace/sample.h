#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace vp::cone {

/// One sample's increments, in the order of a model's counters. No value: not measured in this sample, which is not 0.
using Sample = std::span<const std::optional<std::uint64_t>>;
using SampleSink = std::function<void(Sample)>;

/// What it cost a counter to make whole counts of 0 or more out of the data.
struct Adjustment {
  /// How far rounding may have moved its total, either way.
  double rounding = 0;
  /// By how much its total is too high, as the last samples could not make up for a negative one.
  double deficit = 0;
  /// The standard error of its total that the samples no longer show, as negative ones were evened out.
  double hidden_error = 0;
};

/// What the source of some samples says about their noise.
struct Noise {
  enum class Kind {
    /// Consecutive intervals, or rows of which nothing is known: they may drift together.
    kTimeSeries,
    /// Each sample is a run of its own.
    kSeparateRuns,
    /// A simulator counted every event.
    kNone,
  };

  Kind kind = Kind::kTimeSeries;
  /// If every sample is the mean of several runs: the standard error of each counter's total. Otherwise empty.
  std::vector<double> standard_errors{};
  /// How many runs those were, at the fewest; 0 if the source does not say.
  std::uint64_t repeats = 0;
  /// The most requests under way as counting starts or ends, if the source knows.
  std::optional<std::uint64_t> in_flight{};
  /// One for each counter, or empty if none was adjusted.
  std::vector<Adjustment> adjustments{};
};

}  // namespace vp::cone
