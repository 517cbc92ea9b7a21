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
#include "analysis/trace/table_totals.h"

namespace vp::cone {

/// Sorts a table's rows by the column that names their workload. Without such a column, all are of one with no name.
class TableWorkloads {
 public:
  using Row = std::span<const std::string_view>;

  /// Throws InputError if the header lacks the column.
  TableWorkloads(const LineReader& lines, const std::vector<std::string>& header, const Workloads& workloads,
                 const NameMatcher& matcher, const NameMatcher::Matches& matches, Warnings& warnings);

  std::string_view name_in(Row row) const { return column_ && *column_ < row.size() ? row[*column_] : ""; }
  /// Whether a cell has a label such as "Total". A workload's name is none: there is a benchmark called "median".
  bool is_summary(Row row) const;
  /// Throws InputError if the row names no workload, or one too many.
  TotalsFilter& of_row(Row row);

  /// The name and number of samples of each, in the order of their first rows.
  std::vector<TraceInfo> finish();

 private:
  using Filters = std::map<std::string, TotalsFilter, std::less<>>;

  const LineReader& lines_;
  const Workloads& workloads_;
  const NameMatcher& matcher_;
  const NameMatcher::Matches& matches_;
  Warnings& warnings_;
  std::optional<std::size_t> column_;
  Filters filters_;
  std::vector<Filters::iterator> order_;
};

}  // namespace vp::cone
