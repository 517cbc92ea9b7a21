#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/table.h"
#include "platform/experiment/sweep/sweep_table.h"

namespace vp::sweep {

/// For standard output. It has the columns that matter most, and those in `named`.
std::string summary(const SweepTable& table, const std::vector<NamedColumn>& named);
/// For standard error: the first warnings, runs that did not finish, and failed expectations.
std::string problems(const SweepTable& table);

/// For --dry-run: each trial, and whether the cache has it.
std::string listing(const SweepRunner& runner);
/// How many points and runs there are, and how many of those are still to be simulated.
std::string work_ahead(const SweepRunner& runner);

/// The text of report.html.
std::string sweep_page(const SweepTable& table);

/// Streams results.json, which has a scenario's `runs` and `faults`, and the table under `sweep`.
/// Throws std::system_error.
void write_results(const std::filesystem::path& file, const SweepRunner& runner, const SweepTable& table);

/// None unless the file holds a sweep's results. Throws InputError if those are damaged.
std::optional<SweepTable> read_results(const std::filesystem::path& file);

// The tables that both the summary and the report show.

struct DisplayTable {
  Table table;
  /// Says how many rows were left out; empty if none were.
  std::string more{};
};

/// Those of `columns` that have a figure, and the status unless all finished.
DisplayTable points_table(const SweepTable& table, const std::vector<std::string>& columns, std::size_t most_rows);
/// For a table with a search.
DisplayTable budgets_table(const SweepTable& table, std::size_t most_rows);
std::string search_question(const SweepTable& table);
Table expectations_table(const SweepTable& table);

/// "slowdown is 1.31 at victim=mser", for each of the first failures.
std::vector<std::string> failure_lines(const CheckedBounds& checked, std::size_t most);

}  // namespace vp::sweep
