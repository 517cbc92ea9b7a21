#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "analysis/trace/name_matcher.h"
#include "analysis/trace/sample.h"
#include "analysis/trace/scatter.h"
#include "analysis/trace/warnings.h"
#include "common/text_file.h"

namespace vp::cone {

/// A count as a file gives it. One that was scaled need not be whole.
struct Amount {
  std::uint64_t whole = 0;
  double fraction = 0;

  bool operator==(const Amount&) const = default;
};
/// One for each input of a NameMatcher; no value means that it was not measured.
using Amounts = std::span<const std::optional<Amount>>;

/// Makes samples of what was read, by working out sums and rounding. What a sample cannot hold, a fraction or a
/// difference below zero, moves to its neighbours, so that the totals stay right.
class SampleBuilder {
 public:
  /// How many samples before a negative difference can make up for it.
  static constexpr std::size_t kSamplesHeld = 64;

  /// `matches` may change between samples.
  SampleBuilder(const LineReader& lines, const NameMatcher& matcher, const NameMatcher::Matches& matches,
                SampleSink sink, Warnings& warnings);

  /// Throws InputError if a sum overflows.
  void add(Amounts amounts, std::uint64_t line);
  /// Returns the number of samples. Throws InputError if a difference stays more negative than noise explains.
  std::uint64_t finish();
  /// For Noise, after finish().
  std::vector<Adjustment> adjustments() const;

 private:
  __extension__ using Wide = __int128;
  using Counts = std::vector<std::optional<std::uint64_t>>;

  /// What a counter's samples so far have left over.
  struct Carry {
    double fraction = 0;
    bool rounded = false;
    Wide deficit = 0;
    std::uint64_t deficit_line = 0;
    Scatter differences{};
    /// The sum of the present run of negative samples, and the squares of those of earlier runs.
    double run = 0;
    double run_squares = 0;
  };

  void add_up(std::size_t counter, Amounts amounts, std::uint64_t line);
  void settle_deficits();
  void review_deficit(std::size_t counter);

  const LineReader& lines_;
  const NameMatcher& matcher_;
  const NameMatcher::Matches& matches_;
  SampleSink sink_;
  Warnings& warnings_;
  bool subtracts_;
  Counts sample_;
  std::vector<Carry> carries_;
  std::deque<Counts> held_;
  std::uint64_t samples_ = 0;
};

}  // namespace vp::cone
