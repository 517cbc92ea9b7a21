#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace vp {

/// A file cannot be written. The message has the cause and the fix; `to_shrink` tells how to get a smaller file.
class WriteError final : public std::system_error {
 public:
  WriteError(int error, const std::filesystem::path& path, std::string_view to_shrink)
      : system_error(error, std::generic_category(), "cannot write " + path.string()), message_(system_error::what()) {
    if (error != ENOSPC && error != EDQUOT && error != EFBIG) return;
    message_ += error == EFBIG ? "; raise the limit on a file's size" : "; free some space";
    message_ +=
        to_shrink.empty() ? " or give --out another disk" : fmt::format(", give --out another disk, or {}", to_shrink);
  }

  const char* what() const noexcept override { return message_.c_str(); }

 private:
  std::string message_;
};

}  // namespace vp
