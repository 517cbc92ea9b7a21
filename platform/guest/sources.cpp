#include "platform/guest/sources.h"

#include <glob.h>

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "common/input_error.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSpecial = "*?[\\";

/// The folders that exist as they are written, such as a scenario's, are no part of the pattern.
std::string pattern_of(const fs::path& path) {
  fs::path written;
  fs::path pattern;
  for (const fs::path& part : path) {
    written /= part;
    const bool is_literal = !is_glob(written);
    std::string escaped;
    for (const char character : part.native()) {
      if (is_literal && kSpecial.find(character) != std::string_view::npos) escaped += '\\';
      escaped += character;
    }
    pattern /= escaped;
  }
  return pattern;
}

std::vector<fs::path> matches_of(const std::string& path) {
  glob_t found{};
  glob(pattern_of(path).c_str(), GLOB_NOSORT, nullptr, &found);
  std::vector<fs::path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  if (files.empty()) {
    throw InputError("no file matches this pattern",
                     {.where = path, .hint = "check the path; * does not reach into folders, but */*.c does"});
  }
  // The order decides the program's layout, so it must not depend on the locale.
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace

bool is_cxx_file(const fs::path& file) {
  constexpr std::array kExtensions = {".cpp", ".cc", ".cxx", ".C"};
  return std::ranges::count(kExtensions, file.extension().native()) != 0;
}

bool is_source_file(const fs::path& file) {
  constexpr std::array kExtensions = {".c", ".S", ".s"};
  return is_cxx_file(file) || std::ranges::count(kExtensions, file.extension().native()) != 0;
}

bool is_glob(const std::string& path) {
  std::error_code ignored;
  return path.find_first_of("*?[") != std::string::npos && !fs::exists(path, ignored);
}

std::vector<fs::path> expand_globs(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    for (const fs::path& file : is_glob(path) ? matches_of(path) : std::vector<fs::path>{path}) {
      // An archive may have to be searched twice.
      if (seen.insert(fs::absolute(file).lexically_normal()).second || file.extension() == ".a") files.push_back(file);
    }
  }
  return files;
}

}  // namespace vp
