#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/trace/name_matcher.h"

namespace vp::cone {

struct TableLayout {
  /// Indices of the lines where the header starts, and after its end.
  std::size_t header_start = 0;
  std::size_t header_end = 0;
  char separator = ',';
  std::vector<std::string> columns{};
  /// Whether counts follow, as they would not after a title that happens to name a counter.
  bool has_counts = false;
  /// Whether a row of numbers comes before the header.
  bool numbers_above = false;
  /// '.' or ','; 0 if no number gives it away.
  char decimal_mark = 0;
  /// Whether the counts themselves give it away.
  bool counts_show_mark = false;
};

/// Looks for a header that names a counter.
std::optional<TableLayout> find_table(std::span<const std::string_view> lines, const NameMatcher& matcher);

/// For the message when there is none: the cells of the line before the first numbers, if any.
std::vector<std::string> guess_columns(std::span<const std::string_view> lines);

}  // namespace vp::cone
