#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Small text helpers. None depends on the locale.

namespace vp {

/// ASCII letters only.
std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t number);
/// "1 run", "1,020 runs".
std::string counted(std::size_t count, std::string_view noun);
/// A user's text in quotes, fit for a message: cut short if it is very long, and without control characters.
std::string in_quotes(std::string_view text);

/// The number of UTF-8 characters.
std::size_t character_count(std::string_view text);
/// Like substr(), in UTF-8 characters, and empty beyond the end.
std::string_view characters(std::string_view text, std::size_t first, std::size_t count);
/// At most `width` characters, ending in "..." if some were dropped, with a space for each control character.
std::string printable(std::string_view text, std::size_t width);

}  // namespace vp
