#include "platform/scenario/scenario.h"

#include <algorithm>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/guest/sources.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> toml_files_in(const char* folder) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(data_dir() / folder, absent)) {
    if (entry.path().extension() == ".toml") files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

fs::path find_file(const std::string& kind, const std::vector<fs::path>& built_in, const std::string& name_or_path) {
  std::vector<std::string> names;
  for (const fs::path& file : built_in) {
    names.push_back(file.stem().string());
    if (lower_case(names.back()) == lower_case(name_or_path)) return file;
  }

  fs::path path = name_or_path;
  std::error_code error;
  // Any other trouble with the file shows when it is read.
  if (fs::status(path, error).type() != fs::file_type::not_found) return path;

  const std::string note = "the built-in " + kind + "s are " + name_list(names);
  const bool lacks_extension = fs::is_regular_file(name_or_path + ".toml", error);
  if (lacks_extension) names = {name_or_path + ".toml"};
  if (!lacks_extension && (path.has_parent_path() || path.has_extension())) {
    throw InputError("the " + kind + " file " + in_quotes(name_or_path) + " does not exist",
                     {.notes = {note}, .hint = "give a path from the working folder, or a built-in name"});
  }
  throw InputError("unknown " + kind + ' ' + in_quotes(name_or_path),
                   {.notes = {note}, .hint = did_you_mean(name_or_path, names)});
}

}  // namespace

std::vector<Setting> Setting::implied() const {
  std::vector<Setting> settings;
  for (const auto& [name, number] : key->implies ? key->implies(value, origin) : Key::Implied())
    settings.push_back({find_key(name), number, origin});
  return settings;
}

std::vector<std::string> Scenario::run_names() const {
  std::vector<std::string> names;
  std::ranges::transform(runs, std::back_inserter(names), &RunSpec::name);
  return names;
}

void Scenario::require_run(std::string_view run, const Origin& origin) const {
  if (std::ranges::count(runs, run, &RunSpec::name) != 0) return;
  const std::vector<std::string> names = run_names();
  origin.fail("unknown run " + in_quotes(run), did_you_mean(run, names), {"the runs are " + name_list(names)});
}

Scenario program_scenario(const std::string& file, unsigned harts) {
  const Key& key = *find_key("core0.program");
  const Origin origin{.option = "--program " + file};
  // --program always names a file, even one that is called like a built-in program.
  const bool ambiguous = std::ranges::count(key.domain.built_in_names(), file) != 0;
  return {.name = (is_glob(file) ? expand_globs({file}).front() : fs::path(file)).stem().string(),
          .bare_harts = harts,
          .base = {{&key, ambiguous ? "./" + file : file, origin}},
          .runs = {{std::string(kMainRun)}},
          .baseline = std::string(kMainRun)};
}

std::vector<fs::path> built_in_scenarios() { return toml_files_in("scenarios"); }
std::vector<fs::path> built_in_sweeps() { return toml_files_in("scenarios/sweeps"); }

fs::path find_scenario(const std::string& name_or_path) {
  return find_file("scenario", built_in_scenarios(), name_or_path);
}
fs::path find_sweep(const std::string& name_or_path) { return find_file("sweep", built_in_sweeps(), name_or_path); }

}  // namespace vp
