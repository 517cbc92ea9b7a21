#include "analysis/report/json_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "common/text.h"

namespace vp::cone {
namespace {

std::string enclose(char opening, const std::vector<std::string>& items, char closing) {
  constexpr std::size_t kLongestLine = 80;
  std::string line = fmt::format("{}{}{}", opening, fmt::join(items, ", "), closing);
  if (line.size() <= kLongestLine && line.find('\n') == std::string::npos) return line;
  const std::string body = fmt::format("{}", fmt::join(items, ",\n"));
  return fmt::format("{}\n  {}\n{}", opening, fmt::join(split(body, '\n'), "\n  "), closing);
}

}  // namespace

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_strings(const std::vector<std::string>& texts) {
  std::vector<std::string> values(texts.size());
  std::transform(texts.begin(), texts.end(), values.begin(), json_string);
  return json_array(values);
}

std::string json_number(double number) { return std::isfinite(number) ? fmt::format("{}", number) : "null"; }

std::string json_array(const std::vector<std::string>& values) { return enclose('[', values, ']'); }

std::string json_object(const JsonMembers& members) {
  std::vector<std::string> items;
  items.reserve(members.size());
  for (const auto& [key, value] : members) items.push_back(fmt::format("{}: {}", json_string(key), value));
  return enclose('{', items, '}');
}

}  // namespace vp::cone
