#include <algorithm>
#include <system_error>

#include "common/data_dir.h"
#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"
#include "platform/experiment/validate/cone_inputs.h"

namespace vp::cone {
namespace {

std::vector<std::filesystem::path> built_in_files() {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(data_dir() / "analysis" / "models", error)) {
    if (entry.path().extension() == ".fdl" || entry.path().extension() == ".fdlm4") files.push_back(entry.path());
  }
  return files;
}

}  // namespace

std::vector<std::string> built_in_models() {
  std::vector<std::string> names;
  for (const std::filesystem::path& file : built_in_files()) names.push_back(file.stem());
  std::sort(names.begin(), names.end());
  return names;
}

std::filesystem::path find_model(const std::string& name) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(name, error);
  // Any fault but absence is for the reader to report.
  if (status.type() != std::filesystem::file_type::not_found && !is_directory(status)) return name;

  for (const std::filesystem::path& file : built_in_files()) {
    if (file.stem() == name || file.filename() == name) return file;
  }
  const std::vector<std::string> built_in = built_in_models();
  const bool is_path = name.find_first_of("/.") != std::string::npos;
  throw InputError(
      "there is no model file or built-in model " + in_quotes(name),
      {.notes = {"the built-in models are: " + name_list(built_in)},
       .hint = is_path ? "check the path; the model comes before the data" : did_you_mean(name, built_in)});
}

}  // namespace vp::cone
