#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/explore/explore.h"
#include "analysis/report/json_text.h"
#include "platform/cli/cone/subcommands.h"

namespace vp::cone {
namespace {

std::string set_text(const Member& member) { return fmt::format("{{{}}}", fmt::join(member.features, ", ")); }

/// `sources` names each observation.
std::string evidence_text(const std::vector<std::string>& sources, const Member& member) {
  const char* verb = member.outcome == Outcome::kRefuted ? "breaks" : "is inconclusive:";
  return fmt::format("{} {} {}", sources[member.observation], verb, member.reason);
}

std::string tally_text(const Family& family, std::size_t observations, const std::vector<Member>& members) {
  const auto count = [&members](Outcome outcome) {
    return std::count_if(members.begin(), members.end(), [=](const Member& each) { return each.outcome == outcome; });
  };
  const auto pruned = std::count_if(members.begin(), members.end(), [](const Member& each) { return each.pruned; });
  return fmt::format(
      "{}: {} model{} against {} observation{}\n  {} fit, {} inconclusive, {} refuted ({} by a certificate from "
      "another)\n",
      family.name, members.size(), members.size() == 1 ? "" : "s", observations, observations == 1 ? "" : "s",
      count(Outcome::kConsistent), count(Outcome::kInconclusive), count(Outcome::kRefuted), pruned);
}

std::string features_text(const std::vector<std::string>& sources, const Exploration& found) {
  std::string text = "\nMinimal feature sets that fit\n";
  for (const std::size_t index : found.minimal) text += fmt::format("  {}\n", set_text(found.members[index]));
  if (!found.needed.empty()) text += "\nIn every model that fits\n";
  for (const NeededFeature& feature : found.needed) {
    text += fmt::format("  {}: without it, {}\n", feature.name,
                        evidence_text(sources, found.members[feature.member_without]));
  }
  if (!found.undecided.empty())
    text += fmt::format("\nIn some, so undecided\n  {}\n", fmt::join(found.undecided, ", "));
  if (!found.ruled_out.empty()) text += fmt::format("\nIn none\n  {}\n", fmt::join(found.ruled_out, ", "));
  return text;
}

std::string no_fit_text(const std::vector<std::string>& sources, const std::vector<Member>& members) {
  const auto open = std::find_if(members.rbegin(), members.rend(),
                                 [](const Member& each) { return each.outcome == Outcome::kInconclusive; });
  const Member& shown = open != members.rend() ? *open : members.back();
  return fmt::format("\nNo model {}. With {}, {}\n", open != members.rend() ? "is shown to fit" : "fits",
                     set_text(shown), evidence_text(sources, shown));
}

std::string equal_cones_text(const Exploration& found) {
  constexpr std::size_t kMostSets = 6;
  constexpr std::size_t kMostMembers = 4;
  std::vector<std::vector<std::size_t>> sets = found.indistinguishable;
  std::stable_partition(sets.begin(), sets.end(), [&found](const std::vector<std::size_t>& set) {
    return found.members[set.front()].outcome == Outcome::kConsistent;
  });
  std::string text = sets.empty() ? "" : "\nModels that no data from these counters can tell apart\n";
  for (std::size_t row = 0; row < std::min(sets.size(), kMostSets); ++row) {
    const std::vector<std::size_t>& set = sets[row];
    for (std::size_t column = 0; column < std::min(set.size(), kMostMembers); ++column) {
      const Member& member = found.members[set[column]];
      text += fmt::format("  {} {}", column == 0 ? " " : "=", set_text(member));
      text += column == 0 ? fmt::format(" ({})\n", to_string(member.outcome)) : "\n";
    }
    if (set.size() > kMostMembers) text += fmt::format("  = {} more\n", set.size() - kMostMembers);
  }
  if (sets.size() > kMostSets)
    text += fmt::format("  and {} more such sets, which --json lists\n", sets.size() - kMostSets);
  if (found.members.size() > 1 && !found.uncompared.empty()) {
    text += fmt::format("\nThe cones of {} models are too large to compare.\n", found.uncompared.size());
  }
  return text;
}

std::string feature_sets_json(const Exploration& found, const std::vector<std::size_t>& indices) {
  std::vector<std::string> sets;
  sets.reserve(indices.size());
  for (const std::size_t index : indices) sets.push_back(json_strings(found.members[index].features));
  return json_array(sets);
}

std::string member_json(const std::vector<std::string>& sources, const Member& member) {
  JsonMembers fields = {{"features", json_strings(member.features)},
                        {"verdict", json_string(to_string(member.outcome))}};
  if (member.outcome != Outcome::kConsistent) {
    fields.emplace_back("source", json_string(sources[member.observation]));
    fields.emplace_back("reason", json_string(member.reason));
    fields.emplace_back("pruned", member.pruned ? "true" : "false");
  }
  return json_object(fields);
}

std::string exploration_text(const Family& family, const std::vector<std::string>& sources, const Exploration& found) {
  return tally_text(family, sources.size(), found.members) +
         (found.minimal.empty() ? no_fit_text(sources, found.members) : features_text(sources, found)) +
         equal_cones_text(found);
}

std::string exploration_json(const Family& family, const std::vector<std::string>& sources, const Exploration& found) {
  std::vector<std::string> needed;
  for (const NeededFeature& feature : found.needed) needed.push_back(feature.name);
  std::vector<std::string> equal_cones;
  for (const std::vector<std::size_t>& set : found.indistinguishable)
    equal_cones.push_back(feature_sets_json(found, set));
  std::vector<std::string> members;
  for (const Member& member : found.members) members.push_back(member_json(sources, member));
  return json_object({{"model", json_string(family.name)},
                      {"features", json_strings(family.features)},
                      {"observations", json_strings(sources)},
                      {"minimal", feature_sets_json(found, found.minimal)},
                      {"needed", json_strings(needed)},
                      {"undecided", json_strings(found.undecided)},
                      {"ruled_out", json_strings(found.ruled_out)},
                      {"indistinguishable", json_array(equal_cones)},
                      {"uncompared", feature_sets_json(found, found.uncompared)},
                      {"models", json_array(members)}}) +
         '\n';
}

constexpr const char* kExploreFooter =
    "Exit codes:\n"
    "  0  some model fits every observation\n"
    "  1  every model is refuted\n"
    "  2  the input or the command is wrong\n"
    "  3  none fits, but one is inconclusive\n"
    "\nExample:\n"
    "  vp cone explore haswell runs/*.csv --without Abort,Replay";

}  // namespace

ExitCode explore_command(const Arguments& arguments, const Context& context) {
  CommandLine line(
      "vp cone explore", "MODEL DATA... [OPTIONS]",
      "Finds the smallest sets of a family's features that fit all the data. Each file is one observation.",
      kExploreFooter);
  ModelOptions model;
  DataOptions data;
  std::vector<std::string> without;
  bool json = false;
  model.declare(line);
  line.repeated("--feature,--features", "A,B", model.features, "Keep these features on; may repeat");
  line.repeated("--without", "A,B", without, "Keep these features off; may repeat");
  data.declare(line);
  line.flag("--json", json, "Print JSON");
  if (!line.parse(arguments, context.out)) return ExitCode::kOk;

  const ExploreOptions options{
      .check = data.check_options(), .always = names_in(model.features), .never = names_in(without)};
  const Family family = model.load();
  model.choose(family, context.err);  // For its warnings.
  std::vector<std::string> sources;
  std::vector<Observation> observations;
  std::vector<Traces> traces = read_data(data, {family.counters}, context.err);
  for (ObservedTrace& trace : traces.front()) {
    sources.push_back(std::move(trace.source));
    observations.push_back(std::move(trace.observation));
  }
  const Exploration found = explore(family, observations, options);
  context.out << (json ? exploration_json(family, sources, found) : exploration_text(family, sources, found));

  if (!found.minimal.empty()) return ExitCode::kOk;
  const auto is_refuted = [](const Member& member) { return member.outcome == Outcome::kRefuted; };
  return std::all_of(found.members.begin(), found.members.end(), is_refuted) ? ExitCode::kAnswerIsNo
                                                                             : ExitCode::kNoAnswer;
}

}  // namespace vp::cone
