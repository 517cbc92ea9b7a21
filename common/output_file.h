#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <system_error>

namespace vp {

/// A file that a run streams into. Throws std::system_error when it cannot be written.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path) : path_(path), stream_(path, std::ios::binary) { check(); }

  void write(std::string_view text) {
    stream_ << text;
    check();
  }

  void close() {
    stream_.close();
    check();
  }

 private:
  void check() const {
    if (stream_.fail()) throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  }

  std::filesystem::path path_;
  std::ofstream stream_;
};

}  // namespace vp
