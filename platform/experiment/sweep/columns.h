#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "platform/experiment/sweep/sweep_runner.h"

// The numeric columns of a sweep's table. None depends on the host.

namespace vp::sweep {

using Figure = std::optional<double>;

inline constexpr const char* kFastErrorColumn = "fast_error_percent";
inline constexpr const char* kLargestShareColumn = "largest_share";

/// True if an axis cannot have this name.
bool is_reserved_column(std::string_view name);

/// Those of every sweep, then those of its kind, then those that its file names.
std::vector<std::string> column_names(const SweepPoints& grid);
/// Throws InputError if the file names a column that no run can give. `declared` are the paths of metrics and
/// functions.
void check_columns(const SweepPoints& grid, const std::set<std::string>& declared);

/// One for each of `columns`. Those that take other trials to compute are left empty.
std::vector<Figure> figures_of(const Trial& trial, const std::vector<std::string>& columns);

struct ColumnTitle {
  std::string quantity;
  std::string unit{};
};
ColumnTitle title_of(const std::string& column);

}  // namespace vp::sweep
