#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace vp {

/// All by the end of the name. A source is C, C++ or assembly.
bool is_source_file(const std::filesystem::path& file);
bool is_cxx_file(const std::filesystem::path& file);

/// It has *, ? or [, and is not the name of a file.
bool is_glob(const std::string& path);

/// The files in their order and each once, with a glob's matches sorted by name. Throws InputError if one has none.
std::vector<std::filesystem::path> expand_globs(const std::vector<std::string>& paths);

}  // namespace vp
