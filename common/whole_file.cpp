#include "common/whole_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <system_error>
#include <tuple>

#include "common/file_descriptor.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;

fs::path link_target(const fs::path& link) { return link.parent_path() / fs::read_symlink(link); }

/// What is at a path, behind its links. Everything here throws filesystem_error.
class Destination {
 public:
  /// Writes the content to a descriptor.
  using Source = std::function<void(int)>;

  explicit Destination(const fs::path& path) : given_(path), path_(path) {
    if (struct stat found{}; stat(path.c_str(), &found) == 0) {
      existing_ = found;
    } else if (errno != ENOENT) {
      fail();
    }
    for (; fs::is_symlink(path_); path_ = link_target(path_)) {
      // Where /dev/stdout and /dev/fd/N lead. The shell has opened that file, and other output may be in it.
      if (std::error_code no_proc; fs::equivalent(path_.parent_path(), "/proc/self/fd", no_proc)) {
        descriptor_ = std::stoi(path_.filename());
        break;
      }
    }
  }

  bool is_replaced() const { return !descriptor_ && (!existing_ || S_ISREG(existing_->st_mode)); }

  /// False if `file` is on another file system.
  bool replace_by(const fs::path& file) const {
    if (existing_) {
      // Only root may give a file away, but anybody may keep a group that they are in.
      std::ignore = chown(file.c_str(), -1, existing_->st_gid);
      std::ignore = chmod(file.c_str(), existing_->st_mode & ACCESSPERMS);  // Some file systems have no modes.
      std::ignore = chown(file.c_str(), existing_->st_uid, -1);
    }
    if (std::rename(file.c_str(), path_.c_str()) == 0) return true;
    if (errno != EXDEV) fail();
    return false;
  }

  void fill(const Source& source) const {
    if (is_replaced()) return replace(source);
    std::ignore = std::fflush(nullptr);  // What was printed comes first.
    const FileDescriptor file(descriptor_ ? dup(*descriptor_) : open(path_.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC));
    if (!file.is_open()) fail();
    source(file.get());
  }

  // A signal ends this too, or Ctrl-C could not stop a write to a FIFO that nobody reads.
  void write_all(int file, std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = write(file, bytes.data(), bytes.size());
      if (written < 0) fail();
      bytes.remove_prefix(static_cast<std::size_t>(written));
    }
  }

  [[noreturn]] void fail() const {
    const std::error_code error(errno, std::generic_category());
    throw fs::filesystem_error("cannot write", given_, error);
  }

 private:
  void replace(const Source& source) const {
    fs::path partial;
    FileDescriptor file;
    for (unsigned attempt = 0; !file.is_open(); ++attempt) {
      partial = path_.parent_path() / fmt::format(".vp-{}-{}.partial", getpid(), attempt);
      file = FileDescriptor(open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                 existing_ ? existing_->st_mode & ACCESSPERMS : kNewFileMode));
      if (!file.is_open() && errno != EEXIST) fail();
    }
    try {
      source(file.get());
      // A network file system reports a full disk only at a close.
      if (close(dup(file.get())) != 0 || !replace_by(partial)) fail();
    } catch (...) {
      unlink(partial.c_str());
      throw;
    }
  }

  fs::path given_;
  fs::path path_;
  std::optional<struct stat> existing_;
  std::optional<int> descriptor_;
};

}  // namespace

void write_whole_file(const fs::path& path, std::string_view content) {
  try {
    const Destination destination(path);
    destination.fill([&](int file) { destination.write_all(file, content); });
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot write the file: " + error.code().message(),
                     {.where = path.string(), .hint = "check that its folder exists, can be written to and has room"});
  }
}

void write_with_folders(const fs::path& path, std::string_view content) {
  std::error_code ignored;  // If this fails, so does the writing.
  fs::create_directories(behind_dangling_links(path).parent_path(), ignored);
  write_whole_file(path, content);
}

void move_whole_file(const fs::path& from, const fs::path& path) {
  const Destination destination(path);
  // Opened first, since it is about to get a mode that may forbid reading.
  std::ifstream content(from, std::ios::binary);
  if (destination.is_replaced() && destination.replace_by(from)) return;
  destination.fill([&](int file) {
    std::array<char, 65536> piece{};
    while (content.read(piece.data(), piece.size()).gcount() > 0) {
      destination.write_all(file, {piece.data(), static_cast<std::size_t>(content.gcount())});
    }
    if (!content.eof()) destination.fail();
  });
}

fs::path behind_dangling_links(const fs::path& path) {
  fs::path so_far;
  for (const fs::path& part : path) {
    so_far /= part;
    std::error_code ignored;  // Whoever uses the path meets the error again.
    if (fs::is_symlink(so_far, ignored) && fs::status(so_far, ignored).type() == fs::file_type::not_found) {
      so_far = behind_dangling_links(link_target(so_far));
    }
  }
  return so_far;
}

}  // namespace vp
