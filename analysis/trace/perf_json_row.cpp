#include <array>
#include <nlohmann/json.hpp>

#include "analysis/trace/perf_row.h"
#include "common/scan.h"

namespace vp::cone {
namespace {

// perf writes its locale's decimal comma, and "nan" or "inf" for a metric, where JSON allows neither.
std::string repaired_json(std::string_view text) {
  std::string json(text);
  bool in_string = false;
  for (std::size_t i = 1; i + 1 < json.size(); ++i) {
    if (json[i] == '"' && json[i - 1] != '\\') in_string = !in_string;
    if (in_string) continue;
    if (json[i] == ',' && is_digit(json[i - 1]) && is_digit(json[i + 1])) json[i] = '.';
    if (json.compare(i, 3, "nan") == 0 || json.compare(i, 3, "inf") == 0) json.replace(i, 3, "0.0");
  }
  return json;
}

std::string member_text(const nlohmann::json& object, const char* key) {
  const auto member = object.find(key);
  if (member == object.end()) return {};
  if (member->is_string()) return member->get<std::string>();
  return member->is_number() ? member->dump() : "";
}

}  // namespace

std::optional<PerfRow> parse_json_row(std::string_view line, JsonRowText& text) {
  constexpr std::array kPartKeys = {"cpu", "core", "cache", "cluster", "die", "socket", "node", "thread"};
  const std::size_t start = line.rfind('{', line.find("\"counter-value\""));
  const std::size_t end = line.rfind('}');
  if (end == std::string_view::npos || start > end) return std::nullopt;
  const auto object = nlohmann::json::parse(repaired_json(line.substr(start, end + 1 - start)), nullptr, false);
  if (!object.is_object()) return std::nullopt;

  text.time = member_text(object, "interval");
  text.value = member_text(object, "counter-value");
  text.unit = member_text(object, "unit");
  text.event = member_text(object, "event");
  text.cgroup = member_text(object, "cgroup");
  text.spread = member_text(object, "variance");
  text.part.clear();
  for (const char* key : kPartKeys) text.part += member_text(object, key);
  return PerfRow{.form = PerfForm::kJson,
                 .time = text.time,
                 .part = text.part,
                 .part_is_thread = object.contains("thread"),
                 .part_is_cpu = object.contains("cpu"),
                 .value = text.value,
                 .unit = text.unit,
                 .event = text.event,
                 .cgroup = text.cgroup,
                 .ran_throughout = member_text(object, "pcnt-running").starts_with("100"),
                 .is_mean = object.contains("variance"),
                 .spread = text.spread};
}

}  // namespace vp::cone
