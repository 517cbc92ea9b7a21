#pragma once

#include <filesystem>
#include <string_view>

#include "common/input_error.h"

// How output reaches a path of the user's. Links are followed, dangling ones too, and stay links. A plain file is
// replaced in one step, and keeps its mode. Anything else, such as a FIFO or a device, is written to as it is.

namespace vp {

/// Throws InputError, and then leaves a plain file as it was.
void write_whole_file(const std::filesystem::path& path, std::string_view content);
/// The same, after creating the folders that are missing.
void write_with_folders(const std::filesystem::path& path, std::string_view content);

/// The same with the content of a finished file, which is renamed if it can be. Throws filesystem_error.
void move_whole_file(const std::filesystem::path& from, const std::filesystem::path& path);

/// `path` with each dangling link in it replaced by its target, so that it can be created.
std::filesystem::path behind_dangling_links(const std::filesystem::path& path);

}  // namespace vp
