#include "common/output_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <exception>
#include <string>
#include <system_error>

namespace vp {
namespace {

/// Its message goes on after the cause.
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

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path, std::string_view to_shrink)
    : path_(path), to_shrink_(to_shrink), stream_(path, std::ios::binary) {
  if (stream_.fail()) throw WriteError(errno, path_, to_shrink_);
}

OutputFile::~OutputFile() {
  if (stream_.is_open() && std::uncaught_exceptions() != 0) discard();
}

void OutputFile::close() {
  stream_.close();
  if (stream_.fail()) fail();
}

void OutputFile::discard() {
  stream_.close();
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path_, ignored)) std::filesystem::remove(path_, ignored);
}

void OutputFile::fail() {
  const int error = errno;
  discard();
  throw WriteError(error, path_, to_shrink_);
}

}  // namespace vp
