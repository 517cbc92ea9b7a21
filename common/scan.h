#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <optional>
#include <string_view>

// Helpers for taking a line apart from the left.

namespace vp {

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
inline bool is_letter(char letter) { return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z'); }
inline bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

inline bool has_letter(std::string_view text) { return std::any_of(text.begin(), text.end(), is_letter); }
inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

template <typename Words>
bool is_one_of(std::string_view word, const Words& words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

inline std::size_t leading_digits(std::string_view text) {
  return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_digit) - text.begin());
}

inline bool all_digits(std::string_view text) { return !text.empty() && leading_digits(text) == text.size(); }

/// None unless all of the text is a number that fits. An integer may be given a base.
template <typename Number, typename... Base>
std::optional<Number> parse_whole_text(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Removes up to `count` bytes from the front, and returns them.
inline std::string_view take(std::string_view& text, std::size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

inline std::string_view take_digits(std::string_view& text) { return take(text, leading_digits(text)); }

/// Removes `prefix` if it is there.
inline bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline void skip_blanks(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
}

/// Removes a word and the blanks after it.
inline std::string_view take_word(std::string_view& text) {
  const std::string_view word = take(text, std::find_if(text.begin(), text.end(), is_blank) - text.begin());
  skip_blanks(text);
  return word;
}

}  // namespace vp
