#include "platform/sim/stats.h"

#include <fmt/core.h>

namespace vp {
namespace {

void collect_numbers(const Json& json, const std::string& path, std::map<std::string, double>& numbers) {
  if (json.is_number()) numbers[path] = json.get<double>();
  if (!json.is_structured()) return;
  for (const auto& item : json.items()) {
    const std::string step = json.is_array() ? fmt::format("[{}]", item.key()) : (path.empty() ? "" : ".") + item.key();
    collect_numbers(item.value(), path + step, numbers);
  }
}

}  // namespace

Json::json_pointer json_pointer_of(std::string_view path) {
  std::string pointer = "/";
  for (const char character : path) {
    if (character != ']') pointer += character == '.' || character == '[' ? '/' : character;
  }
  return Json::json_pointer(pointer);
}

std::string core_path(unsigned core, std::string_view name) { return fmt::format("cores[{}].{}", core, name); }

std::map<std::string, double> numbers_in(const Json& json) {
  std::map<std::string, double> numbers;
  collect_numbers(json, "", numbers);
  return numbers;
}

}  // namespace vp
