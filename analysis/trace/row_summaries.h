#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/trace/sample_builder.h"
#include "analysis/trace/scatter.h"

namespace vp::cone {

enum class Summary { kSum, kMean, kLeast, kMost, kMedian, kDeviation };

/// What a label such as "Total" or "Average" stands for; no value for any other cell.
std::optional<Summary> summary_named(std::string_view cell);

/// Summarises a table's rows, to tell a row that does the same from one that only has such a name.
class RowSummaries {
 public:
  void add(Amounts row);
  /// Whether each count in `row` is that summary of the rows so far, to the nearest count.
  bool match(Summary summary, Amounts row) const;

 private:
  /// A median needs them all, and memory must not grow with the table.
  static constexpr std::size_t kMostValues = 1024;

  struct Column {
    Scatter scatter;
    std::vector<double> values;

    bool match(Summary summary, double value) const;
  };
  std::vector<Column> columns_;
};

}  // namespace vp::cone
