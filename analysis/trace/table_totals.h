#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/trace/sample_builder.h"
#include "analysis/trace/warnings.h"

namespace vp::cone {

void warn_of_summary(Warnings& warnings, std::uint64_t line);

/// Passes on a table's rows, one late, and watches for totals among them: a last row that adds up the others is no
/// sample, and rows that only ever grow may not be increments.
class TotalsFilter {
 public:
  TotalsFilter(std::size_t inputs, SampleBuilder builder, Warnings& warnings);

  /// A row with a summary's label counts only if it is the only row.
  void add(Amounts row, std::uint64_t line, bool labelled);
  /// A row with no count for any of the counters.
  void add_gap() { ++gaps_; }
  /// Returns the number of samples.
  std::uint64_t finish();
  std::vector<Adjustment> adjustments() const { return builder_.adjustments(); }

  bool empty() const { return held_line_ == 0; }
  bool has_several_rows() const { return samples_ != 0; }
  /// The last row with counts, and its line.
  Amounts row() const { return held_; }
  std::uint64_t line() const { return held_line_; }

 private:
  void pass_on_held();
  void pass_on_gaps();
  bool held_is_sum() const;

  SampleBuilder builder_;
  Warnings& warnings_;
  std::vector<std::optional<Amount>> held_;
  std::uint64_t held_line_ = 0;
  bool held_labelled_ = false;
  /// Those after the held row.
  std::uint64_t gaps_ = 0;
  std::uint64_t samples_ = 0;
  std::uint64_t busy_samples_ = 0;
  /// Modulo 2^64, which is enough to recognise them.
  std::vector<Amount> sums_;
  bool always_growing_ = true;
};

}  // namespace vp::cone
