#include "platform/scenario/declared_parameters.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/suggest.h"
#include "common/text.h"

namespace vp {

std::vector<std::string> check_parameters(const std::vector<Setting>& settings, const std::set<std::string>& names,
                                          bool runs_changed) {
  std::vector<std::string> declared;
  declared.reserve(names.size());
  for (const std::string& name : names) declared.push_back(std::string(kParameterPrefix) + name);
  std::vector<std::string> notices;
  for (const Setting& setting : settings) {
    const std::string& key = setting.key->name;
    if (std::ranges::count(declared, key) != 0) continue;
    if (setting.origin.file && runs_changed) {
      notices.push_back(fmt::format("nothing in these runs declares {}: skipped", key));
      continue;
    }
    setting.origin.fail(fmt::format("no firmware or program declares {}", in_quotes(key)),
                        declared.empty() ? "declare it with VP_PARAMETER" : did_you_mean(key, declared),
                        {declared.empty() ? "they declare no parameter" : "they declare " + name_list(declared)});
  }
  return notices;
}

}  // namespace vp
