#include "common/output_file.h"

#include <cerrno>
#include <exception>
#include <system_error>

namespace vp {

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
  if (is_regular_file(std::filesystem::symlink_status(path_, ignored))) std::filesystem::remove(path_, ignored);
}

void OutputFile::fail() {
  const int error = errno;
  discard();
  throw WriteError(error, path_, to_shrink_);
}

}  // namespace vp
