#include "platform/scenario/scenario.h"

#include <algorithm>

#include "common/suggest.h"
#include "common/text.h"

namespace vp {

std::vector<Setting> Setting::implied() const {
  std::vector<Setting> settings;
  for (const auto& [name, number] : key->implies ? key->implies(value, origin) : Key::Implied())
    settings.push_back({find_key(name), number, origin});
  return settings;
}

std::vector<std::string> Scenario::run_names() const {
  std::vector<std::string> names;
  names.reserve(runs.size());
  for (const RunSpec& run : runs) names.push_back(run.name);
  return names;
}

void Scenario::require_run(std::string_view run, const Origin& origin) const {
  if (std::any_of(runs.begin(), runs.end(), [run](const RunSpec& spec) { return spec.name == run; })) return;
  const std::vector<std::string> names = run_names();
  origin.fail("unknown run " + in_quotes(run), did_you_mean(run, names), {"the runs are " + name_list(names)});
}

Scenario program_scenario(const std::string& file, unsigned harts) {
  const Key& key = *find_key("core0.program");
  const Origin origin{.option = "--program " + file};
  // --program always names a file, even one that is called like a built-in program.
  const std::vector<std::string> built_in = key.domain.built_in_names();
  const bool ambiguous = std::find(built_in.begin(), built_in.end(), file) != built_in.end();
  return {.name = std::filesystem::path(file).stem().string(),
          .bare_harts = harts,
          .base = {{&key, ambiguous ? "./" + file : file, origin}},
          .runs = {{std::string(kMainRun)}},
          .baseline = std::string(kMainRun)};
}

}  // namespace vp
