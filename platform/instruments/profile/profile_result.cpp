#include "platform/instruments/profile/profile_result.h"

namespace vp {

void to_json(Json& json, const FunctionTotals& totals) {
  json = {{"calls", totals.calls}};
  json.update(totals.events);
}

void from_json(const Json& json, FunctionTotals& totals) { totals = {json.at("calls"), json.get<Events>()}; }

void to_json(Json& json, const FunctionResult& function) {
  json = function.measured;
  json.update(Json{{"partial", function.partial},
                   {"short_calls", function.short_calls},
                   {"unfinished_calls", function.unfinished_calls},
                   {"truth", function.truth},
                   {"error", function.error},
                   {"worst_call_error", function.worst_call_error}});
  for (const EventField& field : kEventFields) {
    if (!function.gives(field.name)) json[field.name] = json["error"][field.name] = nullptr;
  }
}

void from_json(const Json& written, FunctionResult& function) {
  Json json = written;
  for (const EventField& field : kEventFields) {
    if (!json.at(field.name).is_null()) continue;
    function.has_events = false;
    json[field.name] = json["error"][field.name] = 0;
  }
  json.get_to(function.measured);
  json.at("partial").get_to(function.partial);
  json.at("short_calls").get_to(function.short_calls);
  json.at("unfinished_calls").get_to(function.unfinished_calls);
  json.at("truth").get_to(function.truth);
  json.at("error").get_to(function.error);
  json.at("worst_call_error").get_to(function.worst_call_error);
}

bool is_partial(const RunResult& result, std::string_view path) {
  return path.starts_with("functions.") && std::ranges::any_of(functions_of(result), [path](const auto& named) {
           return is_partial(named.first, named.second.partial, path);
         });
}

std::vector<std::string> function_paths(const ProfileConfig& profile) {
  FunctionResults functions;
  for (const std::string& name : profile.names()) {
    functions[name].worst_call_error = profile.on_pe() ? std::optional(Events{}) : std::nullopt;
    functions[name].has_events = profile.method != kProfileByUprobes;
  }
  std::vector<std::string> paths;
  for (const auto& [path, value] : numbers_in({{"functions", functions}})) paths.push_back(path);
  return paths;
}

}  // namespace vp
