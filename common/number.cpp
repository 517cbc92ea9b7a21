#include "common/number.h"

#include <array>
#include <charconv>
#include <limits>
#include <optional>
#include <string>

#include "common/scan.h"

namespace vp {
namespace {

constexpr std::array<std::string_view, 9> kMarks = {",", ".", " ", "'", "_", "\u00A0", "\u202F", "\u2009", "\u2019"};

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }
bool may_be_decimal(std::string_view mark) { return mark == "." || mark == ","; }

// Thousands come in threes; India has twos before the last three.
std::optional<std::string> ungrouped(std::string_view text, std::string_view& mark) {
  std::string digits(take_digits(text));
  if (text.empty()) return digits;
  if (digits.empty() || digits.size() > 3 || digits.front() == '0') return std::nullopt;
  const auto* found = std::find_if(kMarks.begin(), kMarks.end(), [&](auto known) { return text.starts_with(known); });
  if (found == kMarks.end()) return std::nullopt;
  mark = *found;
  const std::size_t first_width = digits.size();
  std::size_t inner_width = 0;
  while (consume(text, mark)) {
    const std::string_view group = take_digits(text);
    digits += group;
    if (text.empty()) return group.size() == 3 ? std::optional(digits) : std::nullopt;
    if (inner_width == 0) inner_width = group.size();
    if (group.size() != inner_width || inner_width < std::max<std::size_t>(first_width, 2) || inner_width > 3) break;
  }
  return std::nullopt;
}

// Removes "e+06" from the end.
std::optional<int> take_exponent(std::string_view& text) {
  constexpr std::size_t kMostDigits = 3;
  const std::size_t start = text.find_first_of("eE");
  if (start == std::string_view::npos) return std::nullopt;
  std::string_view digits = text.substr(start + 1);
  const bool negative = consume(digits, "-");
  if (!negative) consume(digits, "+");
  if (!all_digits(digits) || digits.size() > kMostDigits) return std::nullopt;
  int exponent = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), exponent);
  text = text.substr(0, start);
  return negative ? -exponent : exponent;
}

// `point` is how many of the digits come before the decimal mark.
void evaluate(std::string digits, std::ptrdiff_t point, Number& number) {
  if (point < 1) digits.insert(0, 1 - point, '0');
  const auto units = static_cast<std::size_t>(std::max<std::ptrdiff_t>(point, 1));
  if (digits.size() < units) digits.resize(units, '0');
  const bool fits = std::from_chars(digits.data(), digits.data() + units, number.whole).ec == std::errc();
  number.kind = fits ? Number::Kind::kValid : Number::Kind::kTooLarge;
  if (digits.find_first_not_of('0', units) == std::string::npos) return;
  for (std::size_t i = digits.size(); i-- > units;) number.fraction = (number.fraction + (digits[i] - '0')) / 10;
  number.fraction = std::max(number.fraction, std::numeric_limits<double>::min());
}

}  // namespace

Number parse_number(std::string_view text, char decimal_mark) {
  Number number;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number.whole);
  if (error == std::errc() && end == text.data() + text.size()) {
    number.kind = Number::Kind::kValid;
    return number;
  }

  const bool negative = consume(text, "-") || consume(text, "\u2212");
  if (!negative) consume(text, "+");
  const std::optional<int> exponent = take_exponent(text);

  std::string_view group_mark;
  std::string_view decimals;
  std::optional<std::string> digits = !exponent || all_digits(text) ? ungrouped(text, group_mark) : std::nullopt;
  const bool doubtful = digits && may_be_decimal(group_mark) && text.size() == digits->size() + 1;
  if (doubtful) number.doubtful_mark = group_mark.front();
  if (!digits || (doubtful && number.doubtful_mark == decimal_mark)) {
    const std::size_t point = text.find_last_of(".,");
    if (point == std::string_view::npos) return {};
    decimals = text.substr(point + 1);
    group_mark = {};
    digits = ungrouped(text.substr(0, point), group_mark);
    if (!digits || !all_digits(decimals) || group_mark == text.substr(point, 1)) return {};
    if (number.doubtful_mark == 0) number.decimal_mark = text[point];
  } else if (digits->empty()) {
    return {};
  } else if (may_be_decimal(group_mark) && number.doubtful_mark == 0) {
    number.decimal_mark = other_mark(group_mark.front());
  }

  number.shortened = exponent.value_or(0) > std::ssize(decimals);
  evaluate(*digits + std::string(decimals), std::ssize(*digits) + exponent.value_or(0), number);
  const bool zero = number.kind == Number::Kind::kValid && number.whole == 0 && number.fraction == 0;
  if (negative && !zero) number.kind = Number::Kind::kNegative;
  return number;
}

void DecimalMarkClues::add(std::string_view number) {
  const char mark = parse_number(number).decimal_mark;
  point_ |= mark == '.';
  comma_ |= mark == ',';
}

}  // namespace vp
