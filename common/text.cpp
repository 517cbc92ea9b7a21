#include "common/text.h"

#include <fmt/format.h>
#include <algorithm>

namespace vp {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }
bool is_control(char byte) { return static_cast<unsigned char>(byte) < ' ' || byte == '\x7F'; }

std::size_t offset_of_character(std::string_view text, std::size_t index) {
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (starts_character(text[offset]) && index-- == 0) return offset;
  }
  return text.size();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const std::size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::string with_commas(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 300;
  return "'" + printable(text, kLongest) + "'";
}

std::size_t character_count(std::string_view text) {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

std::string_view characters(std::string_view text, std::size_t first, std::size_t count) {
  text.remove_prefix(offset_of_character(text, first));
  return text.substr(0, offset_of_character(text, count));
}

std::string printable(std::string_view text, std::size_t width) {
  constexpr std::string_view kMore = "...";
  std::string shown(characters(text, 0, width));
  if (character_count(text) > width && width > kMore.size()) {
    shown = characters(text, 0, width - kMore.size());
    shown += kMore;
  }
  std::replace_if(shown.begin(), shown.end(), is_control, ' ');
  return shown;
}

}  // namespace vp
