#include "platform/scenario/catalog.h"

#include <algorithm>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp {

namespace fs = std::filesystem;

std::vector<fs::path> built_in_scenarios() {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(data_dir() / "scenarios")) {
    if (entry.path().extension() == ".toml") files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

fs::path find_scenario(const std::string& name_or_path) {
  std::vector<std::string> names;
  for (const fs::path& file : built_in_scenarios()) {
    names.push_back(file.stem().string());
    if (lower_case(names.back()) == lower_case(name_or_path)) return file;
  }

  fs::path path = name_or_path;
  std::error_code error;
  // Any other trouble with the file shows when it is read.
  if (fs::status(path, error).type() != fs::file_type::not_found) return path;

  const std::string note = "the built-in scenarios are " + name_list(names);
  if (fs::is_regular_file(name_or_path + ".toml", error)) {
    throw InputError("unknown scenario " + in_quotes(name_or_path),
                     {.notes = {note}, .hint = did_you_mean(name_or_path, {name_or_path + ".toml"})});
  }
  if (path.has_parent_path() || path.has_extension()) {
    throw InputError("the scenario file " + in_quotes(name_or_path) + " does not exist",
                     {.notes = {note}, .hint = "give a path from the working folder, or a built-in name"});
  }
  throw InputError("unknown scenario " + in_quotes(name_or_path),
                   {.notes = {note}, .hint = did_you_mean(name_or_path, names)});
}

}  // namespace vp
