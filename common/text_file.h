#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace vp {

inline constexpr std::size_t kMaxTextFileMib = 16;

/// Reads a file that a person wrote, as UTF-8 with plain line feeds and no byte-order mark, whether it was saved as
/// UTF-8, UTF-16 or UTF-32. Throws InputError if it cannot be read, is not text, or is larger than kMaxTextFileMib.
std::string read_text_file(const std::filesystem::path& path);

}  // namespace vp
