#include <array>

#include "analysis/trace/perf_row.h"
#include "common/scan.h"
#include "common/text.h"

namespace vp::cone {
namespace {

bool starts_with_value(std::string_view text) {
  if (text.starts_with(kNotCounted) || text.starts_with(kNotSupported)) return true;
  consume(text, "-");
  return leading_digits(text) != 0;
}

// A single space may part the groups of one number.
std::string_view take_text_value(std::string_view& text) {
  for (const std::string_view word : {kNotCounted, kNotSupported}) {
    if (text.starts_with(word)) return take(text, word.size());
  }
  std::size_t end = text.find_first_of(" \t");
  while (end != std::string_view::npos && text[end] == ' ' && leading_digits(text.substr(end + 1)) == 3) {
    end = text.find_first_of(" \t", end + 1);
  }
  return take(text, end);
}

// The name may hold spaces, so it ends at the first "-tid" that a value follows.
std::string_view take_text_thread(std::string_view& text) {
  constexpr std::size_t kLongestName = 80;
  for (std::string_view rest = text; !rest.empty() && text.size() - rest.size() < kLongestName;) {
    const std::string_view word = take_word(rest);
    if (word.find('-') == std::string_view::npos) continue;
    const std::size_t length = word.data() + word.size() - text.data();
    if (is_thread_name(text.substr(0, length)) && starts_with_value(rest)) return take(text, length);
  }
  return {};
}

void take_text_part(std::string_view& text, PerfRow& row) {
  std::string_view rest = text;
  std::string_view word = take_word(rest);
  const std::string_view first = word;
  const bool is_group = !take_cpu_group(word).empty();
  if ((is_group || !take_cpu(word).empty()) && word.empty()) {
    text = rest;
    take_word(rest);
    // How many CPUs the group has. A core's row for a percore event does not say.
    if (is_group && starts_with_value(rest)) text = rest;
    row.part = first;
    row.part_is_cpu = !is_group;
    return;
  }
  row.part = take_text_thread(text);
  row.part_is_thread = !row.part.empty();
  skip_blanks(text);
}

bool is_known_unit(std::string_view word) {
  constexpr std::array<std::string_view, 10> kUnits = {"msec", "ns", "us",    "ms",    "Joules",
                                                       "MiB",  "MB", "Bytes", "Watts", "C"};
  return is_one_of(word, kUnits);
}

// Reads "[unit] event [cgroup]". A unit stands one space after the value; an event without one stands further off.
void read_text_names(std::string_view text, PerfRow& row) {
  const bool adjacent = text.size() > 1 && !is_blank(text[1]);
  skip_blanks(text);
  std::array<std::string_view, 3> words;
  std::size_t count = 0;
  while (!text.empty() && count < words.size() && text.front() != '#' && text.front() != '(') {
    const std::string_view word = take_word(text);
    if (word.front() != '[') {
      words.at(count++) = word;
    } else if (count != 0 && !contains(word, "%")) {
      std::string_view& event = words.at(count - 1);
      event = {event.data(), word.data() + word.size()};
    }
  }
  const bool has_unit =
      count == 3 || (count == 2 && (is_known_unit(words[0]) || (adjacent && words[1].front() != '/')));
  if (has_unit) row.unit = words[0];
  row.event = words[has_unit ? 1 : 0];
  row.cgroup = words[has_unit ? 2 : 1];
}

}  // namespace

std::string_view find_text_spread(std::string_view line) {
  take(line, line.find("( +-"));
  return consume(line, "( +-") ? trim(take(line, line.find('%'))) : "";
}

std::optional<PerfRow> parse_text_row(std::string_view line) {
  PerfRow row;
  skip_blanks(line);
  if (line.starts_with('#')) return std::nullopt;
  row.time = take_time_stamp(line);
  if (!row.time.empty() && (line.empty() || !is_blank(line.front()))) return std::nullopt;
  skip_blanks(line);
  take_text_part(line, row);
  if (!starts_with_value(line)) return std::nullopt;
  row.value = take_text_value(line);
  read_text_names(line, row);
  if (!has_letter(row.event) || row.unit == "seconds") return std::nullopt;
  row.spread = find_text_spread(line);
  row.is_mean = !row.spread.empty();
  row.ran_throughout = !contains(line, "%)") || contains(line, "(100");
  return row;
}

}  // namespace vp::cone
