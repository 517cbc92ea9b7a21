#pragma once

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <array>
#include <filesystem>
#include <string>

#include "common/file_descriptor.h"

namespace vp {

/// A new FIFO with a reader, so that a writer of up to 64 KiB never waits.
class NamedPipe {
 public:
  explicit NamedPipe(const std::filesystem::path& path) {
    EXPECT_EQ(mkfifo(path.c_str(), 0600), 0);
    reader_ = FileDescriptor(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  }

  std::string received() const {
    std::array<char, 65536> bytes{};
    const ssize_t size = read(reader_.get(), bytes.data(), bytes.size());
    return {bytes.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
  }

 private:
  FileDescriptor reader_;
};

}  // namespace vp
