#include <algorithm>

#include "analysis/trace/perf_row.h"
#include "common/scan.h"
#include "common/text.h"

namespace vp::cone {
namespace {

std::string_view take_field(std::string_view& text, std::string_view separator) {
  const std::string_view field = take(text, text.find(separator));
  consume(text, separator);
  return field;
}

// "66.67" or "66,67". A spreadsheet drops the zeros at the end.
std::string_view take_percentage(std::string_view& text) {
  const std::size_t whole = leading_digits(text);
  if (whole == 0 || whole > 3) return {};
  const bool has_mark = whole < text.size() && (text[whole] == '.' || text[whole] == ',');
  const std::size_t decimals = has_mark ? leading_digits(text.substr(whole + 1)) : 0;
  return take(text, decimals == 1 || decimals == 2 ? whole + 1 + decimals : whole);
}

bool starts_with_count(std::string_view text) { return leading_digits(text) != 0 || text.starts_with("<not "); }

void take_csv_part(std::string_view& text, std::string_view separator, PerfRow& row) {
  std::string_view rest = text;
  row.part = take_cpu_group(rest);
  const bool is_group = !row.part.empty();
  if (!is_group) row.part = take_cpu(rest);
  if (!row.part.empty() && consume(rest, separator)) {
    text = rest;
    take_field(rest, separator);
    // How many CPUs the group has. A core's row for a percore event does not say, and has its empty unit here.
    if (is_group && !rest.starts_with(separator)) text = rest;
    row.part_is_cpu = !is_group;
    return;
  }
  row.part = {};
  rest = text;
  if (starts_with_count(text) && !contains(take_field(rest, separator), "-")) return;
  // A thread's name may hold the separator.
  constexpr std::size_t kLongestName = 80;
  for (std::size_t end = text.find(separator); end < kLongestName; end = text.find(separator, end + 1)) {
    if (!is_thread_name(text.substr(0, end)) || !starts_with_count(text.substr(end + separator.size()))) continue;
    row.part = trim(take(text, end));
    row.part_is_thread = true;
    consume(text, separator);
    return;
  }
}

std::string_view take_csv_value(std::string_view& text, std::string_view separator) {
  std::size_t end = text.find(separator, text.starts_with("<not ") ? text.find('>') : 0);
  if (separator == "," && end != std::string_view::npos) {
    // No unit is a number, so digits here follow a decimal comma.
    std::string_view rest = text.substr(end + 1);
    if (const std::string_view next = take_field(rest, separator); all_digits(next)) end += 1 + next.size();
  }
  const std::string_view value = take(text, end);
  consume(text, separator);
  return value;
}

// Cuts the text at the run time and the percentage. False if there are none.
bool cut_run_time(std::string_view& text, std::string_view separator, PerfRow& row) {
  for (std::size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator, at + 1)) {
    std::string_view rest = text.substr(at + separator.size());
    const std::string_view run_time = take_digits(rest);
    if (run_time.empty() || !consume(rest, separator)) continue;
    const std::string_view percentage = take_percentage(rest);
    if (percentage.empty() || !(rest.starts_with(separator) || trim(rest).empty())) continue;
    row.ran_throughout = percentage.starts_with("100");
    text = text.substr(0, at);
    return true;
  }
  return false;
}

void cut_spread(std::string_view& text, std::string_view separator, PerfRow& row) {
  row.is_mean = text.ends_with('%');
  if (!row.is_mean) return;
  const std::size_t mark = text.find_last_of(".,");
  const std::size_t start = text.substr(0, mark).rfind(separator);
  if (start == std::string_view::npos) return;
  row.spread = text.substr(start + separator.size());
  row.spread.remove_suffix(1);
  text = text.substr(0, start);
}

// Nothing is escaped, so an event may hold the separator: always between slashes, and anywhere if it is ":" or such.
void read_csv_names(std::string_view text, std::string_view separator, PerfRow& row) {
  std::size_t end = separator.size() == 1 && contains(":-_. =/", separator) ? text.size() : text.find(separator);
  const std::size_t opening = text.find('/');
  if (opening < end && end < text.size()) {
    const std::size_t closing = text.find('/', opening + 1);
    if (closing != std::string_view::npos) end = text.find(separator, closing);
  }
  row.event = trim(take(text, end));
  consume(text, separator);
  row.cgroup = text;
}

}  // namespace

std::optional<PerfRow> parse_csv_row(std::string_view line, std::string_view separator) {
  PerfRow row{.form = PerfForm::kCsv};
  while (line.starts_with(' ')) line.remove_prefix(1);
  std::string_view rest = line;
  row.time = take_time_stamp(rest);
  if ((!row.time.empty() || consume(rest, "summary")) && consume(rest, separator)) {
    line = rest;
  } else {
    row.time = {};
  }
  take_csv_part(line, separator, row);
  row.value = trim(take_csv_value(line, separator));
  if (row.value.empty()) return std::nullopt;
  if (contains(line, separator)) row.unit = take_field(line, separator);
  row.is_short = !cut_run_time(line, separator, row);
  cut_spread(line, separator, row);
  read_csv_names(line, separator, row);
  if (!has_letter(row.event) || leading_digits(row.unit) != 0) return std::nullopt;
  return row;
}

std::string_view find_csv_separator(std::string_view line) {
  constexpr std::size_t kLongestSeparator = 16;
  constexpr std::size_t kMostTried = 8;
  std::size_t tried = 0;
  // Walks back from each percentage, over the separator and the run time, to the separator again.
  for (std::size_t mark = line.find_first_of(".,"); mark != std::string_view::npos && tried < kMostTried;
       mark = line.find_first_of(".,", mark + 1)) {
    if (leading_digits(line.substr(mark + 1)) != 2) continue;
    std::size_t at = mark;
    const auto walk_back = [&](bool digits) {
      const std::size_t end = at;
      while (at > 0 && is_digit(line[at - 1]) == digits) --at;
      return line.substr(at, end - at);
    };
    if (walk_back(true).empty()) continue;
    const std::string_view separator = walk_back(false);
    if (separator.size() > kLongestSeparator || walk_back(true).empty() || !line.substr(0, at).ends_with(separator))
      continue;
    ++tried;
    const std::optional<PerfRow> row = parse_csv_row(line, separator);
    if (row && !row->is_short && starts_with_count(row->value)) return separator;
  }
  return {};
}

}  // namespace vp::cone
