#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>

namespace vp {

/// Also the limit for one line of a file that is streamed.
inline constexpr std::size_t kMaxTextFileMib = 16;

/// Throws InputError.
std::ifstream open_to_read(const std::filesystem::path& path);

/// Reads a file that a person wrote, as UTF-8 with plain line feeds. Throws InputError if it cannot be read, is not
/// text, or is larger than kMaxTextFileMib.
std::string read_text_file(const std::filesystem::path& path);

}  // namespace vp
