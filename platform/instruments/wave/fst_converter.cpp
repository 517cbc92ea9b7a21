#include "platform/instruments/wave/fst_converter.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include "common/input_error.h"
#include "common/write_error.h"

namespace vp {
namespace {

constexpr const char* kConverter = "vcd2fst";

[[noreturn]] void fail_to_write(const std::filesystem::path& file, int error) {
  throw WriteError(error, file, "give --wave a shorter window");
}

/// For a cause that is not the file's own disk.
[[noreturn]] void fail_to_convert(const std::filesystem::path& file, int error, const std::string& cause) {
  throw std::system_error(error, std::generic_category(),
                          fmt::format("cannot write {}: {} {}", file.string(), kConverter, cause));
}

/// Why a new file in `folder` could not have these bytes, or 0.
int lack_of_room(const std::filesystem::path& folder, std::size_t offset, std::size_t bytes) {
  std::string name = folder / ".vp-room-XXXXXX";
  const FileDescriptor file(mkstemp(name.data()));
  if (!file.is_open()) return errno;
  unlink(name.c_str());
  int error = EINTR;
  while (error == EINTR) error = posix_fallocate(file.get(), static_cast<off_t>(offset), static_cast<off_t>(bytes));
  return error;
}

}  // namespace

void require_fst_converter() {
  if (!find_on_path(kConverter).empty()) return;
  throw InputError(fmt::format("--wave needs GTKWave's {}, which is not on the PATH", kConverter),
                   {.hint = "install gtkwave; 'vp doctor' checks all the tools"});
}

FstConverter::FstConverter(std::filesystem::path file, std::size_t header_bytes)
    : file_(std::move(file)), header_bytes_(header_bytes) {
  require_room();
  // Unlike a pipe, a socket can be written without the risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_write(file_, errno);
  stream_ = FileDescriptor(ends[0]);
  const FileDescriptor input(ends[1]);
  // The run decides what Ctrl-C means.
  process_.emplace(ToolCommand{kConverter, "-v", "-", "-f", file_},
                   ProcessOptions{.has_own_group = true, .dies_with_us = true}, std::array{input.get(), -1, -1});
}

FstConverter::~FstConverter() {
  if (whole_) return;
  process_.reset();
  unlink(file_.c_str());
  unlink((file_.string() + ".hier").c_str());
}

void FstConverter::write(std::string_view text) {
  constexpr std::size_t kBytesBetweenChecks = 64 << 20;
  unchecked_bytes_ += text.size();
  while (!text.empty()) {
    const ssize_t sent = send(stream_.get(), text.data(), text.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      text.remove_prefix(static_cast<std::size_t>(sent));
    } else if (const int error = errno; error != EINTR) {
      wait_for_success();
      fail_to_write(file_, error);
    }
  }
  if (unchecked_bytes_ < kBytesBetweenChecks) return;
  unchecked_bytes_ = 0;
  require_room();
}

void FstConverter::close() {
  wait_for_success();
  whole_ = true;
}

void FstConverter::wait_for_success() {
  stream_ = FileDescriptor();
  const int status = process_->wait();
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ) fail_to_write(file_, EFBIG);
  require_room();
  if (status == 0) return;
  fail_to_convert(file_, EIO,
                  WIFSIGNALED(status) ? fmt::format("died of signal {}", WTERMSIG(status))
                                      : fmt::format("exited with code {}", WEXITSTATUS(status)));
}

// vcd2fst ignores failed writes. So we ask for more than it can have given back since one, which is a copy of the
// header: if that is granted, the disk was not full.
void FstConverter::require_room() const {
  const std::size_t bytes = header_bytes_ + (64 << 10);
  std::error_code absent;
  const std::uintmax_t size = std::filesystem::file_size(file_, absent);
  if (const int error = lack_of_room(file_.parent_path(), absent ? 0 : size, bytes)) fail_to_write(file_, error);
  if (const int error = lack_of_room(P_tmpdir, 0, bytes)) fail_to_convert(file_, error, "needs room in " P_tmpdir);
}

}  // namespace vp
