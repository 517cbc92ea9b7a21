#include "platform/cli/cone/model_options.h"

#include "common/text.h"

namespace vp::cone {

std::vector<std::string> names_in(const std::vector<std::string>& lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    for (const std::string_view name : split(list, ',')) names.emplace_back(trim(name));
  }
  return names;
}

void ModelOptions::declare(CommandLine& line) {
  line.argument("MODEL", model, "An FDL file, or the name of a built-in model");
  line.repeated("-D", "NAME", defines, "Define a name for the ifdef of an .fdlm4 file; may repeat");
}

void ModelOptions::declare_features(CommandLine& line) {
  line.repeated("--feature,--features", "A,B", features, "Turn these features on; may repeat");
}

Family ModelOptions::load() const { return load_family(find_model(model), defines); }

Model ModelOptions::choose(const Family& family, std::ostream& err) const {
  Model member = instantiate(family, names_in(features));
  for (const std::string& warning : lint(family, member)) err << warning << (warning.ends_with('\n') ? "" : "\n");
  return member;
}

}  // namespace vp::cone
