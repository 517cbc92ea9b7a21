#include "common/data_dir.h"

#include "common/input_error.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

bool holds_data(const fs::path& folder) {
  std::error_code unreadable;
  return fs::is_directory(folder / "firmware", unreadable);
}

fs::path installed_data_dir() { return program_file().parent_path().parent_path() / "share" / "apmu-vp"; }

}  // namespace

std::string_view version() { return VP_VERSION; }

fs::path program_file() {
  std::error_code no_proc;
  static const fs::path program = fs::read_symlink("/proc/self/exe", no_proc);
  return program;
}

bool is_installed() {
  std::error_code unreadable;
  static const bool installed = fs::exists(installed_data_dir(), unreadable) || !holds_data(VP_DATA_DIR);
  return installed;
}

fs::path data_dir() {
  if (!is_installed()) return VP_DATA_DIR;
  fs::path folder = installed_data_dir();
  if (holds_data(folder)) return folder;
  throw InputError("cannot find the SDK and the scenarios in " + folder.string(),
                   {.hint = "install vp again; to move it, move bin/ and share/ together, or make a symbolic link"});
}

std::string manual_page(std::string_view name) {
  return (is_installed() ? installed_data_dir() : fs::path()) / "docs" / name;
}

std::string how_to_add_rtl() {
  return is_installed() ? "install a vp that was built where conda-forge and PyPI can be reached"
                        : "run scripts/setup where conda-forge and PyPI can be reached";
}

}  // namespace vp
