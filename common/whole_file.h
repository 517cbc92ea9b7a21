#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "common/input_error.h"

namespace vp {

/// Replaces the file in one step, or throws InputError and leaves it as it was.
inline void write_whole_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path partial = fmt::format("{}.{}.partial", path.string(), getpid());
  std::ofstream file(partial, std::ios::binary);
  file << content;
  file.close();
  if (file && std::rename(partial.c_str(), path.c_str()) == 0) return;
  const std::string reason = std::strerror(errno);
  std::remove(partial.c_str());
  throw InputError("cannot write the file: " + reason,
                   {.where = path.string(), .hint = "check that its folder exists, can be written to and has room"});
}

}  // namespace vp
