#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "platform/experiment/sweep/columns.h"
#include "platform/experiment/sweep/sweep_runner.h"

namespace vp::sweep {

/// A label for each axis, by its name.
using Place = std::map<std::string, std::string>;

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
};

struct SearchResult {
  double max_slowdown = 0;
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
};

/// Its rows are in the order of the runner's trials.
SweepTable make_table(const SweepRunner& runner, const std::string& command);

std::string table_csv(const SweepTable& table);

}  // namespace vp::sweep
