#include "analysis/model/model.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/model/family.h"
#include "analysis/model/split.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp::cone {

std::size_t feature_index(const Family& family, std::string_view name) {
  for (std::size_t index = 0; index < family.features.size(); ++index) {
    if (lower_case(family.features[index]) == lower_case(name)) return index;
  }
  InputError::Details details{.where = family.name, .hint = "it declares no FEATURES; for m4's ifdef, use -D NAME"};
  if (!family.features.empty()) {
    details.notes = {"its features are: " + name_list(family.features)};
    details.hint = did_you_mean(name, family.features);
  }
  throw InputError("the model has no feature " + in_quotes(name), details);
}

Model instantiate(const Family& family, const std::vector<std::string>& features) {
  std::vector<bool> on(family.features.size());
  for (const std::string& feature : features) on[feature_index(family, feature)] = true;
  std::vector<std::string> chosen;
  for (std::size_t index = 0; index < on.size(); ++index) {
    if (on[index]) chosen.push_back(family.features[index]);
  }
  return {.name = chosen.empty() ? family.name : fmt::format("{} with {}", family.name, fmt::join(chosen, ", ")),
          .counters = family.counters,
          .groups = family.groups,
          .graph = split_flow(*family.flow, on)};
}

Model project(const Model& model, const std::vector<bool>& measured) {
  Model seen{.name = model.name, .counters = {}, .groups = {}, .graph = model.graph};
  std::vector<std::uint32_t> renumbered(model.counters.size());
  for (std::size_t counter = 0; counter < model.counters.size(); ++counter) {
    if (!measured.at(counter)) continue;
    renumbered[counter] = static_cast<std::uint32_t>(seen.counters.size());
    seen.counters.push_back(model.counters[counter]);
  }
  const auto is_measured = [&measured](std::uint32_t counter) { return measured[counter]; };
  for (CounterGroup group : model.groups) {
    if (!is_measured(group.total) || !std::all_of(group.parts.begin(), group.parts.end(), is_measured)) continue;
    group.total = renumbered[group.total];
    for (std::uint32_t& part : group.parts) part = renumbered[part];
    seen.groups.push_back(std::move(group));
  }
  for (PathGraph::Edge& edge : seen.graph.edges) {
    std::erase_if(edge.increments, [&](const PathGraph::Increment& each) { return !is_measured(each.counter); });
    for (PathGraph::Increment& increment : edge.increments) increment.counter = renumbered[increment.counter];
  }
  return seen;
}

}  // namespace vp::cone
