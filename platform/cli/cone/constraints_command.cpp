#include <fmt/core.h>

#include <algorithm>

#include "analysis/model/constraints.h"
#include "analysis/report/json_text.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/cli/cone/subcommands.h"

namespace vp::cone {
namespace {

constexpr const char* kConstraintsFooter =
    "Examples:\n"
    "  vp cone constraints haswell --feature Prefetch,Merging\n"
    "  vp cone constraints cache.fdl --counters refs,writebacks --json";

/// A name stands for the counter that is spelt so or, failing that, for those that differ only in letter case.
std::vector<bool> chosen_counters(const Family& family, const std::vector<std::string>& names) {
  const std::vector<std::string>& counters = family.counters;
  std::vector<bool> chosen(counters.size());
  for (const std::string& name : names) {
    const auto same_letters = [&name](const std::string& counter) { return lower_case(counter) == lower_case(name); };
    auto found = std::find(counters.begin(), counters.end(), name);
    if (found == counters.end() && std::count_if(counters.begin(), counters.end(), same_letters) == 1) {
      found = std::find_if(counters.begin(), counters.end(), same_letters);
    }
    if (found == counters.end()) {
      throw InputError("the model has no counter " + in_quotes(name),
                       {.where = family.name,
                        .notes = {"its counters are: " + name_list(counters)},
                        .hint = did_you_mean(name, counters)});
    }
    chosen[found - counters.begin()] = true;
  }
  return chosen;
}

std::string rows_json(const std::vector<std::string>& counters, const std::vector<Vector>& rows) {
  std::vector<std::string> objects;
  for (const Vector& row : rows) {
    JsonMembers terms;
    for (std::size_t index = 0; index < row.size(); ++index) {
      if (row[index] != 0) terms.emplace_back(counters[index], row[index].get_str());
    }
    objects.push_back(json_object(terms));
  }
  return json_array(objects);
}

std::string constraints_json(const Model& model, const Constraints& constraints) {
  return json_object({{"model", json_string(model.name)},
                      {"counters", json_strings(model.counters)},
                      {"equalities", rows_json(model.counters, constraints.equalities)},
                      {"inequalities", rows_json(model.counters, constraints.inequalities)}}) +
         '\n';
}

std::string constraints_text(const Model& model, const Constraints& constraints) {
  const auto counted = [](std::size_t count, const char* one, const char* many) {
    return fmt::format("{} {}", with_commas(count), count == 1 ? one : many);
  };
  std::string text =
      fmt::format("{}: {} and {} on {}\n", model.name, counted(constraints.equalities.size(), "equality", "equalities"),
                  counted(constraints.inequalities.size(), "inequality", "inequalities"),
                  counted(model.counters.size(), "counter", "counters"));
  for (const Vector& row : constraints.equalities) text += "  " + format_constraint(model.counters, row, true) + '\n';
  for (const Vector& row : constraints.inequalities)
    text += "  " + format_constraint(model.counters, row, false) + '\n';
  return text;
}

}  // namespace

ExitCode constraints_command(const Arguments& arguments, const Context& context) {
  CommandLine line("vp cone constraints", "MODEL [OPTIONS]",
                   "Lists the equalities and inequalities that a model implies for its counters.", kConstraintsFooter);
  ModelOptions options;
  std::vector<std::string> counters;
  bool json = false;
  options.declare(line);
  options.declare_features(line);
  line.repeated("--counters", "A,B", counters, "Only these are measured; the others are unknown, not zero");
  line.flag("--json", json, "Print JSON");
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;

  const Family family = options.load();
  const std::vector<bool> measured =
      counters.empty() ? modelled_counters(family) : chosen_counters(family, names_in(counters));
  const Model model = project(options.choose(family, context.err), measured);
  const Constraints constraints = constraints_of(model);
  context.out << (json ? constraints_json(model, constraints) : constraints_text(model, constraints));
  return ExitCode::kOk;
}

}  // namespace vp::cone
