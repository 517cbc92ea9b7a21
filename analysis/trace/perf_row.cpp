#include "analysis/trace/perf_row.h"

#include "common/scan.h"

namespace vp::cone {

std::string_view take_time_stamp(std::string_view& text) {
  constexpr std::size_t kDecimals = 9;
  std::string_view rest = text;
  if (take_digits(rest).empty() || !consume(rest, ".") || take_digits(rest).size() != kDecimals) return {};
  return take(text, text.size() - rest.size());
}

std::string_view take_cpu(std::string_view& text) {
  std::string_view rest = text;
  if (!consume(rest, "CPU") || take_digits(rest).empty()) return {};
  return take(text, text.size() - rest.size());
}

// "N0", "S0", "S0-D0-C1", "S0-D0-L3-ID0" and the like.
std::string_view take_cpu_group(std::string_view& text) {
  std::string_view rest = text;
  if (!(consume(rest, "S") || consume(rest, "N")) || take_digits(rest).empty()) return {};
  while (rest.size() > 1 && rest[0] == '-' && is_letter(rest[1])) {
    rest.remove_prefix(1);
    while (!rest.empty() && is_letter(rest.front())) rest.remove_prefix(1);
    if (take_digits(rest).empty()) return {};
  }
  return take(text, text.size() - rest.size());
}

std::size_t find_time_stamp(std::string_view line) {
  for (std::size_t at = line.find(' '); at != std::string_view::npos; at = line.find(' ', at + 1)) {
    std::string_view rest = line.substr(at + 1);
    if (!take_time_stamp(rest).empty()) return at + 1;
  }
  return std::string_view::npos;
}

bool is_thread_name(std::string_view text) {
  const std::size_t dash = text.rfind('-');
  return dash != std::string_view::npos && dash != 0 && all_digits(text.substr(dash + 1));
}

}  // namespace vp::cone
