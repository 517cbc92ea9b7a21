#include "platform/jobs/output_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <system_error>

#include "common/input_error.h"
#include "common/output_file.h"
#include "common/text.h"
#include "common/whole_file.h"
#include "platform/sim/registry.h"

namespace vp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStagingTemplate = ".vp-staging-XXXXXX";
/// In each run's folder: a line with the fingerprint and the name of each file that vp wrote there.
constexpr std::string_view kManifest = ".vp-files";

[[noreturn]] void fail_at(const fs::path& path, int error = errno) {
  throw fs::filesystem_error("cannot write", path, std::error_code(error, std::generic_category()));
}

// Not open if another process holds the lock, or if the file system has no locks.
FileDescriptor lock_folder(const fs::path& path, int flags) {
  FileDescriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  while (flock(folder.get(), LOCK_EX | flags) != 0) {
    if (errno != EINTR) return {};
  }
  return folder;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

void remove_abandoned_staging(const fs::path& folder) {
  const std::string_view prefix = kStagingTemplate.substr(0, kStagingTemplate.find('X'));
  for (const fs::path& path : entries_of(folder)) {
    const std::string name = path.filename().string();
    if (!name.starts_with(prefix) || name.size() != kStagingTemplate.size()) continue;
    std::error_code ignored;
    if (lock_folder(path, LOCK_NB).is_open()) fs::remove_all(path, ignored);
  }
}

void check_replaceable(const fs::path& file) {
  const fs::file_status status = fs::status(file);
  if (fs::is_directory(status)) fail_at(file, EISDIR);
  if (fs::is_other(status)) {
    if (access(file.c_str(), W_OK) != 0) fail_at(file);
  } else if (fs::is_symlink(file)) {
    const fs::path target = fs::weakly_canonical(fs::absolute(behind_dangling_links(file)));
    if (access(target.parent_path().c_str(), W_OK | X_OK) != 0) fail_at(file);
  }
}

void check_run_folder(const fs::path& folder) {
  if (fs::is_symlink(folder)) fs::create_directories(behind_dangling_links(folder));
  if (!fs::exists(folder)) return;
  if (!fs::is_directory(folder)) fail_at(folder, ENOTDIR);
  if (access(folder.c_str(), W_OK | X_OK) != 0) fail_at(folder);
  for (const std::string& name : registry().run_files()) check_replaceable(folder / name);
}

// A rename must not reach the disk before the content does.
void flush_to_disk(const fs::path& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (fsync(file.get()) != 0 && errno != EINVAL && errno != EINTR) fail_at(path);
}

// FNV-1a. It only has to notice that somebody edited the file.
std::string fingerprint(const fs::path& path) {
  std::uint64_t hash = 0xCBF29CE484222325;
  std::ifstream file(path, std::ios::binary);
  std::array<char, 65536> piece{};
  while (file.read(piece.data(), piece.size()).gcount() > 0) {
    for (const char byte : std::string_view(piece.data(), static_cast<std::size_t>(file.gcount()))) {
      hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    }
  }
  return fmt::format("{:016x}", hash);
}

/// The fingerprints in a run's manifest, by the files' names.
std::map<fs::path, std::string> read_manifest(const fs::path& folder) {
  std::map<fs::path, std::string> written;
  std::ifstream manifest(folder / kManifest);
  for (std::string print, name; std::getline((manifest >> print).ignore(), name);)
    written[fs::path(name).filename()] = print;
  return written;
}

void remove_stale_files(const fs::path& folder, const fs::path& staged) {
  for (const auto& [name, print] : read_manifest(folder)) {
    const fs::path file = folder / name;
    if (!fs::exists(staged / name) && fs::is_regular_file(fs::symlink_status(file)) && fingerprint(file) == print)
      fs::remove(file);
  }
}

/// A guest chose its name, so a link or a FIFO of that name must not lead it out of the run's folder.
bool is_guests(const fs::path& file) {
  const std::string name = file.filename();
  return !name.starts_with('.') && std::ranges::count(registry().run_files(), name) == 0;
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, const std::vector<std::string>& runs,
                           std::vector<std::string_view> more_files)
    : path_(std::move(path)), files_(std::move(more_files)) {
  files_.insert(files_.end(), {kReportFile, kResultsFile});
  try {
    fs::create_directories(behind_dangling_links(path_));
    for (const std::string_view file : files_) check_replaceable(path_ / file);
    for (const std::string& run : runs) check_run_folder(path_ / run);
    create_staging(runs);
  } catch (const fs::filesystem_error& error) {
    remove_staging();
    throw InputError(
        fmt::format("cannot write results to {}: {}", in_quotes(error.path1().string()), error.code().message()),
        {.hint = "give --out a folder that you can write to, or move away what is in the way"});
  }
}

OutputFolder::~OutputFolder() { remove_staging(); }

void OutputFolder::create_staging(const std::vector<std::string>& runs) {
  const FileDescriptor lock = lock_folder(path_, 0);
  remove_abandoned_staging(path_);
  std::string name = (path_ / kStagingTemplate).string();
  if (mkdtemp(name.data()) == nullptr) fail_at(path_);
  staging_ = name;
  staging_lock_ = lock_folder(staging_, LOCK_NB);
  for (const std::string& run : runs) fs::create_directory(staging_folder(run));
}

void OutputFolder::remove_staging() const {
  std::error_code ignored;
  if (!staging_.empty()) fs::remove_all(staging_, ignored);
}

void OutputFolder::stage(const fs::path& file, std::string_view text) const {
  OutputFile output(staging_ / file);
  output.write(text);
  output.close();
}

bool OutputFolder::has_published(const std::string& run) const { return !read_manifest(path_ / run).empty(); }

bool OutputFolder::stage_again(const std::string& run) const {
  const FileDescriptor lock = lock_folder(path_, 0);
  const std::map<fs::path, std::string> written = read_manifest(path_ / run);
  for (const auto& [name, print] : written) {
    if (!fs::is_regular_file(path_ / run / name) || fingerprint(path_ / run / name) != print) return false;
  }
  for (const auto& [name, print] : written) fs::copy_file(path_ / run / name, staging_folder(run) / name);
  return !written.empty();
}

void OutputFolder::seal(const std::string& run) const {
  std::vector<fs::path> files = entries_of(staging_folder(run));
  std::sort(files.begin(), files.end());
  std::string manifest;
  for (const fs::path& file : files) {
    const fs::path published = path_ / run / file.filename();
    if (fs::is_directory(fs::symlink_status(published))) fail_at(published, EISDIR);
    flush_to_disk(file);
    manifest += fmt::format("{} {}\n", fingerprint(file), file.filename().string());
  }
  stage(fs::path(run) / kManifest, manifest);
}

void OutputFolder::publish(const std::vector<std::string>& runs) {
  // All writing comes first, so that a full disk leaves the earlier results as they are.
  for (const std::string& run : runs) seal(run);
  for (const std::string_view file : files_) flush_to_disk(staging_ / file);

  const FileDescriptor lock = lock_folder(path_, 0);
  for (const std::string& run : runs) fs::create_directory(path_ / run);
  for (const std::string& run : runs) {
    remove_stale_files(path_ / run, staging_folder(run));
    for (const fs::path& file : entries_of(staging_folder(run))) {
      const fs::path published = path_ / run / file.filename();
      if (is_guests(file) && !fs::is_regular_file(fs::symlink_status(published))) fs::remove(published);
      move_whole_file(file, published);
    }
  }
  for (const std::string_view file : files_) move_whole_file(staging_ / file, path_ / file);
}

}  // namespace vp
