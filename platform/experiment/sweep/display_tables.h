#pragma once

#include <string>
#include <vector>

#include "platform/experiment/sweep/sweep_table.h"
#include "platform/report/html/widgets.h"

// The tables that both the summary and the report show.

namespace vp::sweep {

struct DisplayTable {
  std::vector<html::Table::Column> headings{};
  std::vector<std::vector<std::string>> rows{};
  /// Says how many rows were left out; empty if none were.
  std::string more{};
};

/// Those of `columns` that have a figure, and the status unless all finished.
DisplayTable points_table(const SweepTable& table, const std::vector<std::string>& columns, std::size_t most_rows);
/// For a table with a search.
DisplayTable budgets_table(const SweepTable& table, std::size_t most_rows);
std::string search_question(const SweepTable& table);
DisplayTable expectations_table(const SweepTable& table);

/// "slowdown is 1.31 at victim=mser", for each of the first failures.
std::vector<std::string> failure_lines(const CheckedBounds& checked, std::size_t most);

}  // namespace vp::sweep
