#include "analysis/report/study_json.h"

#include <fmt/format.h>

#include "analysis/report/verdict_json.h"

namespace vp::cone {

std::string broken_json(const Study& study, std::optional<std::size_t> model) {
  std::vector<std::string> items;
  for (const BrokenConstraint& broken : broken_constraints(study, model)) {
    JsonMembers members = {{"constraint", terms_json(broken.worst().constraint)},
                           {"text", json_string(broken.worst().text)},
                           {"equality", broken.worst().equality ? "true" : "false"},
                           {"observations", fmt::format("[{}]", fmt::join(broken.observations, ", "))},
                           {"inconclusive", fmt::format("[{}]", fmt::join(broken.inconclusive, ", "))}};
    if (!model) members.emplace_back("models", fmt::format("[{}]", fmt::join(broken.models, ", ")));
    items.push_back(json_object(members));
  }
  return json_array(items);
}

}  // namespace vp::cone
