#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/trace/read_trace.h"
#include "analysis/trace/row_summaries.h"
#include "analysis/trace/table_totals.h"

namespace vp::cone {

/// Sorts a table's rows by the column that names their workload. Without such a column, all are of one with no name.
/// With it, a label alone makes no row a summary, as there are benchmarks called "sum" and "median".
class TableWorkloads {
 public:
  using Row = std::span<const std::string_view>;

  /// Throws InputError if the header lacks the column.
  TableWorkloads(const LineReader& lines, const std::vector<std::string>& header, const Workloads& workloads,
                 const NameMatcher& matcher, const NameMatcher::Matches& matches, Warnings& warnings);

  /// Whether the row has a label such as "Total" and names no workload, so that it can be no sample of one.
  bool is_nameless_summary(Row row) const { return name_in(row).empty() && label_in(row); }
  /// Throws InputError if the row names no workload, or one too many.
  void add(Row row, Amounts amounts);
  /// For a row with no count for any of the counters. Returns whether it is a sample all the same.
  bool add_gap(Row row);

  /// The name and number of samples of each, in the order of their first rows.
  std::vector<TraceInfo> finish();

 private:
  struct Workload {
    TotalsFilter filter;
    RowSummaries rows{};
    /// Whether it is named after a summary, and its first row is that of the rows above.
    bool sums_up_above = false;
  };
  using Named = std::map<std::string, Workload, std::less<>>;

  std::string_view name_in(Row row) const { return column_ && *column_ < row.size() ? row[*column_] : ""; }
  /// In any cell but the workload's name.
  std::optional<Summary> label_in(Row row) const;
  Workload& of_row(Row row);
  bool sums_up_table(std::optional<Summary> summary, Amounts amounts) const;

  const LineReader& lines_;
  const Workloads& workloads_;
  const NameMatcher& matcher_;
  const NameMatcher::Matches& matches_;
  Warnings& warnings_;
  std::optional<std::size_t> column_;
  Named named_;
  std::vector<Named::iterator> order_;
  RowSummaries all_rows_;
  /// Those of workloads that are not named after a summary.
  RowSummaries plain_rows_;
};

}  // namespace vp::cone
