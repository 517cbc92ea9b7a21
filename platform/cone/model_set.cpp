#include "platform/cone/model_set.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "analysis/trace/name_matcher.h"
#include "common/digest.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/cone/name_lists.h"

namespace vp::cone {
namespace {

bool names_model(const std::filesystem::path& argument) {
  const std::string extension = lower_case(argument.extension().string());
  const bool is_fdl = extension == ".fdl" || extension == ".fdlm4";
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(argument, ignored);
  // Data may have any name, and every model has a FLOW.
  if (is_regular_file(status)) return is_fdl && read_bytes(argument).find("FLOW") != std::string::npos;
  if (exists(status)) return is_fdl && !is_directory(status);
  // A near miss counts, so that its error lists the built-in models.
  const bool is_word = argument.string().find_first_of("/.") == std::string::npos && argument != "-";
  return is_fdl || (is_word && !nearest(argument.string(), built_in_models()).empty());
}

bool holds_name(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::any_of(names, [&](const std::string& each) { return lower_case(each) == lower_case(name); });
}

// An event serves only one counter, so counters of different models that differ only in case have to be one.
std::vector<std::size_t> add_counters(const std::vector<std::string>& own, std::vector<std::string>& all) {
  std::vector<std::size_t> columns;
  for (const std::string& counter : own) {
    auto place = std::ranges::find(all, counter);
    if (place == all.end()) {
      place = std::ranges::find_if(all, [&](const std::string& other) {
        return lower_case(other) == lower_case(counter) && std::ranges::count(own, other) == 0 &&
               std::ranges::count(columns, &other - all.data()) == 0;
      });
    }
    columns.push_back(place - all.begin());
    if (place == all.end()) all.push_back(counter);
  }
  return columns;
}

}  // namespace

ModelSet take_models(const ModelOptions& options, std::vector<std::string>& arguments, std::ostream& err) {
  std::vector<std::string> names = {options.model};
  for (std::string& argument : std::exchange(arguments, {})) {
    (names_model(argument) ? names : arguments).push_back(std::move(argument));
  }

  ModelSet set;
  std::vector<std::string> known_features;
  const std::vector<std::string> features = names_in(options.features);
  for (const std::string& name : names) {
    ModelOptions own{.model = name, .defines = options.defines, .features = features};
    Family family = own.load();
    if (names.size() > 1) {
      std::erase_if(own.features, [&](const std::string& feature) { return !holds_name(family.features, feature); });
    }
    known_features.insert(known_features.end(), family.features.begin(), family.features.end());
    Checker checker(own.choose(family, err));
    std::vector<std::size_t> columns = add_counters(family.counters, set.counters);
    set.members.push_back({name, std::move(family), std::move(own.features), std::move(checker), std::move(columns)});
  }
  for (const std::string& feature : features) {
    if (holds_name(known_features, feature)) continue;
    throw InputError("none of the models has a feature " + in_quotes(feature),
                     {.hint = did_you_mean(feature, known_features)});
  }
  if (arguments.empty()) {
    throw InputError("DATA is missing", {.notes = {"these are all models: " + name_list(names)},
                                         .hint = "name the files or folders of counts after them"});
  }
  return set;
}

std::vector<std::string> map_for_all(const ModelSet& set, std::vector<std::string> map) {
  const EventMap given = parse_event_map(map, set.counters);
  for (const std::string& counter : set.counters) {
    if (std::ranges::count(given, counter, &Mapping::counter) != 0) continue;
    const std::vector<std::string> alone = {counter};
    const NameMatcher matcher(alone, {}, {});
    const auto took_its_name = [&](const Mapping& mapping) {
      const auto has_both = [&](const ModelSet::Member& member) {
        return holds_name(member.family.counters, counter) && holds_name(member.family.counters, mapping.counter);
      };
      return !matcher.match({mapping.event}).front().empty() && std::ranges::none_of(set.members, has_both);
    };
    if (const auto mapping = std::ranges::find_if(given, took_its_name); mapping != given.end()) {
      map.push_back(counter + '=' + mapping->event);
    }
  }
  return map;
}

}  // namespace vp::cone
