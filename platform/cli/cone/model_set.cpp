#include "platform/cli/cone/model_set.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "common/digest.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"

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
    const std::size_t list = std::ranges::find(set.counter_lists, family.counters) - set.counter_lists.begin();
    if (list == set.counter_lists.size()) set.counter_lists.push_back(family.counters);
    set.members.push_back({name, std::move(family), std::move(own.features), std::move(checker), list});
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

}  // namespace vp::cone
