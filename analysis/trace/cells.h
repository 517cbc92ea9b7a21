#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vp::cone {

/// As a separator, it stands for any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

/// Fills `cells` with views into `row`, without the quotes and blanks around them. False if a quote stays open, so that
/// the row goes on in the next line.
bool split_cells(std::string_view row, char separator, std::vector<std::string_view>& cells);

/// Empty, or a word such as "NA".
bool means_unmeasured(std::string_view cell);

/// Whether a row has neither digits nor a word for no value.
bool holds_units(const std::vector<std::string_view>& cells);

/// A blank line, a comment, a rule, a Markdown fence, or nothing but separators.
bool is_filler(std::string_view line);

}  // namespace vp::cone
