#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "platform/experiment/sweep/sweep_runner.h"

namespace vp::sweep {

// The numeric columns of a sweep's table. None depends on the host.

using Figure = std::optional<double>;

inline constexpr const char* kFastErrorColumn = "fast_error_percent";
inline constexpr const char* kLargestShareColumn = "largest_share";

/// True for those that a sweep gets if its runs have real-time tasks.
bool is_task_column(const std::string& name);
/// True if an axis cannot have this name.
bool is_reserved_column(std::string_view name);

/// Those of every sweep, then those of its kind, then those that its file names, then those of its runs' tasks.
std::vector<std::string> column_names(const SweepRunner& runner);
/// Throws InputError if the file names a column that no run can give. `declared` are the paths of metrics and
/// functions.
void check_columns(const SweepPoints& grid, const std::set<std::string>& declared);

/// By their columns. Those that take other trials to compute are left empty.
std::map<std::string, Figure> figures_of(const Trial& trial, const std::vector<std::string>& columns);

struct ColumnTitle {
  std::string quantity;
  std::string unit{};
};
ColumnTitle title_of(const std::string& column);

bool matches(const Place& place, const Selection& selection);

struct TableAxis {
  std::string name;
  std::vector<std::string> values;
};

struct Row {
  std::string name{};
  Place point{};
  std::string fidelity{};
  std::string status{};
  /// Why the run, or else its baseline, did not finish.
  std::vector<std::string> problem{};
  std::vector<std::string> warnings{};
  std::map<std::string, Figure> figures{};
  /// The columns whose figures are partial.
  std::set<std::string> partial{};
};

/// What the search found for one point.
struct SearchAnswer {
  std::string name{};
  Place point{};
  std::string outcome{};
  Figure share{};
  Figure slowdown{};
  /// The smallest share that was seen to break the bound.
  Figure breaking_share{};
  Figure breaking_slowdown{};
  bool monotonic = true;
  /// At those two shares.
  Figure missed_deadlines{};
  Figure breaking_missed_deadlines{};
};

struct SearchResult {
  Figure max_slowdown{};
  Figure max_missed_deadlines{};
  std::vector<SearchAnswer> budgets{};
};

struct CheckedBounds {
  std::string name{};
  std::string column{};
  Figure min{};
  Figure max{};
  /// "passed", "failed", or "skipped" if no matching point has what it takes.
  std::string outcome{};
  std::size_t checked = 0;
  /// By the row's name. A figure that a finished run did not give fails too.
  std::map<std::string, Figure> failures{};
};

/// All that the CSV file, the summary and the report say.
struct SweepTable {
  std::string name{};
  std::string description{};
  std::string command{};
  std::string fidelity{};
  /// With that of the shares, in a search.
  std::vector<TableAxis> axes{};
  std::vector<std::string> columns{};
  std::vector<Row> rows{};
  std::vector<Plot> plots{};
  std::vector<CheckedBounds> expectations{};
  std::optional<SearchResult> search{};
  /// Of the columns that plug-ins have declared, which vp report does not load.
  std::map<std::string, ColumnTitle> declared{};

  ColumnTitle title(const std::string& column) const {
    return declared.contains(column) ? declared.at(column) : title_of(column);
  }
};

/// Its rows are in the order of the runner's trials.
SweepTable make_table(const SweepRunner& runner, const std::string& command);

std::string table_csv(const SweepTable& table);

}  // namespace vp::sweep
