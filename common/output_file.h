#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

namespace vp {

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
