#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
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

/// A file that a run streams into. Throws std::system_error when it cannot be written, with the cause and the fix.
/// If any exception ends it before close(), a plain file is removed: that leaves no half file, and frees a full disk.
class OutputFile {
 public:
  /// `to_shrink` is a literal that tells how to get a smaller file, if there is a way.
  explicit OutputFile(const std::filesystem::path& path, std::string_view to_shrink = {});
  OutputFile(OutputFile&&) = default;
  ~OutputFile();

  void write(std::string_view text) {
    if (stream_.write(text.data(), static_cast<std::streamsize>(text.size())).fail()) fail();
  }

  void close();

 private:
  void discard();
  [[noreturn]] void fail();

  std::filesystem::path path_;
  std::string_view to_shrink_;
  std::ofstream stream_;
};

}  // namespace vp
