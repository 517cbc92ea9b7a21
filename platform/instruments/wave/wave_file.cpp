#include "platform/instruments/wave/wave_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <optional>
#include <string_view>
#include <system_error>

#include "common/file_descriptor.h"
#include "common/output_file.h"
#include "common/process.h"
#include "platform/instruments/wave/variant.h"

namespace vp {
namespace {

[[noreturn]] void fail_to_write(const std::filesystem::path& file, int error) {
  throw WriteError(error, file, "give --wave a shorter window");
}

/// For a cause that is not the file's own disk.
[[noreturn]] void fail_to_convert(const std::filesystem::path& file, int error, const std::string& cause) {
  throw std::system_error(error, std::generic_category(),
                          fmt::format("cannot write {}: {} {}", file.string(), kFstConverter, cause));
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

// vcd2fst is quickest if the header numbers its signals from 1, in these digits.
std::string vcd_code(std::size_t number) {
  constexpr std::size_t kDigits = '~' - '!' + 1;
  std::string code;
  for (; number != 0; number = (number - 1) / kDigits) code += static_cast<char>('!' + (number - 1) % kDigits);
  return code;
}

void change_scope(const std::vector<std::string>& from, const std::vector<std::string>& to, std::string& header) {
  auto [left, entered] = std::ranges::mismatch(from, to);
  for (; left != from.end(); ++left) header += "$upscope $end\n";
  for (; entered != to.end(); ++entered) header += fmt::format("$scope module {} $end\n", *entered);
}

}  // namespace

/// A vcd2fst process, which turns a stream of VCD into an FST file. Throws std::system_error if that cannot be written.
class FstConverter {
 public:
  FstConverter(std::filesystem::path file, std::size_t header_bytes)
      : file_(std::move(file)), header_bytes_(header_bytes) {
    require_room();
    // Unlike a pipe, a socket can be written without the risk of SIGPIPE.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_write(file_, errno);
    stream_ = FileDescriptor(ends[0]);
    const FileDescriptor input(ends[1]);
    // The run decides what Ctrl-C means.
    process_.emplace(ToolCommand{kFstConverter, "-v", "-", "-f", file_},
                     ProcessOptions{.has_own_group = true, .dies_with_us = true}, std::array{input.get(), -1, -1});
  }

  FstConverter(const FstConverter&) = delete;
  FstConverter& operator=(const FstConverter&) = delete;

  /// Removes the file unless it was closed.
  ~FstConverter() {
    if (whole_) return;
    process_.reset();
    unlink(file_.c_str());
    unlink((file_.string() + ".hier").c_str());
  }

  void write(std::string_view text) {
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

  /// Waits until the file is whole.
  void close() {
    wait_for_success();
    whole_ = true;
  }

 private:
  void wait_for_success() {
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
  void require_room() const {
    const std::size_t bytes = header_bytes_ + (64 << 10);
    std::error_code absent;
    const std::uintmax_t size = std::filesystem::file_size(file_, absent);
    if (const int error = lack_of_room(file_.parent_path(), absent ? 0 : size, bytes)) fail_to_write(file_, error);
    if (const int error = lack_of_room(P_tmpdir, 0, bytes)) fail_to_convert(file_, error, "needs room in " P_tmpdir);
  }

  std::filesystem::path file_;
  std::size_t header_bytes_;
  std::size_t unchecked_bytes_ = 0;
  FileDescriptor stream_;
  std::optional<Process> process_;
  bool whole_ = false;
};

WaveFile::WaveFile(std::filesystem::path path) : path_(std::move(path)) {}
WaveFile::~WaveFile() = default;

WaveFile::Id WaveFile::declare(WaveSignal signal) {
  const auto id = static_cast<Id>(endings_.size());
  endings_.emplace_back();
  declare_alias(id, std::move(signal));
  return id;
}

void WaveFile::make_header() {
  std::ranges::stable_sort(names_, [](const auto& a, const auto& b) { return a.second.scope < b.second.scope; });
  header_ = "$version apmu-vp $end\n$timescale 1ps $end\n$scope module soc $end\n";
  std::vector<std::string> scope;
  std::size_t codes = 0;
  for (auto& [id, signal] : names_) {
    change_scope(scope, signal.scope, header_);
    scope = std::move(signal.scope);
    std::string& ending = endings_[id];
    if (ending.empty()) ending = vcd_code(++codes) + '\n';
    header_ += fmt::format("$var wire {} {} {} $end\n", signal.width, ending.substr(0, ending.size() - 1), signal.name);
  }
  change_scope(scope, {}, header_);
  header_ += "$upscope $end\n$enddefinitions $end\n";
  names_ = {};
}

void WaveFile::change(WaveTime time, Id id, std::string_view bits) {
  if (header_.empty()) make_header();
  std::string& lines = held_[time];
  const bool is_vector = bits.size() > 1;
  if (is_vector) lines += 'b';
  lines += bits;
  if (is_vector) lines += ' ';
  lines += endings_[id];
}

void WaveFile::write_before(WaveTime time) {
  constexpr std::size_t kPieceBytes = 64 << 10;
  for (auto next = held_.begin(); next != held_.end() && next->first < time; next = held_.erase(next)) {
    fmt::format_to(std::back_inserter(unsent_), "#{}\n{}", next->first, next->second);
  }
  if (unsent_.size() >= kPieceBytes) send();
}

void WaveFile::send() {
  if (!converter_) {
    converter_ = std::make_unique<FstConverter>(path_, header_.size());
    converter_->write(header_);
  }
  converter_->write(unsent_);
  unsent_.clear();
}

bool WaveFile::close(WaveTime end) {
  write_before(end);
  if (!converter_ && unsent_.empty()) return false;
  unsent_ += fmt::format("#{}\n", end);
  send();
  converter_->close();
  return true;
}

}  // namespace vp
