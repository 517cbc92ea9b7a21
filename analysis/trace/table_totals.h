#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/trace/sample.h"
#include "analysis/trace/warnings.h"

namespace vp::cone {

/// Whether a cell is a label such as "Total" or "Average".
bool is_summary_label(std::string_view cell);

/// Passes on a table's rows, one late, and watches for totals among them: a last row that adds up the others is no
/// sample, and rows that only ever grow may not be increments.
class TotalsFilter {
 public:
  TotalsFilter(std::size_t counters, const SampleSink& sink, Warnings& warnings);

  /// A row with a summary's label counts only if it is the only row.
  void add(Sample row, std::uint64_t line, bool labelled);
  /// Returns the number of samples.
  std::uint64_t finish();

  bool empty() const { return held_line_ == 0; }

 private:
  void pass_on_held();
  void warn_of_label(std::uint64_t line);
  bool held_is_sum() const;

  const SampleSink& sink_;
  Warnings& warnings_;
  std::vector<std::optional<std::uint64_t>> held_;
  std::uint64_t held_line_ = 0;
  bool held_labelled_ = false;
  std::uint64_t samples_ = 0;
  std::uint64_t busy_samples_ = 0;
  /// Modulo 2^64, which is enough to recognise them.
  std::vector<std::uint64_t> sums_;
  bool always_growing_ = true;
};

}  // namespace vp::cone
